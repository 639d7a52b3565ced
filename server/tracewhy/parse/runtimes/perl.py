"""Perl's `die`, and the backtraces of Carp."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.parse.drafts import Raised, Trace, call_at, name_by_callers
from tracewhy.parse.lines import Line, claim, text_at

_DIED = re.compile(r"(.*)(?:^| )at (\S.*?) line (\d+)(?:, <\S*> (?:line|chunk) \d+)?(\.|, near .*)?$")
_CALLED = re.compile(r"\s*(eval \{\.\.\.\}|eval '.*'|require \S+|[\w:]+)(?:\(.*\))? called at (\S.*?) line (\d+)\.?$")
_SCRIPT = re.compile(r"\.(?:pl|pm|t|cgi|psgi)$|^-e$|^\(eval \d+\)$")
_CONSEQUENCE = ("BEGIN failed", "Compilation failed")


def read(lines: list[Line]) -> Iterator[Trace]:
    index = 0
    while index < len(lines):
        start = index
        text = lines[index].text
        error = Raised()
        called: list[str | None] = []
        if " line " in text and not _CALLED.match(text):
            index += 1
            died = _DIED.match(text)
            if not died or not ((died[4] and _SCRIPT.search(died[2])) or _CALLED.match(text_at(lines, index))):
                continue
            error.message = died[1].strip() or text_at(lines, start - 1).strip()
            error.calls.append(call_at(lines[start], died[2], died[3]))
            called.append(None)
        while " line " in (text := text_at(lines, index)):
            if row := _CALLED.match(text):
                called.append(row[1] if " " not in row[1] else None)
            elif error.calls and text.lstrip().startswith(_CONSEQUENCE) and (row := _DIED.match(text)):
                called.append(None)
            else:
                break
            error.calls.append(call_at(lines[index], row[2], row[3]))
            index += 1
        if error.calls:
            name_by_callers(error.calls, called)
            yield Trace("perl", [error], claim(lines[start:index]))
        index = max(index, start + 1)
