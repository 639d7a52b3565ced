"""Lua's and LuaJIT's stack tracebacks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.parse.drafts import Raised, Trace, call_at
from tracewhy.parse.lines import Line, claim, text_at

_FRAME = re.compile(
    r"\s*(?:\[C\]|\[builtin#\d+\]|(\S.*?):(\d+)): (?:in (?:\w+ '(.+)'|main chunk|function <.*>|\?|\w+ \S+)|at 0x\w+)$"
)
_ELIDED = re.compile(
    r"\s*(?:\(\.\.\.tail calls\.\.\.\)|\(tail call\): \?|\.\.\.(?:\s+\(skipping (\d{1,9}) levels\))?)$"
)
_MESSAGE = re.compile(r"\s*(?:\S*lua[\w.]*: )?(?:\S.*?:\d+: )?(.*)")


def read(lines: list[Line]) -> Iterator[Trace]:
    index = 0
    while index < len(lines):
        start = index
        has_heading = lines[index].text.endswith("stack traceback:")
        index += has_heading
        error = Raised()
        while index < len(lines):
            text = lines[index].text
            if (has_heading or error.calls or ".lua:" in text) and (frame := _FRAME.match(text)):
                error.calls.append(call_at(lines[index], frame[1], frame[2], frame[3]))
            elif error.calls and (elided := _ELIDED.match(text)):
                error.omitted += int(elided[1] or 0)
            else:
                break
            index += 1
        if error.calls:
            if has_heading and (said := _MESSAGE.match(text_at(lines, start - 1))) and said[1]:
                error.message, start = said[1], start - 1
            yield Trace("lua", [error], claim(lines[start:index]))
        index = max(index, start + 1)
