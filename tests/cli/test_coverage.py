import os
import subprocess

import pytest
from cli_support import PYTHON, environment, json_report

from tracewhy.capture.recording import read_recording
from tracewhy.capture.startup import with_hook
from tracewhy.model import TracewhyError
from tracewhy.recording.coverage import Counts, load
from tracewhy.workspace import Project

SHOP = """
--- shop/__init__.py
--- shop/prices.py
def price(amount, member):
    if member:
        return amount + 1
    return amount
def refund(amount):
    fee = 1
    return fee - amount
--- test_prices.py
import pytest
from shop.prices import price
def test_member():
    assert price(10, True) == 9
@pytest.mark.parametrize("amount", [1, 2])
def test_guest(amount):
    assert price(amount, False) == amount
def test_skipped():
    pytest.skip(str(price(1, True)))
"""
PRICES = "shop/prices.py"
PYTEST = [PYTHON, "-B", "-m", "pytest", "-p", "no:cacheprovider"]


@pytest.fixture
def shop(project):
    return project(SHOP)


def loaded(root, path=None):
    with Project(root) as project:
        return load(project.snapshot(), path)


def record(root, folder, *flags):
    folder.mkdir()
    variables = with_hook(environment(), coverage_folder=str(folder), coverage_root=str(root))
    subprocess.run([*PYTEST, *flags], cwd=root, env=variables, capture_output=True)
    return read_recording(folder, with_lines=True).lines


@pytest.mark.parametrize("flags", [[], ["-p", "xdist.plugin", "-n", "1"]], ids=["one process", "xdist"])
def test_a_recording_tells_failing_from_passing_tests(shop, tmp_path, flags):
    spectrum = loaded(shop, record(shop, tmp_path / "run", *flags)).spectrum(["test_prices.py::test_member"])
    assert spectrum.total == Counts(failing=1, passing=2)
    assert spectrum.lines(PRICES) == {2: Counts(1, 2), 3: Counts(1, 0)}
    assert (spectrum.between(PRICES, 1, 4), spectrum.between(PRICES, 5, 7)) == (Counts(1, 2), Counts(0, 0))
    assert [round(spectrum.ochiai(counts), 2) for counts in (Counts(1, 0), Counts(1, 2), Counts(0, 2))] == [1, 0.58, 0]


def test_a_recording_holds_until_a_file_changes(shop, tmp_path):
    recording = record(shop, tmp_path / "run")
    coverage = loaded(shop, recording)
    assert (coverage.covered_share(PRICES, 1, 4), coverage.covered_share(PRICES, 5, 7)) == (1, 0)
    assert coverage.ran_outside_tests(PRICES, 1, 1)
    assert coverage.spectrum(["test_guest"]) is None
    (shop / PRICES).write_text("# moved\n" + (shop / PRICES).read_text())
    coverage = loaded(shop, recording)
    assert (PRICES in coverage, "test_prices.py" in coverage) == (False, True)
    assert coverage.notices == ("the recording is out of date, and was not used, for shop/prices.py.",)


@pytest.mark.parametrize("branch", [False, True], ids=["lines", "arcs"])
def test_what_coverage_py_writes(shop, tmp_path, branch):
    (shop / ".coveragerc").write_text(f"[run]\nbranch = {branch}\ndynamic_context = test_function\nsource = shop\n")
    coverage_py = [PYTHON, "-m", "coverage"]
    subprocess.run([*coverage_py, "run", "-m", "pytest", "-k", "not skipped"], cwd=shop, env=environment())
    for kind in ("xml", "lcov"):
        subprocess.run([*coverage_py, kind], cwd=shop, check=True)
    moved = shop.rename(tmp_path / "moved")
    before = sorted(moved.rglob("*"))
    assert loaded(moved).spectrum(["test_prices.py::test_member"]).lines(PRICES) == {2: Counts(1, 1), 3: Counts(1, 0)}
    for name in (".coverage", "coverage.xml", "coverage.lcov"):
        coverage = loaded(moved, moved / name)
        assert (coverage.covered_share(PRICES, 2, 4), coverage.covered_share(PRICES, 6, 7)) == (1, 0), name
    assert sorted(moved.rglob("*")) == before
    os.utime(moved / "coverage.xml", (0, 0))
    assert PRICES not in loaded(moved, moved / "coverage.xml")


def test_paths_of_another_machine_map_but_those_of_dependencies_do_not(project):
    root = project("""
        --- src/shop/cart.py
        pass
        --- src/shop/api.py
        pass
        --- api.py
        pass
        --- lcov.info
        SF:C:\\ci\\src\\shop\\cart.py
        DA:1,1
        end_of_record
        SF:C:\\ci\\env\\site-packages\\requests\\api.py
        DA:1,1
        end_of_record
    """)
    coverage = loaded(root)
    assert [file for file in ("src/shop/cart.py", "src/shop/api.py", "api.py") if file in coverage] == [
        "src/shop/cart.py"
    ]


@pytest.mark.parametrize("content", [b"SQLite format 3\0 cut short", b"<coverage><class", b"SF:a\nDA:x", b""])
def test_damaged_data_is_an_error_only_when_it_was_named(shop, content):
    assert loaded(shop) is None
    (shop / ".coverage").write_bytes(content)
    assert loaded(shop).notices[0].startswith(".coverage was not used: it is")
    with pytest.raises(TracewhyError, match="cannot read the coverage data"):
        loaded(shop, shop / ".coverage")


def test_run_uses_its_recording_and_writes_nothing_in_the_project(shop):
    before = sorted(shop.rglob("*"))
    best = json_report("run", "--coverage", "--", *PYTEST, cwd=shop)["suspects"][0]
    assert (best["file"], best["line"]) == (PRICES, 3)
    assert any("passing test" in evidence["text"] for evidence in best["evidence"])
    assert sorted(shop.rglob("*")) == before


def test_run_says_when_nothing_was_recorded(shop):
    report = json_report("run", "--coverage", "--", PYTHON, "-c", "1 / 0", cwd=shop)
    assert any("No coverage was recorded" in notice for notice in report["notices"])
