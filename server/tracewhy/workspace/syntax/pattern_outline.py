"""The definitions of a file for whose language we carry no grammar, found by pattern and ended by indentation."""

from __future__ import annotations

import re

from tracewhy.workspace.languages import Language
from tracewhy.workspace.source import Source
from tracewhy.workspace.syntax.outline import DefinitionRow, OutlineData

_BY_KEYWORD = re.compile(r"\s*(?:\w+ +){0,4}(?:def|fun|function|sub) +(?:self\.)?([\w.:?!]+)")
_BY_SIGNATURE = re.compile(r"\s*(?!return|else|new|throw)(?:[\w:<>\[\],*&?]+ +){1,6}[*&]*([\w:~]+) *\([^;]*$")
_PATTERNS = {
    "c": _BY_SIGNATURE,
    "csharp": _BY_SIGNATURE,
    "r": re.compile(r"\s*([\w.]+) *(?:<-|=) *function\b"),
    "haskell": re.compile(r"([a-z_][\w']*) +::"),
}


def pattern_outline(source: Source, language: Language) -> OutlineData:
    pattern = _PATTERNS.get(language.name, _BY_KEYWORD)
    definitions: list[DefinitionRow] = []
    for number, line in enumerate(source.lines, 1):
        if len(line) < 300 and (found := pattern.match(line)):
            definitions.append((found[1], "function", number, number, _end(source, number), ()))
    return definitions, []


def _end(source: Source, start: int) -> int:
    def indent(line: str) -> int:
        return len(line) - len(line.lstrip())

    depth, last = indent(source.line(start)), start
    for number in range(start + 1, len(source.lines) + 1):
        line = source.line(number)
        if not line.strip():
            continue
        if indent(line) <= depth and not line.strip().startswith(("{", ")")):
            return number if re.match(r"\s*(?:\}|end\b)", line) and indent(line) == depth else last
        last = number
    return last
