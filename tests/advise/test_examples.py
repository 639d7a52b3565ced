"""The worked cases: the right answer first, a fix that makes the run pass, and a test starter that runs."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tracewhy

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def example(tmp_path, monkeypatch):
    """A copy of an example, the report on what its command prints, and a way to run Python in it."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def load(folder, command):
        root = shutil.copytree(EXAMPLES / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))

        def python(arguments):
            return subprocess.run([sys.executable, "-B", *arguments.split()], cwd=root, capture_output=True, text=True)

        failed = python(command)
        assert failed.returncode != 0
        told = root / "report.txt"
        return (
            root,
            tracewhy.explain(told.read_text() if told.exists() else failed.stdout + failed.stderr, root),
            python,
        )

    return load


def apply(root, fix):
    subprocess.run(["git", "apply"], input=fix.diff.encode(), cwd=root, check=True)


@pytest.mark.parametrize(
    ("folder", "command", "place", "added"),
    [
        ("near-miss-key", "checkout.py", "shop/orders.py:9", '"price": float(cost)'),
        ("wrong-operator", "-m pytest", "store/pricing.py:10", "price - discount"),
        ("median", "report.py /search", "latency/stats.py:8", "len(ordered) // 2"),
        ("lost-total", "demo.py", "cafe/order.py:28", "total += item_total"),
        ("racy-counter", "load.py", "hits/counter.py:11", "with self._lock:"),
    ],
)
def test_the_offered_fix_makes_the_run_pass(example, folder, command, place, added):
    root, report, python = example(folder, command)
    first = report.suspects[0]
    assert str(first.location) == place
    assert any(line.startswith("+") and added in line for line in first.fix.diff.splitlines())
    assert [suspect for suspect in report.suspects if suspect.fix and suspect.fix.edits] == [first]
    apply(root, first.fix)
    assert python(command).returncode == 0


def test_the_builder_and_the_subscript_lead_and_the_starter_fails_until_the_fix(example):
    root, report, python = example("near-miss-key", "checkout.py")
    assert [suspect.function for suspect in report.suspects[:2]] == ["load_items", "calculate_total"]
    assert all("`Price`" in suspect.evidence[0].text for suspect in report.suspects[:2])
    (root / "test_starter.py").write_text(report.advice.test_starter)
    assert "KeyError: 'price'" in python("-m pytest test_starter.py").stdout
    apply(root, report.suspects[0].fix)
    assert "1 passed" in python("-m pytest test_starter.py").stdout


def test_the_birth_of_the_none_is_shown_with_each_hop_and_no_guard_is_offered(example):
    _, report, _ = example("none-from-config", "main.py")
    birth = next(suspect for suspect in report.suspects[:3] if str(suspect.location) == "service/settings.py:14")
    hops = ["service/banner.py:10", "service/banner.py:5", "main.py:12", "main.py:11", "service/settings.py:14"]
    assert [str(step.location) for step in birth.evidence[0].path] == hops
    assert not any(suspect.fix and suspect.fix.edits for suspect in report.suspects)
    assert any('`config` has a value under `"region"`' in guess.check for guess in report.advice.hypotheses)
    assert [(str(stop.location), stop.watch) for stop in report.advice.breakpoints][-1] == ("main.py:12", ("region",))


def test_the_empty_input_and_its_caller(example):
    _, report, _ = example("median", "report.py /export")
    assert {str(suspect.location) for suspect in report.suspects[:3]} >= {"latency/stats.py:10", "report.py:11"}
    assert "`values` is empty, and `summarize` passes `timings`" in report.advice.hypotheses[0].claim


def test_a_starter_with_blanks_is_skipped_and_then_catches_the_bug(example):
    root, report, python = example("median", "report.py /search")
    blanks = {"values=...": "values=[3, 1, 2]", "== ...": "== 2"}
    starter = report.advice.test_starter
    (root / "test_starter.py").write_text(starter)
    assert "1 skipped" in python("-m pytest test_starter.py").stdout
    for blank, filled in blanks.items():
        starter = starter.replace(blank, filled)
    lines = [line for line in starter.splitlines() if "mark.skip" not in line]
    (root / "test_starter.py").write_text("\n".join(lines))
    assert "1 failed" in python("-m pytest test_starter.py").stdout
    apply(root, report.suspects[0].fix)
    assert "1 passed" in python("-m pytest test_starter.py").stdout
