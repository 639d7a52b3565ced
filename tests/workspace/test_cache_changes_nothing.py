"""A warm cache and an empty one give the same report."""

import os
import sqlite3

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tracewhy.pipeline import locate, rank
from tracewhy.workspace import Project
from tracewhy.workspace.cache.store import cache_file

MAIN = "from factory import make\ndef main():\n    return make().fetch().size\nmain()\n"
VERSIONS = [
    "class Cold:\n    def fetch(self):\n        return None\nclass Warm:\n    def fetch(self):\n        return None\n",
    "from stores import *\ndef make():\n    return Warm()\n",
    "from stores import *\ndef make():\n    return Cold()\n",
    "def fetch(size):\r\n    return {'size': size}\r\n",
    "function make() { return { size: 1 }; }\n",
    "def broken(:\n",
    "",
]
TRACE = """Traceback (most recent call last):
  File "/srv/main.py", line 3, in main
AttributeError: 'NoneType' object has no attribute 'size'
"""
PATHS = st.sampled_from(["stores.py", "factory.py", "extra.py", "extra.js"])
EDITS = st.tuples(
    st.sampled_from(["save", "save as old", "type", "delete", "restart"]), PATHS, st.sampled_from(VERSIONS)
)


def report(project, buffers=None):
    project.invalidate()
    workspace = project.snapshot(buffers)
    return rank(locate(TRACE, workspace), workspace)


def lay_out(root):
    for name, text in {"main.py": MAIN, "stores.py": VERSIONS[0], "factory.py": VERSIONS[1]}.items():
        (root / name).write_text(text)
    return root


@settings(max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(EDITS, min_size=1, max_size=6))
def test_after_any_edits(tmp_path_factory, edits):
    root, buffers = lay_out(tmp_path_factory.mktemp("project")), {}
    warm = Project(root)
    report(warm)
    for action, path, text in edits:
        if action == "restart":
            warm.close()
            warm = Project(root)
        elif action == "type":
            buffers[path] = text
        elif action == "delete":
            (root / path).unlink(missing_ok=True)
        else:
            (root / path).write_bytes(text.encode())
            if action == "save as old":
                os.utime(root / path, (1e9, 1e9))
        with Project(root, cache=False) as empty:
            assert report(warm, buffers) == report(empty, buffers)
    warm.close()


@settings(max_examples=15, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(PATHS, st.sampled_from([*VERSIONS, None, "commit"])), min_size=1, max_size=6))
def test_after_any_edits_that_a_watcher_reports(tmp_path_factory, git, edits):
    def watched(project):
        workspace = project.snapshot(is_watched=True)
        return rank(locate(TRACE, workspace), workspace)

    root = lay_out(tmp_path_factory.mktemp("project"))
    git(root, "init")
    with Project(root) as warm:
        for path, text in [("", "commit"), *edits]:
            if text == "commit":
                git(root, "add", ".")
                git(root, "commit", "--allow-empty", "-m", "Save the work")
            else:
                if text is None or not (root / path).exists():
                    warm.invalidate()
                (root / path).unlink(missing_ok=True) if text is None else (root / path).write_bytes(text.encode())
                warm.touch([path])
            with Project(root, cache=False) as empty:
                assert watched(warm) == report(empty)


def test_a_file_that_is_merely_open_is_no_uncommitted_edit(tmp_path, git):
    root = lay_out(tmp_path)
    for words in (["init"], ["add", "."], ["commit", "-m", "Add the stores"]):
        git(root, *words)
    with Project(root) as project:
        assert report(project, {"stores.py": VERSIONS[0]}) == report(project)
        assert report(project, {"stores.py": VERSIONS[0].replace("None", "None or None")}) != report(project)


def test_jedi_sees_an_edit_to_a_third_file(tmp_path):
    lay_out(tmp_path)
    (tmp_path / "main.py").write_text(
        "from factory import make\ndef main():\n    return STORES[0].fetch().size\nSTORES = [make()]\n"
    )
    with Project(tmp_path) as project:
        for version, method in ((1, "Warm.fetch"), (2, "Cold.fetch")):
            (tmp_path / "factory.py").write_text(VERSIONS[version])
            os.utime(tmp_path / "factory.py", (1e9, 1e9))
            found = report(project).suspects
            assert [s.function for s in found if any(e.kind == "value_origin" for e in s.evidence)] == [method]


def test_a_file_that_changes_while_it_is_indexed(tmp_path):
    lay_out(tmp_path)
    with Project(tmp_path) as project:
        index = project.snapshot().index
        (tmp_path / "stores.py").write_text("")
        index.refresh()
        lay_out(tmp_path)
        assert list(project.snapshot().index.defining("Warm")) == ["stores.py"]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE posting SET entries = zeroblob(length(entries))",
        "UPDATE document SET length = length * 50",
        "UPDATE document SET id = 100 - id",
        "UPDATE value SET data = (SELECT data FROM value AS v WHERE v.rowid != value.rowid), "
        "checksum = (SELECT checksum FROM value AS v WHERE v.rowid != value.rowid)",
    ],
)
def test_a_damaged_entry_is_not_believed(tmp_path, damage):
    with Project(lay_out(tmp_path)) as project:
        before = report(project)
    with sqlite3.connect(cache_file(tmp_path)) as database:
        assert database.execute(damage).rowcount
    database.close()
    with Project(tmp_path) as project:
        assert report(project) == before
