import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import tracewhy

NAME_ERROR = """Traceback (most recent call last):
  File "/srv/{name}", line {line}, in <module>
NameError: name 'json' is not defined
"""


@pytest.fixture(autouse=True)
def _quick_runs(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.py", b"import os\r\nprint(json.dumps(1))\r\n", b"import json\r\nimport os\r\nprint(json.dumps(1))\r\n"),
        ("a.py", b"import abc\r\nprint(json.dumps(1))", b"import abc\r\nimport json\r\nprint(json.dumps(1))"),
        ("a.py", b"\xef\xbb\xbfimport os\njson.dumps(1)\n", b"\xef\xbb\xbfimport json\nimport os\njson.dumps(1)\n"),
        (
            "my é.py",
            b"import os\x0c\njson.dumps('\xc3\xa9')\n",
            b"import json\nimport os\x0c\njson.dumps('\xc3\xa9')\n",
        ),
    ],
)
def test_git_applies_the_diff_however_the_file_was_saved(tmp_path, name, before, after):
    (tmp_path / name).write_bytes(before)
    fix = tracewhy.explain(NAME_ERROR.format(name=name, line=2), tmp_path).suspects[0].fix
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply"], input=fix.diff.encode(), cwd=tmp_path, check=True)
    assert (tmp_path / name).read_bytes() == after


def test_a_file_that_a_utf8_patch_cannot_describe_gets_edits_but_no_diff(tmp_path):
    (tmp_path / "a.py").write_bytes(b"import os  # caf\xe9\njson.dumps(1)\n")
    fix = tracewhy.explain(NAME_ERROR.format(name="a.py", line=2), tmp_path).suspects[0].fix
    assert (len(fix.edits), fix.diff) == (1, "")


@pytest.mark.parametrize(
    ("files", "command", "ran"),
    [
        (
            """
            --- tests/test_names.py
            import pytest
            class TestNames:
                @pytest.mark.parametrize("name", ["fine", "it's $(touch owned); a b"])
                def test_short(self, name):
                    assert len(name) < 5
            """,
            "python -m pytest",
            "1 failed in",
        ),
        (
            """
            --- test_names.py
            import unittest
            class Names(unittest.TestCase):
                def test_fine(self):
                    pass
                def test_short(self):
                    self.assertEqual(1, 2)
            """,
            "python -m unittest",
            "Ran 1 test",
        ),
        (
            """
            --- checks/test_names.py
            import unittest
            class Names(unittest.TestCase):
                def test_short_enough(self):
                    pass
                def test_short(self):
                    self.assertEqual(1, 2)
            """,
            "python -m unittest discover -s checks",
            "Ran 1 test",
        ),
        (
            """
            --- names.test.js
            const { test } = require("node:test");
            test("fine", () => {});
            test("it's (short)", () => {
              require("node:assert").equal(1, 2);
            });
            """,
            "node --test",
            "pass 0",
        ),
    ],
)
def test_the_rerun_command_runs_only_the_failing_test(explained, tmp_path, files, command, ran):
    rerun = explained(f"{files}--- run\n            {command}\n").advice.rerun
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    root, environment = tmp_path / "project", os.environ | {"PATH": path}
    done = subprocess.run(rerun, shell=True, cwd=root, env=environment, capture_output=True, text=True)
    assert (done.returncode, ran in done.stdout + done.stderr) == (1, True), shlex.split(rerun)
    assert not (root / "owned").exists()


def test_an_attribute_that_is_read_before_it_is_set(explained):
    report = explained("""
        --- client.py
        class Client:
            def __init__(self, host):
                self.host = host
            def connect(self):
                self.channel = [self.host]
            def send(self, text):
                self.channel.append(text)
        Client("a").send("b")
        --- run
        python client.py
    """)
    titles = {suspect.function: suspect.fix.title for suspect in report.suspects if suspect.fix}
    assert titles == {
        "Client.__init__": "Give `channel` its first value in `Client.__init__`; "
        "it is set only later, as in `Client.connect`."
    }


def test_a_variable_that_one_branch_leaves_unset(explained):
    report = explained("""
        --- fees.py
        def fee(weight):
            if weight > 10:
                rate = 2
            return weight * rate
        def quote():
            return fee(3)
        def bulk_quote():
            return fee(30)
        if __name__ == "__main__":
            quote()
        --- run
        python fees.py
    """)
    advice = report.advice
    assert advice.hypotheses[0].claim == "`rate` stays unset when `weight > 10` is false."
    assert [(str(stop.location), stop.watch) for stop in advice.breakpoints] == [("fees.py:4", ("weight",))]
    assert (
        advice.test_starter == "from fees import fee\n\n\ndef test_fee_raises_no_unbound_local_error():\n    fee(3)\n"
    )
    assert [(str(step.location), step.text) for step in advice.related] == [("fees.py:8", "`bulk_quote` calls `fee`")]


def test_a_condition_that_raises(explained):
    report = explained("""
        --- ports.py
        def parse(port):
            if not 0 < port < 1024:
                raise ValueError("bad port")
        parse(8080)
        --- run
        python ports.py
    """)
    guess = report.advice.hypotheses[0]
    assert guess.claim == "The condition `not 0 < port < 1024` rejects input that should be accepted."
    assert (str(guess.location), report.advice.breakpoints[0].watch) == ("ports.py:2", ("port",))


def test_a_keyword_that_the_function_does_not_take_gets_a_sentence_and_no_edit(explained):
    report = explained("""
        --- mail.py
        def send(to):
            return to
        def notify():
            send("a", urgent=True)
        notify()
        --- run
        python mail.py
    """)
    fix = report.suspects[0].fix
    assert (fix.title, fix.edits) == ("Make `send` accept `urgent`, or stop passing it at mail.py:4.", ())


def test_the_same_mistake_elsewhere(explained):
    report = explained("""
        --- halves.py
        def middle(xs):
            return xs[len(xs) / 2]
        def lower(items):
            return items[: len(items) / 2]
        middle([1])
        --- run
        python halves.py
    """)
    assert [(str(s.location), s.text) for s in report.advice.related] == [
        ("halves.py:4", "`lower` also indexes with `/`")
    ]


def test_nothing_is_advised_when_nothing_is_known(explained):
    report = explained("""
        --- app.py
        def main():
            return 1
        --- trace
        The weather was lovely and we went sailing.
    """)
    assert report.advice == type(report.advice)()
