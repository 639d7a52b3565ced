"""What tracewhy keeps and reads has limits, and says so where they matter."""

import os

import pytest

import tracewhy
from tracewhy.workspace.cache import store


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
