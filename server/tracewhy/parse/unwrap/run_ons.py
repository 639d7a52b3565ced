"""Line breaks that were turned into spaces, as by a chat field or a web page."""

from __future__ import annotations

import re

from tracewhy.parse.lines import Line, lines_with
from tracewhy.parse.unwrap.escapes import split

_MAY_RUN_ON = [
    re.compile(r'", line (?:-?\d+|None)(?:, in \S{1,200})? +\S'),
    re.compile(r"call last\): +File"),
    re.compile(r" at .{1,400}? at "),
]
_BEFORE_PYTHON_FRAME = re.compile(r'(?<=\S)(?=\s+File "[^"]{1,300}", line [-\dN])')
_BEFORE_AT = re.compile(
    r"(?<=\S)(?=\s+at (?:async |new )?[^\s(]{1,300}(?: ?\([^()]{0,300}(?::\d+|Method|Source|>)\)|:\d+:\d+))"
)
_FRAME_AND_SOURCE = re.compile(r'(\s*File "[^"]+", line (?:-?\d+|None), in (?:<\w+>|\w+))\s+(?!template code|\')(\S.*)')
_BEFORE_ERROR = re.compile(r"(?<=\S)\s++(?=(?:\w+\.)*[A-Z]\w*(?:Error|Exception): )")


def split_run_ons(lines: list[Line], text: str) -> list[Line] | None:
    result: list[Line] = []
    done = 0
    for index in lines_with(text, _MAY_RUN_ON):
        if "\n" in (restored := _restored(lines[index].text)):
            result += lines[done:index] + split(lines[index], restored)
            done = index + 1
    return result + lines[done:] if done else None


def _restored(text: str) -> str:
    if '", line ' in text:
        return text if text.lstrip().startswith(("E ", "<", "{")) else _python_lines(text)
    parts = _BEFORE_AT.split(text)
    return "\n".join(parts) if len(parts) > 2 and "eval at" not in text else text


def _python_lines(text: str) -> str:
    parts = _BEFORE_PYTHON_FRAME.split(text) if text.count('File "') > 1 or "call last):" in text else [text]
    if len(parts) > 1 and not parts[0].strip("|> "):
        parts[:2] = [parts[0] + parts[1]]
    for index, part in enumerate(parts):
        if run_on := _FRAME_AND_SOURCE.match(part):
            parts[index] = run_on[1] + _BEFORE_ERROR.sub("\n", f"\n    {run_on[2]}", count=1)
    return "\n".join(parts)
