"""Whatever state the cache, the repository or the files are in, the answer is that of a clean project."""

import os
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tracewhy
from tracewhy.workspace import Project
from tracewhy.workspace.cache import index, store
from tracewhy.workspace.jedi import client

SHELF = 'def look_up(books, title):\n    note = "café"\n    return books.get(title)\n'
APP = f"""
--- shelf.py
{SHELF}--- app.py
from shelf import look_up
def main():
    return look_up({{}}, "Emma").author
main()
"""
TRACE = """Traceback (most recent call last):
  File "/srv/app.py", line 4, in <module>
    main()
  File "/srv/app.py", line 3, in main
    return look_up({}, "Emma").author
AttributeError: 'NoneType' object has no attribute 'author'
"""
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links, signals or limits")


def answer(root):
    return sorted((s.file, s.line, s.function) for s in tracewhy.explain(TRACE, root=root).suspects[:2])


RIGHT = [("app.py", 3, "main"), ("shelf.py", 3, "look_up")]


@pytest.fixture
def root(project, tmp_path, monkeypatch):
    monkeypatch.setenv("TRACEWHY_CACHE_DIR", str(tmp_path / "cache"))
    return project(APP).resolve()


@pytest.fixture
def repository(root, git):
    git(root, "init", "-q", "-b", "main")
    git(root, "add", ".")
    git(root, "commit", "-qm", "Start")
    git(root, "commit", "-qm", "Go on", "--allow-empty")
    return root


def explain_in_a_process(root, prelude=""):
    code = f"{prelude}\nimport sys, tracewhy\nprint(sorted(s.function for s in tracewhy.explain(sys.stdin.read(), '.').suspects[:2]))"
    return subprocess.run([sys.executable, "-P", "-c", code], cwd=root, input=TRACE, capture_output=True, text=True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    ],
    ids=["replaced", "cut", "overwritten"],
)
def test_a_corrupt_cache_is_rebuilt(root, damage):
    answer(root)
    file = store.cache_file(root)
    file.write_bytes(damage(file.read_bytes()))
    assert answer(root) == RIGHT
    assert sqlite3.connect(file).execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_a_cache_folder_that_cannot_be_made_is_done_without(root, monkeypatch):
    monkeypatch.setenv("TRACEWHY_CACHE_DIR", str(root / "app.py" / "cache"))
    assert answer(root) == RIGHT


def test_a_read_only_cache_is_done_without(root, monkeypatch):
    answer(root)
    (root / "more.py").write_text("def more():\n    pass\n")
    connect = sqlite3.connect
    # Permissions do not bind root, so the file is opened read-only instead.
    monkeypatch.setattr(
        sqlite3,
        "connect",
        lambda file, **options: connect(
            file if file == ":memory:" else f"{file.as_uri()}?mode=ro", uri=True, **options
        ),
    )
    assert answer(root) == RIGHT


@posix_only
def test_a_full_disk_is_survived(root):
    done = explain_in_a_process(root, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))")
    assert (done.stdout, done.stderr) == ("['look_up', 'main']\n", "")


def test_several_processes_may_fill_one_cache(root):
    for number in range(200):
        (root / f"filler{number}.py").write_text(f"def filler{number}():\n    return {number}\n")
    with ThreadPoolExecutor(4) as pool:
        outputs = {(done.stdout, done.stderr) for done in pool.map(explain_in_a_process, [root] * 4)}
    assert outputs == {("['look_up', 'main']\n", "")}
    with Project(root) as project:
        assert all(project.snapshot().index.defining(f"filler{n}") == {f"filler{n}.py": 1} for n in range(0, 200, 9))


@posix_only
def test_a_kill_during_indexing_loses_only_the_last_batch(root):
    code = (
        "import os, pathlib; from tracewhy.workspace import Project; from tracewhy.workspace.cache import index; index._FILES_A_BATCH = 1\n"
        "Project(pathlib.Path('.'), progress=lambda done, _: done == 2 and os.kill(os.getpid(), 9)).snapshot().index.refresh()"
    )
    assert subprocess.run([sys.executable, "-P", "-c", code], cwd=root).returncode == -signal.SIGKILL
    totals = []
    with Project(root, progress=lambda _, total: totals.append(total)) as project:
        project.snapshot().index.refresh()
    assert totals == [1]
    assert answer(root) == RIGHT


