import shutil
import sys
from importlib.resources import files
from json import loads

import jsonschema
import pytest

SHOP = """
--- pricing.py
def line_total(quantity, cents):
    return quantity + cents

def shipping(cents):
    return 0 if cents > 5000 else 400

def total(lines):
    net = sum(line_total(*line) for line in lines)
    return net + shipping(net)
--- test_pricing.py
import unittest
from pricing import shipping, total

class Pricing(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(total([]), 400)

    def test_free_shipping(self):
        self.assertEqual(shipping(9000), 0)

    def test_total(self):
        self.assertEqual(total([(3, 250)]), 1150)
"""
MISSPELLED = """
--- cart.py
def load():
    return {"Price": 3}

def total():
    return load()["price"]
--- main.py
import cart
assert cart.total() == 3
--- test_cart.py
import cart

def test_total():
    assert cart.total() == 3
"""
UNITTEST = (sys.executable, "-m", "unittest")


def first(report):
    suspect = report["suspects"][0]
    return suspect["file"], suspect["line"], suspect["fix"] and [edit["new_text"] for edit in suspect["fix"]["edits"]]


@pytest.mark.parametrize("command", [(), UNITTEST, (*UNITTEST, "test_pricing.Pricing.test_total")])
def test_the_edit_that_makes_the_test_pass_is_offered(experiment, command):
    report = experiment(SHOP, *command)
    assert first(report) == ("pricing.py", 2, ["*"])
    suspect = report["suspects"][0]
    assert suspect["band"] == "high"
    assert "`test_total` passes" in suspect["fix"]["verified"]
    assert "`line_total(3, 250)` returned `253` at pricing.py:2." in [each["text"] for each in suspect["evidence"]]
    assert report["experiment"]["tried"] > 5
    jsonschema.validate(report, loads(files("tracewhy.render").joinpath("report.schema.json").read_text()))


@pytest.mark.parametrize(
    ("format", "mark"),
    [
        ("human", "Verified fix"),
        ("markdown", "**Verified.**"),
        ("quickfix", "Verified fix:"),
        ("context", "Verified fix:"),
    ],
)
def test_every_format_marks_a_verified_fix(experiment, format, mark):
    assert mark in experiment(MISSPELLED, format=format)


def test_a_runner_with_threads_is_not_forked_and_gets_the_same_answer(experiment):
    threaded = "--- conftest.py\nimport threading, time\nthreading.Thread(target=time.sleep, args=(99,), daemon=True).start()\n"
    assert first(
        experiment(
            SHOP.replace("net + shipping(net)", "net").replace("1150", "750").replace("[]), 400", "[]), 0") + threaded
        )
    ) == ("pricing.py", 2, ["*"])


def test_a_forced_branch_is_evidence_and_never_the_fix(experiment):
    report = experiment("""
        --- access.py
        def may_enter(user):
            if user.startswith("admin:"):
                return "welcome"
            return "refused"
        --- test_access.py
        from access import may_enter

        def test_owner():
            assert may_enter("owner:ann") == "welcome"
    """)
    assert first(report) == ("access.py", 2, None)
    assert 'Forcing `user.startswith("admin:")` to `True` at access.py:2 makes the test pass.' in str(
        [each["text"] for each in report["suspects"][0]["evidence"]]
    )


def test_an_edit_that_breaks_a_neighbour_is_not_offered(experiment):
    report = experiment("""
        --- ages.py
        def is_adult(age):
            return age > 18
        --- test_ages.py
        from ages import is_adult

        def test_one_says_yes():
            assert is_adult(18)

        def test_the_other_says_no():
            assert not is_adult(18)
    """)
    assert first(report) == ("ages.py", 2, None)
    assert "but breaks `test_the_other_says_no`" in str(report["suspects"][0]["evidence"])


def test_a_fix_that_does_not_work_is_withdrawn(experiment):
    report = experiment(MISSPELLED.replace('"Price": 3', '"Price": "three"'))
    assert not any(suspect["fix"] for suspect in report["suspects"])
    assert "was tried, and only leads to another failure" in report["suspects"][0]["evidence"][0]["text"]
    assert "It withdrew 1 suggested edit" in report["experiment"]["summary"]


def test_a_script_has_only_its_offered_fix_tried(experiment):
    report = experiment(MISSPELLED, sys.executable, "main.py")
    assert report["suspects"][0]["fix"]["verified"] == "With this edit the command passes."
    assert report["experiment"]["tried"] == 1
    assert "Other edits are tried only on failing tests" in report["experiment"]["summary"]


