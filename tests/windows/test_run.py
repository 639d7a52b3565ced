import json
import subprocess
from pathlib import Path

import pytest
from cli_support import PATIENCE_SECONDS, PYTHON, TRACEWHY, environment, json_report, tracewhy

RUN = [*TRACEWHY, "run", "--color", "never"]


def on_console(*command, cwd):
    driver = [PYTHON, Path(__file__).with_name("on_console.py"), *command]
    options = {"creationflags": subprocess.CREATE_NO_WINDOW, "timeout": PATIENCE_SECONDS}
    return json.loads(subprocess.check_output(driver, cwd=cwd, env=environment(), input=b"", **options))


@pytest.mark.parametrize(
    ("flags", "python", "stream"),
    [([], [], "stdout"), (["--no-locals"], [], "stderr"), ([], ["-I"], "stdout")],
    ids=["plain", "no locals", "isolated"],
)
def test_a_program_prints_to_the_console_what_it_would_alone(tmp_path, flags, python, stream):
    (tmp_path / "app.py").write_text(f"import sys\nprint('✓ café', file=sys.{stream})\n", encoding="utf-8")
    command = [PYTHON, *python, "app.py"]
    assert on_console(*RUN, *flags, "--", *command, cwd=tmp_path) == on_console(*command, cwd=tmp_path) == [0, "✓ café"]


def test_a_pipe_that_the_program_makes_keeps_its_encoding(tmp_path):
    (tmp_path / "app.py").write_text(
        "import subprocess, sys\n"
        "print(subprocess.check_output([sys.executable, '-c', 'print(chr(233))']))\n"
        "subprocess.run([sys.executable, '-c', 'print(chr(10003))'], stdout=sys.stdout)\n"
    )
    alone = on_console(PYTHON, "app.py", cwd=tmp_path)
    assert on_console(*RUN, "--", PYTHON, "app.py", cwd=tmp_path) == alone == [0, "b'\\xe9\\r\\n' ✓"]


def test_redirected_streams_pass_through_untouched(tmp_path):
    code = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); print(chr(233), file=sys.stderr)"
    data = bytes(range(256)) * 8000
    done = tracewhy("run", "--", PYTHON, "-c", code, cwd=tmp_path, input=data)
    assert (done.returncode, done.stdout == data, done.stderr) == (0, True, b"\xe9\r\n")


def test_two_streams_into_one_pipe_keep_their_order(tmp_path):
    code = "import os\nfor n in range(200): os.write(1 + n % 2, b'%d ' % n)"
    printed = subprocess.check_output([*RUN, "--", PYTHON, "-c", code], cwd=tmp_path, stderr=subprocess.STDOUT)
    assert printed.split() == [b"%d" % n for n in range(200)]


def test_a_crash_is_explained_with_its_locals(project):
    root = project("--- app.py\ndef share(total, people):\n    return total / people\nshare(10, 0)\n")
    report = json_report("run", "--", PYTHON, "app.py", cwd=root)
    frame = report["failures"][0]["errors"][0]["frames"][0]
    assert frame["location"] == {"file": "app.py", "line": 2}
    assert {"name": "people", "value": "0"} in frame["printed"]["values"]


def test_a_grandchild_that_holds_the_pipe_is_not_waited_for_and_can_still_print(tmp_path):
    code = "import subprocess, sys; subprocess.Popen([sys.executable, '-c', 'print(input())'], stdout=sys.stdout)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*RUN, "--", PYTHON, "-c", code], cwd=tmp_path, **pipes) as process:
        assert process.wait(PATIENCE_SECONDS) == 0
        assert process.communicate(b"late\n")[0] == b"late\r\n"


def test_the_status_of_a_crash_is_kept(tmp_path):
    done = tracewhy("run", "--", PYTHON, "-c", "import os; os._exit(0xC0000005 - 2**32)", cwd=tmp_path)
    assert done.returncode == 0xC0000005
    assert "exited with status 0xC0000005" in done.stderr


def test_ctrl_c_is_not_a_failure(tmp_path):
    command = [PYTHON, "-c", "import time\nprint('ready')\nwhile True: time.sleep(0.05)"]
    status, screen = on_console("--interrupt", *RUN, "--", *command, cwd=tmp_path)
    assert status == 0xC000013A
    assert screen.endswith("KeyboardInterrupt")


def test_the_current_folder_does_not_shadow_the_path(tmp_path):
    (tmp_path / "tools").mkdir()
    for script in ("tools/check.cmd", "check.bat", "build.bat"):
        (tmp_path / script).write_text(f"@echo {script}\n")
    ran = [
        tracewhy("run", "--", name, cwd=tmp_path, PATH=str(tmp_path / "tools")).stdout for name in ("check", "build")
    ]
    assert ran == ["tools/check.cmd\n", "build.bat\n"]


def test_a_reader_that_leaves_stops_the_program(tmp_path):
    code = "import os\ntry:\n    while True: os.write(1, b'y' * 999)\nexcept OSError:\n    os._exit(0)"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*RUN, "--", PYTHON, "-c", code], cwd=tmp_path, **pipes) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_bisect_links_packages_where_symbolic_links_are_not_allowed(project, tmp_path, monkeypatch):
    from tracewhy.capture.worktree import link_packages

    def refuse(*_):
        raise PermissionError(1, "A required privilege is not held by the client")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    root = project("--- node_modules/dep/index.js\nmodule\n--- node_modules/one.js\nfile\n").resolve()
    (tmp_path / "tree").mkdir()
    refusals = link_packages(root / "node_modules", root, tmp_path / "tree")
    assert (tmp_path / "tree/node_modules/one.js").read_text() == "file\n"
    # wine has no junctions, so there the refusal must be reported.
    assert (tmp_path / "tree/node_modules/dep/index.js").exists() != bool(refusals)


def test_an_experiment_tries_edits_without_forking_and_leaves_nothing(tmp_path):
    (root := tmp_path / "shop").mkdir()
    (temporary := tmp_path / "temporary").mkdir()
    (root / "stock.py").write_text("def left(had, sold):\n    return had + sold\n")
    (root / "test_stock.py").write_text(
        "import unittest, stock\n"
        "class Stock(unittest.TestCase):\n"
        "    def test_left(self):\n"
        "        self.assertEqual(stock.left(5, 2), 3)\n"
    )
    command = [*RUN, "--experiment", "--budget", "120", "--format", "json", "--", PYTHON, "-m", "unittest"]
    variables = environment() | {"TEMP": str(temporary), "TMP": str(temporary)}
    done = subprocess.run(command, cwd=root, env=variables, input=b"", capture_output=True, timeout=200)
    assert done.stdout, done.stderr.decode()
    fix = json.loads(done.stdout)["suspects"][0]["fix"]
    assert (fix["edits"][0]["new_text"], bool(fix["verified"])) == ("-", True)
    assert not list(temporary.iterdir())
