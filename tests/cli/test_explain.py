import os
import subprocess

import pytest
from cli_support import PYTHON, environment, json_report, started, tracewhy

SHOP = """
--- pyproject.toml
--- shop/billing.py
def share(total, people):
    return total / people
--- crash.log
Traceback (most recent call last):
  File "/usr/lib/python3/site-packages/flask/app.py", line 900, in dispatch
    return view()
  File "/usr/lib/python3/site-packages/werkzeug/local.py", line 10, in call
    return f()
  File "/srv/shop/billing.py", line 2, in share
    return total / people
ZeroDivisionError: division by zero
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal or shell")


@pytest.fixture
def shop(project):
    return project(SHOP)


def test_the_answer_comes_first_and_dependencies_are_folded(shop):
    done = tracewhy("explain", "crash.log", cwd=shop)
    assert done.returncode == 0
    assert "shop/billing.py:2 in share" in done.stdout.splitlines()[0]
    assert "> 2 |     return total / people" in done.stdout
    assert "2 frames in dependencies (werkzeug, flask)" in done.stdout
    assert "\x1b" not in done.stdout
    assert done.stderr == ""


def test_stdin_in_any_encoding_reads_as_the_file_does(shop):
    from_file = tracewhy("explain", "crash.log", cwd=shop).stdout
    saved_by_powershell = (shop / "crash.log").read_text().replace("\n", "\r\n").encode("utf-16")
    assert tracewhy("explain", "-", cwd=shop, input=saved_by_powershell).stdout.decode() == from_file


def test_paths_open_from_the_current_folder(shop):
    lines = tracewhy("explain", "../crash.log", "--format", "quickfix", cwd=shop / "shop").stdout.splitlines()
    file, line, column, text = lines[0].split(":", 3)
    assert (shop / "shop" / file).resolve() == shop / "shop/billing.py"
    assert (line, column.isdigit(), text.startswith(" suspect 1")) == ("2", True, True)


def test_json_paths_are_relative_to_the_root(shop, tmp_path):
    report = json_report("explain", shop / "crash.log", "--root", shop, cwd=tmp_path)
    assert report["failures"][0]["errors"][0]["frames"][0]["location"] == {"file": "shop/billing.py", "line": 2}


def test_nothing_found_still_prints_a_report(shop):
    done = tracewhy("explain", cwd=shop, input="")
    assert (done.returncode, done.stdout.startswith("Cannot tell")) == (1, True)
    report = json_report("explain", cwd=shop)
    assert (report["verdict"], report["failures"], report["suspects"]) == ("cannot_tell", [], [])


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["explain", "missing.log"], "cannot read missing.log: No such file"),
        (["explain", "shop"], "cannot read shop"),
        (["explain", "crash.log", "--root", "nowhere"], "--root nowhere is not a folder"),
        (["explain", "crash.log", "--since", "v9"], "cannot look up 'v9'"),
        (["explain", "crash.log", "--coverage", "crash.log"], "not coverage.py, LCOV or Cobertura data"),
        (["explain", "crash.log", "--format", "yaml"], "invalid choice"),
        (["explain", "--core", "crash.log"], "--core and --executable go together"),
        (["run", "--"], "name a command"),
        (["run", "--root", "nowhere", "--", PYTHON, "-V"], "--root nowhere is not a folder"),
        (["bisect", "--good", "v1", "--", "make"], "is not in a git repository"),
        ([], "usage:"),
    ],
)
def test_bad_usage_names_its_cause(shop, args, cause):
    done = tracewhy(*args, cwd=shop)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_since_favours_what_changed(project, git):
    root = project("""
        --- app.py
        def width():
            return 2
        def height():
            return 3
        def density():
            return 6 / (width() * height())
        density()
    """)
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    (root / "app.py").write_text((root / "app.py").read_text().replace("return 3", "return 3 - 3"))
    git(root, "commit", "-am", "Shrink")
    trace = subprocess.run([PYTHON, "app.py"], cwd=root, capture_output=True, text=True).stderr

    def confidence(*flags):
        suspects = json_report("explain", *flags, cwd=root, input=trace)["suspects"]
        return sum(suspect["confidence"] for suspect in suspects if suspect["function"] == "height")

    assert confidence("--since", "HEAD~1") > confidence()


def test_a_project_module_named_like_one_of_ours_does_not_run(shop):
    for name in ("json", "argparse", "tree_sitter"):
        (shop / f"{name}.py").write_text("open('ran', 'w')")
    assert json_report("explain", "crash.log", cwd=shop)["suspects"]
    assert not (shop / "ran").exists()


@pytest.mark.parametrize("args", [["--help"], ["run", "--", PYTHON, "-c", "pass"]])
def test_the_analysis_is_not_imported_when_there_is_nothing_to_explain(shop, args):
    command = [PYTHON, "-X", "importtime", "-m", "tracewhy", *args]
    imports = subprocess.run(command, cwd=shop, env=environment(), capture_output=True, text=True, check=True).stderr
    assert "tracewhy.cli.arguments" in imports
    assert "tracewhy.model" not in imports


@posix_only
def test_clipboard(shop, tmp_path):
    assert "install wl-clipboard" in tracewhy("explain", "--clipboard", cwd=shop, PATH=str(tmp_path)).stderr
    (tmp_path / "pbpaste").write_text(f"#!/bin/sh\n/bin/cat '{shop}/crash.log'\n")
    (tmp_path / "pbpaste").chmod(0o755)
    assert "shop/billing.py:2" in tracewhy("explain", "--clipboard", cwd=shop, PATH=str(tmp_path)).stdout


@posix_only
@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(shop, variables, coloured):
    with started("explain", "crash.log", cwd=shop, terminal=True, **variables) as session:
        assert session.finish() == 0
    assert ("\x1b[36mshop/billing.py:2" in session.text) == coloured


@posix_only
def test_indexing_shows_progress_on_a_terminal_and_wipes_it(shop):
    for number in range(600):
        (shop / f"shop/part{number}.py").write_text(f"def part{number}(total):\n    return total\n")
    with started("explain", "crash.log", cwd=shop, terminal=True, NO_COLOR="1") as session:
        session.finish()
    progress, _, report = session.text.rpartition("\r\x1b[K")
    assert "Indexing: " in progress
    assert "billing.py:2" in report.splitlines()[0]


@pytest.mark.parametrize(
    ("args", "cause"),
    [(["crash.log"], "`tracewhy explain crash.log`"), (["explain", "crash.log", "--since", "v1"], "no git history")],
)
def test_a_first_try_that_goes_wrong_is_told_why(shop, args, cause):
    done = tracewhy(*args, cwd=shop)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
