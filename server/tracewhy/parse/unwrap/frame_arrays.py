"""Python frames given as arrays of file, line, function and source, as `traceback.extract_tb` makes them.

They are matched rather than parsed, so JSON, Python's own notation and a document that was cut all read alike.
"""

from __future__ import annotations

import re

from tracewhy.parse.lines import Line
from tracewhy.parse.unwrap.escapes import unescape
from tracewhy.parse.unwrap.records import TYPE_KEYS, VALUE_KEYS

_STRING = r"""u?(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_SIGN = re.compile(r"""\.py[cx]?["'],\s*(?:-?\d|null|None)""")
_FRAME = re.compile(
    rf"[\[(]\s*({_STRING}),\s*(-?\d+|null|None),\s*({_STRING})(?:,\s*(?:({_STRING})|null|None))?,?\s*[\])],?\s*"
)
_FIELD = re.compile(rf"""["']({"|".join(map(re.escape, TYPE_KEYS + VALUE_KEYS))})["']\s*:\s*({_STRING})""")
_REACH = 4_000  # characters either side of the frames in which their error may be named


def open_frame_arrays(lines: list[Line], text: str) -> list[Line] | None:
    if not _SIGN.search(text):
        return None
    opened: list[Line] = []
    done = position = row = 0  # `row` is the line in which `position` lies
    while frame := _FRAME.search(text, position):
        frames = [frame]
        while frame := _FRAME.match(text, frames[-1].end()):
            frames.append(frame)
        start, end = frames[0].start(), frames[-1].start() + len(frames[-1][0].rstrip())
        first = row + text.count("\n", position, start)
        row = first + text.count("\n", start, end)
        before, after = text[max(position, start - _REACH) : start], text[end : end + _REACH]
        position = end
        if not any(_SIGN.search(frame[0]) for frame in frames):
            continue
        # The fields of this record stand between the braces around the frames.
        before = re.split(r"""\{\s*(?=u?["'])""", before)[-1]
        after = re.split(r"""(?<=["'\]\d])\s*\}""", after, maxsplit=1)[0]
        fields = {key: _value(value) for key, value in _FIELD.findall(f"{before}\n{after}")}
        kind = next((fields[key] for key in TYPE_KEYS if key in fields), None)
        if not kind and not re.search(r"(?i)stack|trace|frames|\btb\b", before[-200:]):
            continue
        texts = [text for frame in frames for text in _as_printed(frame)]
        if kind:
            texts += f"{kind}: {next((fields[key] for key in VALUE_KEYS if key in fields), '')}".split("\n")
        opened += [*lines[done:first], *(Line(lines[first].number, text) for text in ["", *texts, ""])]
        done = row + 1
    return opened + lines[done:] if done else None


def _as_printed(frame: re.Match[str]) -> list[str]:
    place = f'  File "{_value(frame[1])}", line {frame[2].replace("null", "None")}, in {_value(frame[3])}'
    source = _value(frame[4] or '""').strip().partition("\n")[0]
    return [place, f"    {source}"] if source else [place]


def _value(string: str) -> str:
    return unescape(string.removeprefix("u")[1:-1])
