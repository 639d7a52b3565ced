"""One stack as IPython draws it, in terminals, Jupyter, Colab and VS Code."""

from __future__ import annotations

import re

from tracewhy.parse.drafts import Call, Raised, call_at, number
from tracewhy.parse.lines import Line, indent, text_at
from tracewhy.parse.runtimes.python.exceptions import (
    chain_relation,
    is_carets,
    is_surely_exception,
    read_exception,
    split_exception,
)

_HEADER = re.compile(r"\s*-*\s*([\w.]+?)\s*Traceback \(most recent call last\)\s*$")
_IN = r"(?:,? in (?P<function><[^>]+>|[\w.<>]+)(?:\(.*)?)"
_FRAMES = [
    re.compile(rf"\s*{pattern}$")
    for pattern in (
        rf"File (?P<file>\S.*?):(?P<line>\d+){_IN}?",
        rf"(?P<file>(?:Cell|Input) In ?\[\d*\])(?:, line (?P<line>\d+))?{_IN}?",
        rf"(?P<file>\S.*\.ipynb Cell \d+)'?(?: line (?P<line>\d+))?{_IN}?",
        rf"(?P<file><[^>]+>|(?:[A-Za-z]:\\|[~/]).*?\.\w+|[^\s(]+\.(?:py[cx]?|px[id]|so))(?P<line>){_IN}",
    )
]
_LINK = re.compile(r"\[([^\]]+)\]\([^)\s]*\)")
_ARROW = re.compile(r"\s*-*> *(\d+)(?: (.*))?$")
_CONTEXT = re.compile(r"\s*(?:\d+(?: |$)|\(\.\.\.\)|\.\.\.)")
_SKIPPED = re.compile(r"\s*(?:\[\.\.\. skipping (?:hidden (\d{1,9}) frame|similar)|(\d{1,9}) frames$)")
_VALUE = re.compile(r"\s+(?:global )?([^\W\d][\w.]*) = (.+)")
_LOOK_AHEAD = 10


def _frame(line: Line) -> Call | None:
    text = line.text
    if not (" in " in text or "File " in text or "Cell " in text or "In [" in text) or (
        _CONTEXT.match(text) and "/" not in text[:6]
    ):
        return None
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    match = next((match for pattern in _FRAMES if (match := pattern.match(text))), None)
    if not match:
        return None
    function = match["function"]
    is_cell = function is not None and function.startswith("<cell line")
    return call_at(line, match["file"], match["line"], "<module>" if is_cell else function)


def read_stack(lines: list[Line], start: int) -> tuple[Raised, int] | None:
    header = _HEADER.match(lines[start].text) if "Traceback" in lines[start].text else None
    has_header = bool(header) or "Traceback (most" in lines[start].text
    if not has_header and not _frame(lines[start]):
        return None
    error = Raised(type=header[1] if header else None)
    is_certain = has_header
    index = end = start + has_header
    while index < len(lines) and index - end < _LOOK_AHEAD:
        text = lines[index].text
        call = error.calls[-1] if error.calls else None
        if following := _frame(lines[index]):
            error.calls.append(following)
            is_certain = is_certain or (call is not None and bool(call.line and following.line))
            if not is_certain and len(error.calls) > _LOOK_AHEAD:
                break
        elif call and (arrow := _ARROW.match(text)):
            if call.source is None:
                call.line, call.source, is_certain = number(arrow[1]), (arrow[2] or "").strip(), True
        elif skipped := _SKIPPED.match(text):
            error.omitted += int(skipped[1] or skipped[2] or 0)
        elif call and is_carets(text):
            call.source = call.source or lines[index - 1].text.strip()
            is_certain = True
        elif (
            call
            and text
            and text_at(lines, index - 1).strip() == call.raw
            and indent(text) > indent(lines[index - 1].text)
            and not _CONTEXT.match(text)
        ):
            call.source = text.strip()  # the plain style numbers no lines
        elif call and indent(text) >= 8 and (value := _VALUE.match(text)):
            call.values[value[1]] = value[2]
        elif _is_ending(text, error.type):
            end = read_exception(lines, index, error)
            is_certain = is_certain or len(error.calls) > 1 or (call is not None and "(" in call.raw)
            break
        elif "Traceback (most" in text or chain_relation(text) or text.startswith(("In [", "```")):
            break
        elif not _CONTEXT.match(text):
            index += 1
            continue
        index = end = index + 1
    error.calls.reverse()
    return (error, end) if is_certain and error.calls else None


def _is_ending(text: str, announced: str | None) -> bool:
    found = split_exception(text)
    return found is not None and (found[0].rpartition(".")[2] == announced or is_surely_exception(text))
