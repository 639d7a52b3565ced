import json
import os
import shutil
import signal
import subprocess
import venv

import pytest
from cli_support import PYTHON, checked, json_report, started, tracewhy

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and links")

CHECK = "from shop.billing import total\nprint(total())\n"
BILLING = "from shop.items import load\n\n\ndef total():\n    return sum(item['price'] for item in load())\n"


def items(key="price", head=""):
    return f"{head}def load():\n    return [{{{key!r}: 3}}]\n"


@pytest.fixture
def history(tmp_path, git):
    """A repository with one commit for each dict of files, written through fast-import for speed."""

    def build(commits):
        root = tmp_path / "repo"
        root.mkdir()
        git(root, "init", "-b", "main")
        stream = ""
        for number, files in enumerate(commits):
            subject = f"Change {number}"
            stream += f"commit refs/heads/main\ncommitter T <t@example.com> {1_700_000_000 + number} +0000\n"
            stream += f"data {len(subject)}\n{subject}\n"
            for name, text in {"NEWS": subject, **files}.items():
                stream += f"M 644 inline {name}\ndata {len(text)}\n{text}\n"
        subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=stream.encode(), check=True)
        git(root, "checkout", "-f", "main")
        return root

    return build


def shop(versions, folder=""):
    base = {".gitignore": ".venv/\n", f"{folder}shop/__init__.py": "", f"{folder}shop/billing.py": BILLING}
    return [base | {f"{folder}shop/items.py": version} for version in versions]


def state(root, git):
    questions = (["rev-parse", "HEAD"], ["status", "--porcelain=2", "--branch", "--ignored"], ["diff"], ["show-ref"])
    return [git(root, *question) for question in (*questions, ["worktree", "list"])]


def test_fifty_commits_some_of_which_fail_otherwise(history, git):
    versions = [items("price" if number < 37 else "Price") for number in range(50)]
    for number in (*range(20, 28), 41, 42):
        versions[number] = items(head="import not_there\n")
    for number in (12, 13, 30, 31, 32, 33):
        versions[number] = items(head="{}['other']\n")
    root = history(shop(versions))
    (root / "check.py").write_text(CHECK)
    (root / "NEWS").write_text("an edit in progress")
    before = state(root, git)
    done = tracewhy("bisect", "--good", "HEAD~49", "--format", "json", "--", PYTHON, "check.py", cwd=root)
    report = checked(json.loads(done.stdout))
    assert (done.returncode, [commit["subject"] for commit in report["first_bad_commits"]]) == (0, ["Change 37"])
    assert (report["suspects"][0]["file"], report["suspects"][0]["function"]) == ("shop/items.py", "load")
    assert "skip" in done.stderr
    assert "No module named 'not_there'" in done.stderr
    assert state(root, git) == before


def test_skipped_commits_beside_the_culprit_are_all_named(history):
    root = history(shop([items(), items(), "syntax error", items("Price"), items("Price")]))
    done = tracewhy("bisect", "--good", "HEAD~4", "--", PYTHON, "-c", CHECK, cwd=root)
    assert done.returncode == 1
    assert [number for number in range(5) if f"Change {number} (T," in done.stdout] == [2, 3]


