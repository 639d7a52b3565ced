"""Logs that a dashboard lists newest first, so that the lines of each trace run backwards."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import pairwise

from tracewhy.parse.lines import Line, lines_with, text_at

_STAMP = re.compile(r"\d++(?:[-/.:,T ]\d++){2,}|\d{10,}")
_SAMPLE = 100  # lines whose times are compared
_PYTHON_FRAME = re.compile(r'\s*File "[^"]+", line ')
_AT_FRAME = re.compile(r"\s*(?:at \S.*(?:\)|\]|:\d+|:line \d+)|\.\.\. \d+ (?:more|common).*)\s*$")
_ERROR = re.compile(r"\s*(?:[\w$]+\.)*[A-Z]\w*(?:\(\w+\))?(?::\s|:?\s*$)")
_NAMES_ERROR = re.compile(r"(?:Error|Exception)\w*(?: \[\w+\])?(?::|\s*$)|Caused by: ")
_ERROR_OF_AT_FRAMES = re.compile(
    r'\s*(?:Exception in thread ".*" |Unhandled exception. |Uncaught )?[\w$.]*(?:Error|Exception)(?::\s|\s*$)'
)
_CHAINED = re.compile(r"\s*(?:$|During handling of the above|The above exception was)")
_SIGNS = [
    re.compile(r"call last\):(?! *\n\s*File )"),
    re.compile(r"at (?<!\Sat ).{1,400}\n(?!\s*at )(?=.{0,200}?(?:Error|Exception))"),
]


def runs_backwards(prefixes: Mapping[int, str]) -> bool:
    """Whether the times in the prefixes fall from line to line."""
    stamps = [stamp[0] for index in sorted(prefixes)[:_SAMPLE] if (stamp := _STAMP.search(prefixes[index]))]
    steps = [(later < earlier) - (later > earlier) for earlier, later in pairwise(stamps) if len(earlier) == len(later)]
    # One fall alone may be midnight.
    return steps == [1] or steps.count(1) > 1 + 4 * steps.count(-1)


def oldest_first(lines: list[Line], prefixes: Mapping[int, str]) -> tuple[list[Line], dict[int, str]]:
    """The records in the opposite order. Lines with no prefix stay below the line that they continue."""
    starts = sorted(prefixes)
    records = reversed(list(pairwise([*starts, starts[-1] + 1])))
    order = [*range(starts[0]), *(i for record in records for i in range(*record)), *range(starts[-1] + 1, len(lines))]
    return [lines[old] for old in order], {new: prefixes[old] for new, old in enumerate(order) if old in prefixes}


def turn_over(lines: list[Line], text: str) -> list[Line] | None:
    """Where times are missing or equal, the line that should open a trace gives it away by standing below it."""
    blocks: list[tuple[int, int]] = []
    for index in lines_with(text, _SIGNS):
        floor = blocks[-1][1] if blocks else 0
        is_python = "call last):" in lines[index].text
        block = _python_block(lines, index, floor) if is_python else _at_block(lines, index, floor)
        if block and blocks and block[0] - floor < 4 and all(_CHAINED.match(x.text) for x in lines[floor : block[0]]):
            block = (blocks.pop()[0], block[1])
        blocks += [block] if block else []
    turned = list(lines) if blocks else []
    for start, end in blocks:
        turned[start:end] = reversed(lines[start:end])
    return turned or None


def _python_block(lines: list[Line], header: int, floor: int) -> tuple[int, int] | None:
    # Some dashboards put each line's time on a line of its own.
    step = 2 if _STAMP.match(text_at(lines, header - 1)) else 1
    top = header - step
    if top < floor or not _PYTHON_FRAME.match(lines[top].text) or 'File "' in text_at(lines, header + step):
        return None
    # Above each frame stand its source and its carets, and above the innermost one the error.
    while True:
        for index in range(top - 1, max(floor, top - 5 * step) - 1, -1):
            if _PYTHON_FRAME.match(lines[index].text):
                top = index
                break
            if _ERROR.match(lines[index].text):
                return index, header + 1
            if "call last):" in lines[index].text:
                return None  # a trace that is the right way up, and was cut
        else:
            return None


def _at_block(lines: list[Line], last: int, floor: int) -> tuple[int, int] | None:
    if not _AT_FRAME.match(lines[last].text) or not _ERROR_OF_AT_FRAMES.match(text_at(lines, last + 1)):
        return None
    top = last
    while top > floor and (_AT_FRAME.match(above := lines[top - 1].text) or above.lstrip().startswith("Caused by: ")):
        top -= 1
    # The right way up, these frames have an error above them, or the error below has frames of its own.
    is_headed = any(_NAMES_ERROR.search(line.text) for line in lines[max(floor, top - 12) : top + 1])
    if is_headed or any(_AT_FRAME.match(line.text) for line in lines[last + 2 : last + 14]):
        return None
    return top, last + 2