def test_a_fix_for_node_is_verified(experiment):
    report = experiment(
        """
        --- cart.js
        exports.load = () => ({ items: [1, 2] });
        --- main.js
        const { load } = require("./cart");
        const cart = load();
        console.log(cart.itmes.length);
        """,
        shutil.which("node"),
        "main.js",
    )
    assert first(report) == ("main.js", 3, ["items"])
    assert report["suspects"][0]["fix"]["verified"]


def test_an_uncommitted_change_of_a_data_file_is_undone(experiment, project, git):
    root = project("""
        --- rates.json
        {
          "vat": 20
        }
        --- tax.py
        import json, pathlib

        def vat(cents):
            return cents * json.loads(pathlib.Path("rates.json").read_text())["vat"] // 100
        --- test_tax.py
        from tax import vat

        def test_vat():
            assert vat(1000) == 200
    """)
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(root, *words)
    (root / "rates.json").write_text('{\n  "vat": 37\n}\n')
    report = experiment(root)
    assert first(report) == ("rates.json", 2, ['  "vat": 20'])
    assert report["suspects"][0]["fix"]["verified"]


def test_a_test_that_passes_alone_is_the_finding(experiment):
    report = experiment("""
        --- test_order.py
        SEEN = []

        def test_first():
            SEEN.append(1)

        def test_second():
            assert not SEEN
    """)
    assert report["summary"].startswith("Run alone in a copy of the project, `test_second` passed twice")
    assert report["experiment"]["tried"] == 0


def test_a_flaky_test_is_the_finding(experiment, tmp_path):
    report = experiment(f"""
        --- test_luck.py
        def test_luck():
            with open({str(tmp_path / "runs")!r}, "a") as runs:
                runs.write("x")
                assert runs.tell() % 2 == 0
    """)
    assert report["experiment"]["finding"].startswith("Flaky: `test_luck` failed once and passed once")


def test_the_path_leaves_out_what_did_not_run(experiment):
    report = experiment("""
        --- users.py
        def from_cache(name):
            return None

        def from_table(name):
            return None

        def find(name, cached):
            if cached:
                return from_cache(name)
            return from_table(name)

        def greet(name):
            return find(name, len(name) > 50).title()
        --- test_users.py
        from users import greet

        def test_greet():
            assert greet("ann") == "Ann"
    """)
    told = str([suspect["evidence"] for suspect in report["suspects"]])
    assert "in the rerun, `from_table('ann')` returned `None`" in told
    assert "`from_cache` returns" not in told


@pytest.mark.parametrize(
    ("function", "parameter", "result"), [("header", "password", "'Basic ' + password"), ("password", "n", "n[::-1]")]
)
def test_recorded_secrets_are_masked(experiment, function, parameter, result):
    output = experiment(
        f"""
        --- login.py
        def {function}({parameter}):
            return {result}
        --- test_login.py
        import login

        def test_size():
            size = len(login.{function}("7xq-terces-oot"[::{-1 if function == "header" else 1}]))
            assert size == 3
        """,
        format="markdown",
    )
    assert "` returned `" in output
    assert "too-secret-qx7" not in output


def test_the_budget_ends_it_and_the_report_says_so(experiment):
    report = experiment(SHOP, flags=("--budget", "0.01"))
    assert "The budget of 0.01 seconds ran out" in report["experiment"]["summary"]
    assert report["suspects"]


@pytest.mark.parametrize("command", [(), (sys.executable, "main.py")])
def test_a_fix_is_kept_when_the_copy_fails_of_something_else(experiment, tmp_path, command):
    in_place = f"    assert __file__.startswith({str(tmp_path / 'project')!r})\n    return load()"
    report = experiment(MISSPELLED.replace("    return load()", in_place), *command)
    assert "did not fail as it did before" in report["experiment"]["summary"]
    assert report["suspects"][0]["fix"]["verified"] is None


def test_a_helper_that_checks_results_is_not_edited(experiment):
    report = experiment("""
        --- checks.py
        def assert_same(actual, expected):
            if actual != expected:
                raise AssertionError(f"{actual} is not {expected}")
        --- names.py
        def greeting():
            return "Helo"
        --- test_names.py
        from checks import assert_same
        from names import greeting

        def test_greeting():
            assert_same(greeting(), "Hello")
    """)
    said = [(each["file"], clue["text"]) for each in report["suspects"] for clue in each["evidence"]]
    assert report["experiment"]["summary"]
    assert not [text for file, text in said if file == "checks.py" and "makes the test pass" in text]
