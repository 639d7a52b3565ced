"""Errors that a console library lists with numbered frames and excerpts of the source, as cleo and Collision do.

The innermost frame follows `at`, and the others are numbered outwards from it, whether they stand above it or below.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at
from tracewhy.parse.headings import is_surely_type
from tracewhy.parse.limits import MESSAGE_LINES, join_message
from tracewhy.parse.lines import Line, claim, text_at
from tracewhy.parse.runtimes.php import name_calls

_PLACE = r"((?:[A-Za-z]:)?[^\s:][^:]*):(\d+|None)(?: in (\S+))?$"
_ROW = re.compile(rf"\s*(?:at|(\d{{1,5}})) +{_PLACE}")
_CALL_FIRST = re.compile(r"\s*(\d{1,5}) +(\S+\(.*\))$")  # older Collision puts the place on the next line
_BARE_PLACE = re.compile(rf"\s*{_PLACE}")
_EXCERPT = re.compile(r"\s*([→➜>])? *\d+ ?[│▕|](.*)")
_SKIPPED = re.compile(r"\s*(?:\+(\d{1,9}) vendor frames|\.\.\. +Previous (?:(\d{1,4}) )?frames? repeated (\d{1,5}))")
_TITLE = re.compile(r"\s*(?:Stack|Exception) trace:$")
_TYPE = re.compile(r"(?:^\s*+|\s\s)((?:\w++[.\\])*+[A-Z]\w*+)(?:\s+: (.*))?$")
_CHAINED = re.compile(r"\s*The (?:following error occurred when trying to handle|previous error was caused by)")


@dataclass(slots=True)
class _Row:
    depth: int  # 0 for the innermost frame
    call: Call
    start: int
    end: int
    called: str | None = None
    skipped: int = 0


def read(lines: list[Line]) -> Iterator[Trace]:
    trace: Trace | None = None
    floor = 0
    for rows in _stacks(lines):
        is_php = any((row.call.file or "").endswith(".php") for row in rows)
        if not is_php and not any(row.call.function and (row.call.file or "").endswith(".py") for row in rows):
            continue
        ordered = sorted(rows, key=lambda row: row.depth)
        error = Raised(calls=[row.call for row in ordered], omitted=sum(row.skipped for row in rows))
        start = rows[0].start
        if ordered[0].depth == 0:
            above = rows.index(ordered[0])
            start = min(start, _read_heading(lines, ordered[0].start, rows[above - 1].end if above else floor, error))
        if len(rows) == 1 and not (error.calls[0].source or error.type):
            floor = rows[-1].end
            continue
        if is_php:
            # After a gap in the numbers, the next row names what a hidden frame called.
            depths = {row.depth for row in rows}
            name_calls(error.calls, [row.called if row.depth - 1 in depths else None for row in ordered])
        start -= next((n for n in (1, 2) if start - n >= floor and _TITLE.match(lines[start - n].text)), 0)
        if trace and start - floor < 8 and any(_CHAINED.match(line.text) for line in lines[floor:start]):
            trace.errors[-1].hang_on(error, Relation.CONTEXT)
            trace.errors.append(error)
            trace.span = (trace.span[0], claim(lines[floor : rows[-1].end])[1])
        else:
            if trace:
                yield trace
            trace = Trace("php" if is_php else "python", [error], claim(lines[start : rows[-1].end]))
        floor = rows[-1].end
    if trace:
        yield trace


def _stacks(lines: list[Line]) -> Iterator[list[_Row]]:
    rows: list[_Row] = []
    index = 0
    while index < len(lines):
        if not (row := _read_row(lines, index)):
            index += 1
            continue
        if rows and not _continues(rows, row):
            yield rows
            rows = []
        rows.append(row)
        index = row.end
    if rows:
        yield rows


def _continues(rows: list[_Row], row: _Row) -> bool:
    """The numbers either count down to `at`, with the error's message before it, or count up from there."""
    last, gap = rows[-1], row.start - rows[-1].end
    if len(rows) > 1 and rows[0].depth > rows[1].depth:
        return row.depth < last.depth and gap <= (4 if row.depth else MESSAGE_LINES)
    if row.depth == 0:
        return len(rows) == 1 and last.depth > 0 and gap <= MESSAGE_LINES
    # Python's frames, which name their function, never count up.
    return gap <= 4 and (row.depth < last.depth if row.call.function else row.depth > last.depth)


def _read_row(lines: list[Line], start: int) -> _Row | None:
    text = lines[start].text
    if (match := _ROW.match(text)) and (match[4] or not match[2][0].isdigit()):
        file = None if match[2] == "[internal]" else match[2]
        row = _Row(int(match[1] or 0), call_at(lines[start], file, match[3], match[4]), start, start + 1)
    elif (match := _CALL_FIRST.match(text)) and (place := _BARE_PLACE.match(text_at(lines, start + 1))):
        call = call_at(lines[start + 1], place[1], place[2])
        row = _Row(int(match[1]), call, start, start + 2, match[2].partition("(")[0])
    else:
        return None
    index = row.end
    while index < min(len(lines), row.end + 2):
        text = lines[index].text
        if excerpt := _EXCERPT.match(text):
            row.call.source = excerpt[2].strip() if excerpt[1] else row.call.source
        elif skipped := _SKIPPED.match(text):
            row.skipped += int(skipped[1] or int(skipped[2] or 1) * int(skipped[3]))
        elif text and index == start + 1 and row.depth and not _ROW.match(text):
            if row.call.function:
                row.call.source = text.strip()
            else:
                row.called = text.strip().partition("(")[0]
        elif text:
            break
        index += 1
        row.end = index if text else row.end
    return row


def _read_heading(lines: list[Line], innermost: int, floor: int, error: Raised) -> int:
    """The type stands alone on a line, and the message between it and the innermost frame. Returns its index."""
    above = range(innermost - 1, max(floor, innermost - MESSAGE_LINES) - 1, -1)
    names = [(index, match) for index in above if (match := _TYPE.search(lines[index].text))]
    sure = (found for found in names if is_surely_type(found[1][1]))
    likely = (found for found in names if innermost - found[0] in range(3, 10) and not text_at(lines, found[0] + 1))
    index, match = next(sure, None) or next(likely, None) or (innermost, None)
    if match:
        said = [match[2] or "", *(line.text.strip() for line in lines[index + 1 : innermost])]
        error.type, error.message = match[1], join_message(said)
    elif (failed := next((row for row in above if lines[row].text.lstrip().startswith("FAILED ")), -1)) >= 0:
        # A failed assertion has only its test's title and a message.
        index, error.message = failed, join_message([line.text.strip() for line in lines[failed + 1 : innermost]])
    return index
