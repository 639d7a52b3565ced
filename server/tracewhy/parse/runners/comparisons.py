"""Finds the expected and the actual value in what an assertion said."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tracewhy.model import FailedTest
from tracewhy.parse.drafts import Trace
from tracewhy.parse.limits import join_message
from tracewhy.text.brackets import split_outside_brackets

_LITERAL = re.compile(
    r"""-?\d[\d._e]*|[bru]?(["']).*\1|None|True|False|[\[({][^A-Za-z]*[\])}]|\[["'].*["']\]|\{["'].*\}"""
)
_UNITTEST = re.compile(r"(?:\w+ differ: )?(.+?) (?:!=|is not) (.+?)(?: : .*| within \S+ (?:places|delta).*)?$")
_JUNIT = re.compile(r"expected:? ?[<\[](.*?)[>\]] but (?:was|found):? ?[<\[](.*)[>\]]", re.IGNORECASE)
_DIFF = re.compile(r"^( *)(?:- Expected.*\n *\+ Received.*|\+ actual - expected)\n *\n((?:.+\n?)+)", re.MULTILINE)
_CHAI = re.compile(r"expected (.{1,300}?) to (?:be|(?:deeply |strictly |deep )?equal) (.+?)(?: //.*)?$", re.MULTILINE)
_LABELLED = (
    re.compile(r"^\s*(?:Expected(?: \w+)?|DESIRED|expected): +(.+?),?$", re.MULTILINE),
    re.compile(r"^\s*(?:Received(?: \w+)?|Obtained|ACTUAL|[Aa]ctual|but was): +(.+?),?$", re.MULTILINE),
)

Values = tuple[str | None, str | None]  # expected, actual


def failed_test(runner: str, name: str, trace: Trace, more: Sequence[str] = ()) -> FailedTest:
    """`more` is what the runner printed about the assertion after its message."""
    error = trace.reported
    if not re.search("Assertion|Comparison", error.type or "Assertion"):
        return FailedTest(runner, name)
    expected, actual = compared(error.message, error.calls[0].source if error.calls else None)
    return FailedTest(runner, name, expected, actual, join_message([*error.message.split("\n"), *more]))


def compared(message: str, source: str | None = None) -> Values:
    """`source` is the asserting line; it tells which side was written down as the expectation."""
    first = message.partition("\n")[0]
    if statement := re.search(r"^assert (.+)", message, re.MULTILINE):
        for operator in (" == ", " is "):
            sides = split_outside_brackets(statement[1], operator)
            if len(sides) == 2 and not sides[1].startswith("not "):
                written = split_outside_brackets((source or "").removeprefix("assert "), operator)
                return _oriented(sides[0], sides[1], written)
    elif junit := _JUNIT.search(first):
        return junit[1], junit[2]
    elif unittest := _UNITTEST.match(first):
        arguments = (source or "").partition("(")[2].removesuffix(")")
        return _oriented(unittest[1], unittest[2], split_outside_brackets(arguments, ","))
    expected, actual = (pattern.search(message) for pattern in _LABELLED)
    return (expected[1], actual[1]) if expected and actual and expected[1] != actual[1] else _from_diff(message)


def _from_diff(message: str) -> Values:
    """The diff of Jest, Vitest and Node, in which unmarked lines belong to both sides; else the words of chai."""
    if diff := _DIFF.search(message):
        rows = [row[len(diff[1]) :] for row in diff[2].splitlines()]
        expected, actual = (" ".join(row[1:].strip() for row in rows if row[:1] in (sign, " ")) for sign in "-+")
        return expected, actual
    chai = _CHAI.search(message)
    return (chai[2], chai[1]) if chai else (None, None)


def _oriented(left: str, right: str, written: list[str]) -> Values:
    if len(written) >= 2 and _is_expectation(written[0]) and not _is_expectation(written[1]):
        return left, right
    return right, left


def _is_expectation(code: str) -> bool:
    code = code.strip()
    return bool(_LITERAL.fullmatch(code)) or code.lower().startswith(("expect", "want"))
