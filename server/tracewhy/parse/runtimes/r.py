"""R's errors: the rows of `traceback()`, and the `Calls:` line of Rscript."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.parse.drafts import Raised, Trace, call_at, name_by_callers
from tracewhy.parse.lines import Line, claim, indent, text_at

_ROW = re.compile(r"\s*(\d+)[:.] (\(?[\w.:$]+)?.*?(?: at (\S.*)#(\d+))?$")
_PLACE = re.compile(r" at (\S.*)#(\d+)$")
_ERROR = re.compile(r"\s*Error(?: in .*? ?:(?: |$)|: )(.*)")
_CALLS = re.compile(r"\s*Calls: (.+)")
_REACH = 10


def read(lines: list[Line]) -> Iterator[Trace]:
    floor = index = 0
    while index < len(lines):
        start = index
        error = Raised()
        if calls := _CALLS.match(lines[index].text):
            names = re.split(r" -> | \.\.\. ", calls[1])
            error.calls = [call_at(lines[index], None, None, name) for name in reversed(names)]
            index += 1
        else:
            index = max(_read_rows(lines, index, error), index + 1)
        if not error.calls:
            continue
        top = _read_message(lines, start, floor, error)
        if top < start or any(call.file for call in error.calls):
            floor = index
            yield Trace("r", [error], claim(lines[top:index]))


def _read_rows(lines: list[Line], index: int, error: Raised) -> int:
    """Rows count down to 1. Each gives a call and the place where it was made."""
    called: list[str | None] = []
    level = 0
    while index < len(lines):
        text = lines[index].text
        row = _ROW.match(text)
        if row and (row[1] == str(level - 1) if called else row[3] or (row[2] and "(" in text)):
            level = int(row[1][:9])
            error.calls.append(call_at(lines[index], row[3], row[4]))
            called.append((row[2] or "").lstrip("(") or None)
        elif called and text and not row and (indent(text) or _PLACE.search(text)):
            if place := _PLACE.search(text):  # the end of a call that took several lines
                error.calls[-1] = call_at(lines[index], place[1], place[2])
        else:
            break
        index += 1
    if len(called) < 2 and not any(call.file for call in error.calls):
        error.calls.clear()
    name_by_callers(error.calls, called)
    return index


def _read_message(lines: list[Line], first_row: int, floor: int, error: Raised) -> int:
    for index in range(first_row - 1, max(floor, first_row - _REACH) - 1, -1):
        if match := _ERROR.match(lines[index].text):
            error.message = match[1].strip() or text_at(lines, index + 1).strip()
            return index
    return first_row
