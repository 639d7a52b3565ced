"""What tracewhy keeps and reads has limits, and says so where they matter."""

import os

import pytest

import tracewhy
from tracewhy.semantics.name_groups import NameGroups
from tracewhy.workspace import Project
from tracewhy.workspace.cache import store
from tracewhy.workspace.files.nearness import FileGroup


@pytest.fixture
def use(tmp_path, monkeypatch):
    """Explain in the project of this name, and return its cache file."""
    monkeypatch.setenv("TRACEWHY_CACHE_DIR", str(tmp_path / "cache"))

    def explain(name, days_ago=0):
        root = tmp_path.resolve() / name
        root.mkdir(exist_ok=True)
        (root / "app.py").write_text("def load_total(): pass\n")
        tracewhy.explain("load_total is wrong", root=root)
        file = store.cache_file(root)
        if days_ago:
            os.utime(file, (0, file.stat().st_mtime - days_ago * 86400))
        return file

    return explain


def test_a_cache_that_was_not_used_for_a_month_is_deleted_and_nothing_else(use):
    recent, old = use("recent", days_ago=29), use("old", days_ago=31)
    theirs = old.with_name("notes.sqlite")
    theirs.touch()
    os.utime(theirs, (0, 0))
    use("new")
    assert (old.exists(), recent.exists(), theirs.exists()) == (False, True, True)


def test_the_least_recently_used_caches_go_when_the_folder_is_full(use, monkeypatch):
    first, second, third = use("first", days_ago=3), use("second", days_ago=2), use("third", days_ago=1)
    monkeypatch.setattr(store, "_MAX_BYTES", int(first.stat().st_size * 2.5))
    use("first")
    assert (first.exists(), second.exists(), third.exists()) == (True, False, True)


@pytest.mark.parametrize("printed", ["/srv/big.py", "/srv/app/big.py", "app/big.py"])
def test_a_file_over_the_limit_is_called_too_large(explained, printed):
    padding = "# " + "padding " * 300_000
    trace = f'Traceback (most recent call last):\n  File "{printed}", line 3, in f\nKeyError: 0\n'
    report = explained(f"--- app/big.py\n{padding}\ndef f(x):\n    return x[0]\n--- trace\n{trace}")
    assert "app/big.py is too large to read: the limit is 2 MB" in report.failures[0].errors[0].frames[0].reason


@pytest.mark.parametrize("separator", ["", "\n"], ids=["minified", "one a line"])
def test_the_functions_of_a_minified_line_are_found_by_name_but_are_not_ranked(explained, separator):
    code = separator.join(f"function f{n}(x){{return x.key}};" for n in range(200))
    trace = "TypeError: Cannot read properties of undefined (reading 'key')\n    at f0 (/srv/m.js:1:25)\n"
    report = explained(f"--- m.js\n{code}\n--- trace\n{trace}")
    assert report.failures[0].errors[0].frames[0].definition.name == "f0"
    assert str(report.suspects[0].location) == "m.js:1"
    assert (len(report.suspects) > 2) == bool(separator)


def test_the_search_of_a_script_with_many_functions_is_cut_off_and_counted(explained):
    functions = "".join(f"function step{n}(o) {{ return o.size{n}; }}\n" for n in range(200))
    report = explained(f"--- main.js\n{functions}const box = {{ lid: 1 }};\nbox.base.open();\n--- run\nnode main.js\n")
    assert dict(report.omitted)["definitions searched for a property"] > 100


@pytest.mark.parametrize(("padding", "is_found"), [(10, True), (3000, False)])
def test_the_names_of_a_minified_line_are_not_searched(project, padding, is_found):
    with Project(project(f"--- app.py\nWIDTH = 1; HEIGHT = '{'x' * padding}'\n")) as opened:
        assert bool(NameGroups(opened.snapshot()).at("app.py", 1, "WIDTH")) == is_found


def test_the_nearest_files_are_the_preferred_then_their_neighbours_then_the_shallowest():
    group = FileGroup(["a/b/c/deep.py", "a/b/own.py", "a/b/next.py", "z/far.py", "top.py", "tests/test_it.py"])
    assert group.nearest({"a/b/own.py"}, 4) == ["a/b/own.py", "a/b/next.py", "top.py", "z/far.py"]
    assert group.nearest((), 9)[-1] == "tests/test_it.py"


def test_the_cache_holds_no_secret_and_masks_as_well_the_second_time(use, tmp_path):
    (root := tmp_path.resolve() / "shop").mkdir()
    (root / "settings.py").write_text('PASSWORD = "quince-jam-9921"\ndef load_price(): pass\n')
    reports = [tracewhy.explain("load_price is wrong", root=root) for _ in range(2)]
    assert reports[0].secrets == reports[1].secrets
    assert "quince-jam-9921" in dict(reports[1].secrets)
    assert not any(b"quince-jam-9921" in file.read_bytes() for file in store.cache_file(root).parent.iterdir())
