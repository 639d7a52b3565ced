"""Finds the expected and the actual value in what an assertion said."""

from __future__ import annotations

import re

_LITERAL = re.compile(
    r"""-?\d[\d._e]*|[bru]?(["']).*\1|None|True|False|[\[({][^A-Za-z]*[\])}]|\[["'].*["']\]|\{["'].*\}"""
)
_UNITTEST = re.compile(r"(?:\w+ differ: )?(.+?) (?:!=|is not) (.+?)(?: : .*| within \S+ (?:places|delta).*)?$")
_JUNIT = re.compile(r"expected:? ?[<\[](.*?)[>\]] but (?:was|found):? ?[<\[](.*)[>\]]", re.IGNORECASE)
_LABELLED = (
    re.compile(r"^\s*(?:Expected(?: \w+)?|DESIRED|expected): +(.+?),?$", re.MULTILINE),
    re.compile(r"^\s*(?:Received(?: \w+)?|Obtained|ACTUAL|[Aa]ctual|but was): +(.+?),?$", re.MULTILINE),
)

Values = tuple[str | None, str | None]  # expected, actual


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
    return (expected[1], actual[1]) if expected and actual else (None, None)


def _oriented(left: str, right: str, written: list[str]) -> Values:
    if len(written) >= 2 and _is_expectation(written[0]) and not _is_expectation(written[1]):
        return left, right
    return right, left


def _is_expectation(code: str) -> bool:
    code = code.strip()
    return bool(_LITERAL.fullmatch(code)) or code.lower().startswith(("expect", "want"))


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts = []
    depth = start = 0
    for token in re.finditer(rf"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[\[\](){{}}]|{re.escape(separator)}""", text):
        if token[0] == separator and depth <= 0:
            parts.append(text[start : token.start()])
            start = token.end()
        elif len(token[0]) == 1:
            depth += (token[0] in "[({") - (token[0] in "])}")
    if not parts and text.count(separator) == 1:
        return text.split(separator)  # an abbreviated value may have lost a bracket or a quote
    return [*parts, text[start:]]
