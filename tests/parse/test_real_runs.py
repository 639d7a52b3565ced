"""Traces that Python and its test runners print here and now."""

import subprocess
import sys
from textwrap import dedent

import pytest
from parse.traces import places

from tracewhy.parse import parse

SHOP = '''
    def price(sku):
        """
        >>> price("fig")
        4
        """
        return {"fig": 3}[sku]

    def quote(sku):
        try:
            return price(sku)
        except KeyError as error:
            raise ValueError(f"no price for {sku}") from error
'''
TESTS = """
    import pytest
    import shop

    def test_price():
        assert 4 == shop.price("fig")

    class TestQuote:
        @pytest.mark.parametrize("sku", ["a - b"])
        def test_unknown(self, sku):
            shop.quote(sku)
"""


@pytest.fixture
def run(tmp_path):
    def run(*arguments, typed="", **files):
        for name, text in {"shop": SHOP, **files}.items():
            (tmp_path / f"{name}.py").write_text(dedent(text).lstrip("\n"))
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, input=typed, capture_output=True, text=True)
        return (done.stdout + done.stderr).replace(f"{tmp_path}/", "")

    return run


def test_a_chain_puts_the_reported_error_first(run):
    (failure,) = parse(run("main.py", main="import shop\nshop.quote('kiwi')")).failures
    reported, cause = failure.errors
    assert (reported.type, reported.message, reported.parent) == ("ValueError", "no price for kiwi", None)
    assert (cause.type, cause.relation, cause.parent) == ("KeyError", "cause", 0)
    frame = cause.frames[0].printed
    assert (frame.file, frame.line, frame.function) == ("shop.py", 6, "price")
    assert frame.source[slice(*frame.marked)] == '{"fig": 3}[sku]'


def test_folded_recursion_is_counted(run):
    text = run("main.py", main="import sys\nsys.setrecursionlimit(50)\ndef down(): down()\ndown()")
    (error,) = parse(text).failures[0].errors
    assert len(error.frames) + error.frames_omitted == 50
    assert error.frames[0].printed.repeats == error.frames_omitted > 0


def test_a_syntax_error_points_into_the_file_that_did_not_compile(run):
    report = parse(run("main.py", main="import broken", broken="x = 1\nif x\n    pass"))
    assert places(report) == [("SyntaxError", [("broken.py", 2), ("main.py", 1)])]


def test_repeats_are_grouped_most_frequent_first(run):
    main = """
        import logging, shop
        for call, sku in [(shop.quote, "a"), (shop.price, "b"), (shop.price, "c")]:
            try:
                call(sku)
            except Exception:
                logging.exception("failed")
    """
    failures = parse(run("main.py", main=main)).failures
    assert [(failure.errors[0].type, failure.occurrences) for failure in failures] == [
        ("KeyError", 2),
        ("ValueError", 1),
    ]


@pytest.mark.parametrize("style", ["auto", "long", "short", "native", "line", "no"])
def test_pytest_names_each_test_in_every_style(run, style, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    wrong, crashed = parse(run("-m", "pytest", f"--tb={style}", "--showlocals", test_shop=TESTS)).failures
    assert wrong.test.name == "test_shop.py::test_price"
    assert crashed.test.name == "test_shop.py::TestQuote::test_unknown[a - b]"
    assert (crashed.errors[0].type, crashed.errors[0].message) == ("ValueError", "no price for a - b")
    if style not in ("line", "no"):  # only the source tells which side is the expectation
        assert (wrong.test.expected, wrong.test.actual) == ("4", "3")
        frame = crashed.errors[1].frames[0].printed
        assert (frame.file, frame.line, frame.function, frame.source) == (
            "shop.py",
            6,
            "price",
            'return {"fig": 3}[sku]',
        )
        assert style == "native" or frame.values == (("sku", "'a - b'"),)


def test_junit_xml_reads_as_the_terminal_output_does(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    shown = parse(run("-m", "pytest", "--junitxml=report.xml", test_shop=TESTS))
    saved = parse((tmp_path / "report.xml").read_text())
    assert places(saved) == places(shown) != []
    assert [(f.test.name, f.test.expected) for f in saved.failures] == [
        (f.test.name, f.test.expected) for f in shown.failures
    ]


def test_unittest_gives_expected_and_actual(run):
    tests = """
        import unittest, shop
        class Prices(unittest.TestCase):
            def test_fig(self):
                self.assertEqual([shop.price("fig")], [4])
    """
    (failure,) = parse(run("-m", "unittest", test_shop=tests)).failures
    assert (failure.test.name, failure.test.expected, failure.test.actual) == (
        "test_shop.Prices.test_fig",
        "[4]",
        "[3]",
    )
    assert "- [3]\n+ [4]" in failure.test.detail


def test_doctest_gives_expected_and_actual(run):
    report = parse(run("-m", "doctest", "shop.py"))
    test = report.failures[0].test
    assert (test.name, test.expected, test.actual) == ("shop.price", "4", "3")
    assert places(report) == [(None, [("shop.py", 3)])]


def test_pdb_gives_its_stack_and_what_was_printed(run):
    commands = ["b shop.py:6", "c", "where", "p len(sku)", "display sku", "q"]
    text = run("-m", "pdb", "main.py", typed="\n".join(commands), main="import shop\nshop.price('kiwi')")
    for command in commands:  # a terminal would have echoed them
        text = text.replace("(Pdb) ", f"(pdb) {command}\n", 1)
    (failure,) = parse(text.replace("(pdb)", "(Pdb)")).failures
    inner, outer = (frame.printed for frame in failure.errors[0].frames[:2])
    assert (inner.function, inner.line, outer.line) == ("price", 6, 2)
    assert dict(inner.values) == {"len(sku)": "4", "sku": "'kiwi'"}
