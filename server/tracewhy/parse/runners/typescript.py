"""The TypeScript compiler's errors, plain or pretty. Each is a failure with one frame."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.parse.drafts import Raised, Trace, call_at
from tracewhy.parse.lines import Line, claim, indent

_ERROR = re.compile(r"\s*(\S[^(:]{0,300}|[A-Z]:[^(:]{1,300})(?:\((\d+),(\d+)\):|:(\d+):(\d+) -) error (TS\d+): (.*)")


def read(lines: list[Line]) -> Iterator[Trace]:
    for index, line in enumerate(lines):
        if " error TS" in line.text and (found := _ERROR.match(line.text)):
            end = index + 1
            while end < len(lines) and lines[end].text.strip() and indent(lines[end].text) > indent(line.text):
                end += 1
            call = call_at(line, found[1], found[2] or found[4], column=found[3] or found[5])
            notes = [following.text.strip() for following in lines[index + 1 : end]]
            yield Trace("javascript", [Raised(found[6], found[7], [call], notes=notes)], claim(lines[index:end]))