def test_the_index_follows_edits_and_is_compacted(root, monkeypatch):
    monkeypatch.setattr(index, "_SPARE_DOCUMENTS", 1)
    with Project(root) as project:
        for number in range(5):
            (root / "shelf.py").write_text(f"def version{number}(): pass\n")
            found = project.snapshot().index
            assert list(found.defining(f"version{number}")) == ["shelf.py"]
            assert not found.defining(f"version{number - 1}")
            assert list(found.defining("main")) == ["app.py"]
    assert sqlite3.connect(store.cache_file(root)).execute("SELECT count(*) FROM document").fetchone()[0] <= 3


@pytest.mark.parametrize("child", ["import time; time.sleep(60)", "raise SystemExit(1)"], ids=["hangs", "dies"])
def test_a_failing_jedi_child_marks_the_report_incomplete(explained, monkeypatch, child):
    started = []

    def start(_):
        started.append(subprocess.Popen([sys.executable, "-c", child], stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        return started[-1]

    monkeypatch.setattr(client, "DEADLINE_SECONDS", 0.3)
    monkeypatch.setattr(client.JediClient, "_start", start)
    report = explained(
        f"""
        --- app.py
        # {child}
        class Cold:
            def fetch(self): return None
        class Warm:
            def fetch(self): return None
        def main():
            return [Warm()][0].fetch().size
        main()
        --- run
        python app.py
        """.replace("[Warm()][0]", "STORES[0]").replace("def main", "STORES = [Warm()]\n        def main")
    )
    assert report.incomplete
    assert "main" in [suspect.function for suspect in report.suspects[:3]]
    assert len(started) == 1
    assert started[0].poll() is not None


def test_without_git_on_the_machine(repository, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert answer(repository) == RIGHT
    assert notices(repository) == "The git history was not used: git is not on the PATH."


def notices(root):
    return " ".join(tracewhy.explain(TRACE, root=root).notices)


def test_no_repository_and_an_unborn_head_need_no_notice(root, git):
    assert not notices(root)
    git(root, "init", "-q")
    assert (answer(root), notices(root)) == (RIGHT, "")


def test_a_repository_of_another_owner(repository, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert answer(repository) == RIGHT
    assert "safe.directory" in notices(repository)
    with pytest.raises(tracewhy.TracewhyError, match=r"safe\.directory"):
        tracewhy.explain(TRACE, root=repository, since="HEAD")


@posix_only
def test_a_git_that_is_too_old_for_our_guards_is_not_run(repository, monkeypatch, tmp_path):
    (tmp_path / "git").write_text(f'#!/bin/sh\necho "$@" >>{tmp_path}/calls\necho git version 2.30.9\n')
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "git 2.30 cannot be kept from running the repository's programs; 2.31 or later can" in notices(repository)
    assert (tmp_path / "calls").read_text() == "version\n"


@posix_only
def test_no_program_is_taken_from_the_current_folder(repository, monkeypatch):
    (repository / "git").write_text("#!/bin/sh\n: >ran\n")
    (repository / "git").chmod(0o755)
    monkeypatch.chdir(repository)
    monkeypatch.setenv("PATH", f".::{repository}:{os.environ['PATH']}")
    assert (notices(repository), (repository / "ran").exists()) == ("", False)


@pytest.mark.parametrize("listed", [None, "0" * 40 + "\nnot a revision\n"], ids=["missing", "malformed"])
def test_a_bad_list_of_revisions_to_ignore_does_not_cost_the_blame(repository, git, listed):
    git(repository, "config", "blame.ignoreRevsFile", ".git-blame-ignore-revs")
    if listed:
        (repository / ".git-blame-ignore-revs").write_text(listed)
    with Project(repository) as project:
        history = project.snapshot().history
        assert (history.last_commit("shelf.py", 1).subject, history.notices()) == ("Start", [])


def test_history_that_git_cannot_read_is_reported(repository, git):
    tree = git(repository, "rev-parse", "HEAD^{tree}")
    (repository / ".git/objects" / tree[:2] / tree[2:]).unlink()
    assert "A part of the git history was not used: git says" in notices(repository)


def test_a_shallow_clone_blames_nobody_for_its_first_commit(repository, git, tmp_path):
    git(tmp_path, "clone", "-q", "--depth", "1", repository.as_uri(), "shallow")
    assert answer(tmp_path / "shallow") == RIGHT
    assert not any(suspect.last_commit for suspect in tracewhy.explain(TRACE, root=tmp_path / "shallow").suspects)


def test_a_worktree(repository, git, tmp_path):
    git(repository, "worktree", "add", "-q", str(tmp_path / "tree"))
    assert answer(tmp_path / "tree") == RIGHT


def test_files_in_a_submodule_belong_to_the_project(repository, git, tmp_path):
    git(tmp_path, "init", "-q", "outer")
    git(tmp_path / "outer", "-c", "protocol.file.allow=always", "submodule", "add", "-q", repository.as_uri(), "inner")
    assert answer(tmp_path / "outer") == [(f"inner/{file}", line, name) for file, line, name in RIGHT]


@posix_only
def test_no_program_that_the_repository_names_is_run(repository, git, tmp_path):
    (repository / ".gitattributes").write_text("*.py filter=spy diff=spy\n")
    (repository / "shelf.py").write_text(SHELF + "# one\n")
    git(repository, "add", ".")
    git(repository, "commit", "-qm", "Add attributes")
    (repository / "shelf.py").write_text(SHELF + "# two\n")
    spy, marker = tmp_path / "spy", tmp_path / "ran"
    spy.write_text(f"#!/bin/sh\ntouch '{marker}'\ncat\n")
    spy.chmod(0o755)
    for key in (
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.spy.textconv",
        "filter.spy.clean",
        "gpg.program",
    ):
        git(repository, "config", key, str(spy))
    before = {path: path.stat().st_mtime_ns for path in repository.rglob("*")}
    assert answer(repository) == RIGHT
    with Project(repository) as project:
        assert project.snapshot().history.last_commit("shelf.py", 1).subject == "Start"
    assert not marker.exists()
    assert {path: path.stat().st_mtime_ns for path in repository.rglob("*")} == before
    git(repository, "-c", "core.fsmonitor=false", "diff", "--no-ext-diff", "--stat")
    assert marker.exists(), "plain git does run them"


@pytest.mark.parametrize(
    "saved",
    [
        SHELF.encode("utf-8-sig"),
        SHELF.encode("utf-16"),
        SHELF.encode("cp1252"),
        SHELF.replace("\n", "\r\n").encode(),
        SHELF.replace("\n", "\r").encode(),
        SHELF.replace("café", "a\fb\u2028c").encode(),
    ],
    ids=["bom", "utf-16", "cp1252", "crlf", "cr", "form-feed"],
)
def test_source_gives_the_same_answer_however_it_was_saved(root, saved):
    (root / "shelf.py").write_bytes(saved)
    assert answer(root) == RIGHT


@pytest.mark.parametrize("encoding", ["koi8-r", "shift_jis"])
def test_a_coding_cookie_names_the_encoding_of_a_file(root, encoding):
    text = f"# Полка, coding: {encoding}\nname = 'полка'\n"
    (root / "named.py").write_bytes(text.encode(encoding))
    with Project(root, cache=False) as project:
        assert project.snapshot().source("named.py").text == text


@posix_only
def test_odd_files_are_passed_over(root):
    (root / "binary.py").write_bytes(b"def look_up\0\xff" * 100)
    (root / "huge.py").write_text("def look_up(): return None\n" * 100_000)
    (root / "minified.js").write_text("function look_up(a){return a};" * 20_000)
    (root / "nested.py").write_text("def look_up():\n    return " + "(" * 3000 + "None" + ",)" * 3000 + "\n")
    (root / "loop").symlink_to(root)
    (root / "itself.py").symlink_to(root / "itself.py")
    (root / "dangling.py").symlink_to(root / "gone.py")
    os.mkfifo(root / "pipe.py")
    assert answer(root) == RIGHT


@posix_only
def test_nothing_outside_the_root_is_read(root, tmp_path):
    outside = tmp_path / "outside.py"
    outside.write_text("def leak():\n    return 'classified'.x\n")
    (root / "link.py").symlink_to(outside)
    frames = "".join(f'  File "{path}", line 2, in leak\n' for path in (outside, "../outside.py", root / "link.py"))
    report = tracewhy.explain(f"Traceback (most recent call last):\n{frames}AttributeError: x\n", root=root)
    assert len(report.failures[0].errors[0].frames) == 3
    assert "classified" not in repr(report)


def test_an_idle_jedi_child_is_ended_and_comes_back(root, monkeypatch):
    started, start = [], client.JediClient._start
    monkeypatch.setattr(client, "IDLE_SECONDS", 0.1)
    monkeypatch.setattr(client, "DEADLINE_SECONDS", 60)
    monkeypatch.setattr(client.JediClient, "_start", lambda self: started.append(start(self)) or started[-1])
    with Project(root) as project:
        for line, column, name in ((3, 12, "look_up"), (4, 1, "main")):
            assert [found.name for found in project.snapshot().goto("app.py", line, column)] == [name]
            started[-1].wait(30)
    assert len(started) == 2
