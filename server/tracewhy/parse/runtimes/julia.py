"""Julia's stack traces."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import Relation
from tracewhy.parse.drafts import Raised, Trace, call_at
from tracewhy.parse.limits import join_message
from tracewhy.parse.lines import Line, claim, text_at

_ROW = re.compile(r"[\s│┌├]*\[\d+\] (top-level scope|macro expansion|\(.*?\)|[^\s(]+)")
_AFTER_PLACE = r":(\d+)(?: \[inlined\])?(?: \(repeats \d+ times\))?$"
_PLACE = re.compile(rf"[\s│]*@ (?:[A-Z][\w.]* )?(\S.*){_AFTER_PLACE}")
_OLD_PLACE = re.compile(rf".* at (\S.*){_AFTER_PLACE}")
_REPEATS = re.compile(r"\(repeats (\d{1,9}) times\)")
_HEADER = re.compile(r"\b(ERROR|caused by|nested task error): (?:([A-Z][\w.]*(?:Error|Exception|Mismatch))\b:? ?)?(.*)")
_LONGEST_MESSAGE = 40


def read(lines: list[Line]) -> Iterator[Trace]:
    errors: list[Raised] = []
    start = end = index = 0
    while index < len(lines):
        error = Raised()
        following = _read_rows(lines, index, error)
        if not any(call.file for call in error.calls):
            index = max(following, index + 1)
            continue
        top = _read_header(lines, index, end, error)
        if errors and top < index and "ERROR: " not in lines[top].text:
            error.hang_on(errors[-1], Relation.CAUSE)
        else:
            if errors:
                yield Trace("julia", errors, claim(lines[start:end]))
            errors, start = [], top
        errors.append(error)
        index = end = following + text_at(lines, following).lstrip().startswith("in expression starting")
    if errors:
        yield Trace("julia", errors, claim(lines[start:end]))


def _read_rows(lines: list[Line], index: int, error: Raised) -> int:
    while "] " in (text := text_at(lines, index)) and (row := _ROW.match(text)):
        function = None if " " in row[1] else row[1]
        below = _PLACE.match(text_at(lines, index + 1))
        place = below or _OLD_PLACE.match(text)
        line = lines[index + bool(below)]
        call = call_at(line, place[1], place[2], function) if place else call_at(line, None, None, function)
        if repeats := _REPEATS.search(text + line.text):
            call.repeats = max(0, int(repeats[1]) - 1)
            error.omitted += call.repeats
        error.calls.append(call)
        index += 2 if below or text_at(lines, index + 1).lstrip().startswith("@ ") else 1
        index += text_at(lines, index).lstrip().startswith(("--- the ", "⋮"))
    return index


def _read_header(lines: list[Line], first_row: int, floor: int, error: Raised) -> int:
    for index in range(first_row - 1, max(floor, first_row - _LONGEST_MESSAGE) - 1, -1):
        if match := _HEADER.search(lines[index].text):
            rest = [line.text for line in lines[index + 1 : first_row] if "Stacktrace:" not in line.text]
            error.type, error.message = match[2], join_message([match[3], *rest])
            return index
    return first_row
