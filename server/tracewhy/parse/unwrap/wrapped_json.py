"""Line breaks that a terminal or a mail program put into JSON, whose strings cannot hold any of their own."""

from __future__ import annotations

import re
from itertools import pairwise

from tracewhy.parse.lines import Line

_OPENING = re.compile(r'\{\s?"[^"]*"\s?:|^\s*"[^"]*": ?["\[]|^\s+"  File ')
_TOKEN = re.compile(r'\\.?|["{}\[\]]')
_WIDTHS = range(40, 400)


def rejoin_json(lines: list[Line], text: str) -> list[Line] | None:
    if '":' not in text or all(line.text[-1:] in "}" and line.text[:1] in "{" for line in lines):
        return None
    rejoined: list[Line] = []
    done = reached = 0
    for index, line in enumerate(lines):
        if index < reached or len(line.text) >= _WIDTHS.stop or '"' not in line.text:
            continue
        is_closed = line.text.endswith("}") and line.text.count("{") == line.text.count("}")
        if is_closed or not (opening := _OPENING.search(line.text)):
            continue
        reached = _end_of_value(lines, index, opening.start())
        if reached - index > 1 and (whole := _unwrapped([each.text for each in lines[index:reached]])):
            rejoined += [*lines[done:index], Line(line.number, whole)]
            done = reached
    return rejoined + lines[done:] if done else None


def _end_of_value(lines: list[Line], first: int, column: int) -> int:
    """The index after the line on which a record closes, or a string of a pretty-printed one."""
    counts_brackets = lines[first].text[column] == "{"
    depth, in_string, is_escaped = 0, False, False
    for index in range(first, len(lines)):
        text = lines[index].text
        if not text or (index > first and text.startswith(lines[first].text[:6]) and text[0] == "{" and depth == 1):
            return index
        tokens = _TOKEN.findall(text, column if index == first else is_escaped)
        is_escaped = tokens[-1:] == ["\\"]
        for token in tokens:
            if token == '"':
                in_string = not in_string
            elif counts_brackets and not in_string:
                depth += (token in "{[") - (token in "}]")
        if not in_string and depth <= 0:
            return index + 1
    return len(lines)


def _unwrapped(parts: list[str]) -> str | None:
    """The parts as one line, if each break lies where a wrap to one width would have put it."""
    # A word longer than the width stands alone on its line.
    width = max((len(part) for part in parts if " " in part.strip()), default=len(parts[0]))
    full = sum(len(part) == width for part in parts[:-1])
    if width in _WIDTHS and full >= 0.7 * (len(parts) - 1) and (full > 1 or width % 4 == 0):
        is_hard = all(width - 8 <= len(part) <= width for part in parts[:-1])
        return "".join(part.ljust(width) for part in parts).rstrip() if is_hard else None
    fit = (len(part) + 9 + len(following.split(" ")[0]) > width for part, following in pairwise(parts))
    is_data = any(sign in part for part in parts for sign in ("\\n", '"frames"', '.py",'))
    return " ".join(part.removesuffix(" ") for part in parts) if is_data and all(fit) else None
