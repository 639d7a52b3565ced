"""One stack as rich draws it, in a box."""

from __future__ import annotations

import re

from tracewhy.parse.drafts import Raised, call_at
from tracewhy.parse.lines import Line, text_at
from tracewhy.parse.runtimes.python.exceptions import read_exception, split_exception

_TOP = re.compile(r"\s*[╭┌+][─-]+ Traceback \(most recent call last\) [─-]+[╮┐+]")
_SIDES = re.compile(r"\s*[│|] ?(.*?)[│|]?$")
_FRAME = re.compile(r"(\S.*?):(-?\d+|None) in ?(\S+)$")
_CURRENT = re.compile(r"\s*[❱>] +\d+ (.*)")
_CONTEXT = re.compile(r"\s+\d+(?: |$)|\s*[╭╰┌└]")
_VALUE = re.compile(r"\s*│ +([^\W\d]\w*) = (.*?)\s*│$")
_HIDDEN = re.compile(r"\s*\.\.\. (\d{1,9}) frames hidden")
_MEMBER = re.compile(r"╭─+ Sub-exception #(\d+) ")
_NOTE = "[NOTE] "


def redraw_members(lines: list[Line]) -> None:
    """Redraw the nested boxes of an exception group with CPython's rules and margins."""
    depth = 0
    for line in lines:
        if not depth and "Sub-exception #" not in line.text:
            continue
        text = line.text.strip()
        inside = 0
        while inside < depth and text.startswith("│"):
            text, inside = text[2:].removesuffix("│").rstrip(), inside + 1
        margin = "  " * (inside + 1)
        if member := _MEMBER.match(text):
            opening = f"{margin}+-+" if member[1] == "1" else f"{margin}  +"
            line.text, depth = f"{opening}{'-' * 16} {member[1]} {'-' * 16}", inside + 1
        elif inside < depth:
            line.text, depth = "" if text.startswith("╰") else line.text, inside
        else:
            line.text = f"{margin}| {text}"


def read_stack(lines: list[Line], start: int) -> tuple[Raised, int] | None:
    first = lines[start].text
    has_top = "Traceback" in first and bool(_TOP.match(first))
    if not has_top and not (first.lstrip().startswith("│") and _FRAME.match(first.strip("│ "))):
        return None
    error = Raised()
    index = start + has_top
    heading = ""  # a long path is folded over several rows
    while index < len(lines) and (row := _SIDES.match(lines[index].text)):
        text = row[1].rstrip()
        if current := _CURRENT.match(text):
            if error.calls:
                error.calls[-1].source = current[1].lstrip("│ ")
        elif value := _VALUE.match(text):
            if error.calls:
                error.calls[-1].values[value[1]] = value[2]
        elif hidden := _HIDDEN.match(text):
            error.omitted += int(hidden[1])
        elif not text or text[0] in " │" or _CONTEXT.match(text) or len(heading) > 1000:
            heading = ""
        else:
            heading += f" {text}" if re.match(r"in(?: |$)", text) else text
            if frame := _FRAME.match(heading):
                error.calls.append(call_at(lines[index], frame[1], frame[2], frame[3]))
                error.calls[-1].raw, heading = heading, ""
        index += 1
    if not error.calls:
        return None
    error.calls.reverse()
    if text_at(lines, index).lstrip().startswith(("╰", "└", "+-")):
        index += 1
    if split_exception(text_at(lines, index)):
        index = read_exception(lines, index, error)
        error.notes = [note.removeprefix(_NOTE) for note in error.notes]
    return error, index
