"""The definitions of a file for whose language we carry no grammar, found by pattern and ended by indentation."""

from __future__ import annotations

import re

from tracewhy.syntax.languages import Language
from tracewhy.syntax.outline import DefinitionRow, OutlineData
from tracewhy.syntax.source import Source

_MODIFIERS = r"\s*(?:@?\w+(?:\([^()]*\)|\[\w+\])? +){0,6}"
_CLASS = _MODIFIERS + r"(?:class|interface|object|trait|struct|record|enum) +(?!class\b)(\w+)(?!.*;$)(?! +\**\w+ *\()"
_SIGNATURE = (
    r"\s*(?!(?:return|else|new|throw|await|using|case|yield)\b)(?:[\w:<>\[\],*&?.]+ +){1,8}[*&]*"
    r"(?!(?:if|for|foreach|while|switch|catch|lock|using)\b)([\w:~]+)(?:<[\w, ]+>)? *\((?:[^;]*|.*\) *(?:=>|\{).*)$"
)
# For each language, how a function and how a class begins; the first group that matched is the name.
_PATTERNS = {
    "c": (_SIGNATURE + r"|([\w:~]+) *\([^;]*$", _CLASS),
    "csharp": (_SIGNATURE, _CLASS),
    "cython": (r"\s*(?:async +)?c?p?def +(?:[\w.*\[\], ]+? )??\**(\w+) *\(", r"\s*(?:cdef +)?class +(\w+)"),
    "haskell": (r"(?!(?:import|module|data|type|newtype|class|instance|deriving)\b)([a-z_][\w']*)\b", None),
    "julia": (
        r"\s*(?:@\w+ +)*(?:function|macro) +([\w.!]+)|([\w.!]+)\(.*\)(?: where .*?)? *=(?!=)",
        r"\s*(?:mutable +)?struct +(\w+)",
    ),
    "kotlin": (_MODIFIERS + r"fun +(?:<[^()]*?> *)?(?:[\w.<>?, *]+\.)?(\w+|`[^`]+`) *\(", _CLASS),
    "lua": (r"\s*(?:local +)?(?:function +([\w.:]+)|([\w.]+) *= *function\b)", None),
    "perl": (r"\s*sub +([\w:]+)(?! *;)\b", None),
    "php": (_MODIFIERS + r"function +&?(\w+)", _CLASS),
    "r": (r"\s*([\w.]+) *(?:<<?-|=) *(?:function\b|\\\()", None),
    "ruby": (_MODIFIERS + r"def +(?:self\.)?([\w.]+[?!=]?)", r"\s*(?:class|module) +([A-Z][\w:]*)"),
    "scala": (_MODIFIERS + r"def +(\w+)", _CLASS),
}
_CONTINUES = re.compile(r"\s*(?:[{)#]|//|--|(?:rescue|ensure|else|where)\b|\w+:$)")
_CLOSES = re.compile(r"\s*(?:\}|end\b)")
_LONGEST_LINE = 300


def pattern_outline(source: Source, language: Language) -> OutlineData:
    function, class_ = _PATTERNS[language.name]
    patterns = [(kind, re.compile(pattern)) for kind, pattern in (("class", class_), ("function", function)) if pattern]
    definitions: list[DefinitionRow] = []
    enclosing: list[DefinitionRow] = []
    for number, line in enumerate(source.lines, 1):
        matches = ((kind, pattern.match(line)) for kind, pattern in patterns if len(line) < _LONGEST_LINE)
        kind, found = next((pair for pair in matches if pair[1]), ("", None))
        if found is None:
            continue
        while enclosing and enclosing[-1][4] < number:
            enclosing.pop()
        outer_name, outer_kind = enclosing[-1][:2] if enclosing else ("", "")
        if language.name == "c" and outer_kind in ("function", "method"):
            continue  # C has no nested functions, so this is a call or a declaration
        name = re.sub(":+", ".", next(filter(None, found.groups())).strip("`"))
        if kind == "function" and (outer_kind == "class" or "." in name) and language.name != "r":
            kind = "method"
        name = f"{outer_name}.{name}" if outer_name else name
        line_of_name = number
        if language.name == "haskell" and definitions and definitions[-1][0] == name:
            line_of_name = definitions.pop()[2]  # a signature and each equation begin with the name
        definitions.append((name, kind, line_of_name, line_of_name, _end(source, number), ()))
        enclosing.append(definitions[-1])
    return definitions, [], []


def _end(source: Source, start: int) -> int:
    first = source.line(start)
    if first.count("{") == first.count("}") > 0 and first.rstrip().endswith("}"):
        return start
    depth, last = _indent(first), start
    for number in range(start + 1, len(source.lines) + 1):
        line = source.line(number)
        if line.strip() and _indent(line) > depth:
            last = number
        elif line.strip() and not _CONTINUES.match(line):
            return number if _CLOSES.match(line) and _indent(line) == depth else last
    return last


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