FINDER = """
import sys
from importlib.util import spec_from_file_location
class Finder:
    def find_spec(name, path=None, target=None):
        return spec_from_file_location(name, {!r}) if name == "shop" else None
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("kind", ["path", "finder"])
def test_an_editable_install_runs_the_worktree(history, kind):
    root = history(shop([items(), items(), items("Price"), items("Price")], folder="src/"))
    venv.create(root / ".venv", symlinks=True)
    packages = next(root.glob(".venv/lib/*/site-packages"))
    (packages / "shop_finder.py").write_text(FINDER.format(str(root / "src/shop/__init__.py")))
    (packages / "shop.pth").write_text(str(root / "src") if kind == "path" else "import shop_finder")
    report = json_report("bisect", "--good", "HEAD~3", "--", ".venv/bin/python", "-c", CHECK, cwd=root)
    assert [commit["subject"] for commit in report["first_bad_commits"]] == ["Change 2"]


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_a_node_workspace_runs_the_worktree_with_the_installed_packages(history):
    base = {".gitignore": "node_modules/\n", "app.js": "require('dep'); require('@shop/cart')().length;"}
    root = history([base | {"cart/index.js": f"module.exports = () => {value};"} for value in ("[]", "null", "null")])
    (root / "node_modules/@shop").mkdir(parents=True)
    (root / "node_modules/dep.js").write_text("")
    (root / "node_modules/@shop/cart").symlink_to("../../cart")
    report = json_report("bisect", "--good", "HEAD~2", "--", "node", "app.js", cwd=root)
    assert [commit["subject"] for commit in report["first_bad_commits"]] == ["Change 1"]
    assert (root / "node_modules/dep.js").exists()


HANG = "import os, time\nopen(os.environ['PIPE'], 'w').write(str(os.getpid()))\ntime.sleep(100)\n"


def test_the_index_is_not_written_and_no_hook_runs(history, tmp_path):
    root = history(shop([items(), items(), items("Price"), items("Price")]))
    for name in ("reference-transaction", "post-checkout", "post-index-change"):
        (root / ".git/hooks" / name).write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
        (root / ".git/hooks" / name).chmod(0o755)
    os.utime(root / "shop/items.py", (0, 0))  # a refresh of the index would note this
    before = {path: path.read_bytes() for path in (root / ".git").rglob("*") if path.is_file()}
    report = json_report("bisect", "--good", "HEAD~3", "--", PYTHON, "-c", CHECK, "shop/items.py", cwd=root)
    assert [commit["subject"] for commit in report["first_bad_commits"]] == ["Change 2"]
    assert {path: path.read_bytes() for path in (root / ".git").rglob("*") if path.is_file()} == before
    assert not (tmp_path / "ran").exists()


def test_the_first_bad_commit_on_a_merged_branch(history, git):
    root = history(shop([items()] * 4))
    git(root, "checkout", "-b", "side", "HEAD~2")
    for number, key in enumerate(("price", "Price", "Price")):
        (root / "shop/items.py").write_text(items(key, head=f"# {number}\n"))
        git(root, "commit", "-am", f"Side {number}")
    git(root, "checkout", "main")
    git(root, "merge", "side", "-m", "Merge")
    report = json_report("bisect", "--good", "HEAD~4", "--", PYTHON, "-c", CHECK, cwd=root)
    assert [commit["subject"] for commit in report["first_bad_commits"]] == ["Side 1"]


@pytest.mark.parametrize("stop", ["Ctrl-C", "SIGQUIT", "SIGTERM", "SIGHUP"])
def test_stopping_leaves_nothing_behind(history, git, tmp_path, stop):
    root = history(shop([items(), items(head=HANG), items("Price")]))
    before = state(root, git)
    (tmp_path / "temp").mkdir()
    os.mkfifo(tmp_path / "pipe")
    args = ("bisect", "--good", "HEAD~2", "--", PYTHON, "-c", CHECK)
    with started(*args, cwd=root, terminal=True, TMPDIR=str(tmp_path / "temp"), PIPE=str(tmp_path / "pipe")) as session:
        session.expect("Looking for: KeyError: 'price'")
        child = int((tmp_path / "pipe").read_text())
        session.type("\x03") if stop == "Ctrl-C" else os.killpg(session.process.pid, getattr(signal, stop))
        assert session.finish() == 128 + signal.SIGINT
    assert state(root, git) == before
    assert list((tmp_path / "temp").iterdir()) == []
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


@pytest.mark.parametrize(
    ("flags", "code", "cause"),
    [
        (["--good", "HEAD~1"], CHECK, "fails at --good HEAD~1 too in the same way"),
        (["--good", "HEAD~2"], "pass", "the command passes at HEAD"),
        (["--good", "HEAD", "--bad", "HEAD~2"], CHECK, "must be an ancestor"),
        (["--good=--all"], CHECK, "'--all' is not a commit"),
        (["--good", "HEAD~2", "--timeout", "0.1"], "import time; time.sleep(100)", "took more than 0.1 s"),
    ],
)
def test_a_search_that_cannot_work_says_why(history, flags, code, cause):
    root = history(shop([items(), items("Price"), items("Price")]))
    done = tracewhy("bisect", *flags, "--", PYTHON, "-c", code, cwd=root)
    assert done.returncode == 2
    assert cause in done.stderr
