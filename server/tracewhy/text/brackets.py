"""Split printed values and code, whose brackets and quotes may hold the separator."""

from __future__ import annotations

import re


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
