"""GHC's call stacks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.parse.drafts import Raised, Trace, call_at, name_by_callers
from tracewhy.parse.lines import Line, claim, text_at

_ROW = re.compile(r"\s*(\S+), called at (\S.*?):(\d+):(\d+)(?: in(?: \S+?:(\S+))?)?$")
_HEADING = re.compile(r"\s*(?:CallStack \(from|HasCallStack backtrace)")
_PROGRAM = re.compile(r"^\s*(?:\*\*\* Exception|[\w.<>-]+): ")


def read(lines: list[Line]) -> Iterator[Trace]:
    index = 0
    while index < len(lines):
        start = index
        error = Raised()
        called: list[str | None] = []
        while "called at" in (text := text_at(lines, index)) and (row := _ROW.match(text)):
            error.calls.append(call_at(lines[index], row[2], row[3], None, row[4]))
            error.calls[-1].module = row[5]
            called.append(row[1])
            index += 1
        if not error.calls:
            index += 1
            continue
        name_by_callers(error.calls, called)
        if _HEADING.match(text_at(lines, start - 1)):
            start -= 1
            said = next((above for above in range(start - 1, max(-1, start - 4), -1) if lines[above].text), None)
            if said is not None:
                error.message, start = _PROGRAM.sub("", lines[said].text), said
        yield Trace("haskell", [error], claim(lines[start:index]))
