"""Ruby's backtraces, in either order, and as Rails and RSpec log them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at
from tracewhy.parse.lines import Line, claim, text_at

_FRAME = re.compile(
    r"\s*(?:(\d+: )?(from )|# )?((?:[A-Za-z]:)?(?:<internal:[^>]+>|[^\s:][^:]*))"
    r"(?::(-?\d+)|(?=:in ))(?::in [`'](.+?)')?(?:: (.*))?$"
)
_HEAD = re.compile(r"(?<!\S)[^\s:]+:\d+:in [`'][^']+': .*")
_TYPED = re.compile(r"(.*) \(([A-Z][\w:]*)\)$")
_LOGGED = re.compile(r"(?:^|\s)([A-Z][\w:]*(?:Error|Exception|Found|Invalid|Missing)\w*)(?: \((.*?)\)?:?|:(?: (.*))?)$")
_ELIDED = re.compile(r"\s*\.\.\. (\d{1,9}) levels")
_BLOCK = re.compile(r"^(?:(?:block|rescue|ensure)(?: \(\d+ levels\))? in )+")
_LONGEST_MESSAGE = 12


def read(lines: list[Line]) -> Iterator[Trace]:
    errors: list[Raised] = []
    start = end = index = 0
    while index < len(lines):
        if ":in " not in lines[index].text or not _match(lines[index].text):
            index += 1
            continue
        error = Raised()
        following, is_reversed = _read_stack(lines, index, error)
        top = index if error.type or error.message else _read_logged(lines, index, end, error)
        if errors and index == end and error.type and not is_reversed:
            error.hang_on(errors[-1], Relation.CAUSE)
        elif errors and index == end and error.type:
            errors[-1].hang_on(error, Relation.CAUSE)
        else:
            if errors:
                yield Trace("ruby", errors, claim(lines[start:end]))
            errors, start = [], top
        errors.append(error)
        index = end = following
    if errors:
        yield Trace("ruby", errors, claim(lines[start:end]))


def _match(text: str) -> re.Match[str] | None:
    match = _FRAME.match(text)
    if not match and (head := _HEAD.search(text)):  # behind a logger's words, or a person's
        match = _FRAME.match(head[0])
    return match if match and (match[5] or match[2]) else None


def _call(line: Line, match: re.Match[str]) -> Call:
    owner, _, name = re.sub(r"(?<=\w)\.(?=\w)", "#", _BLOCK.sub("", match[5] or "")).rpartition("#")
    call = call_at(
        line,
        re.sub(r"^\S+ \([\d.]+\) ", lambda gem: gem[0].replace(" (", "-").replace(") ", "/"), match[3]),
        match[4],
        name,
    )
    call.module = owner or None
    return call


def _read_stack(lines: list[Line], index: int, error: Raised) -> tuple[int, bool]:
    is_reversed = False
    while index < len(lines):
        text = lines[index].text
        if match := _match(text):
            if match[6] is not None and error.calls and not is_reversed:
                break
            is_reversed = is_reversed or bool(match[1])
            error.calls.append(_call(lines[index], match))
            if match[6] is not None:
                typed = _TYPED.match(match[6])
                error.message, error.type = (typed[1], typed[2]) if typed else (match[6], None)
                if is_reversed:
                    index += 1
                    break
                index = _read_more_message(lines, index + 1, error) - 1
        elif elided := _ELIDED.match(text):
            error.omitted += int(elided[1])
        else:
            break
        index += 1
    if is_reversed:
        error.calls.reverse()
    return index, is_reversed


def _read_more_message(lines: list[Line], start: int, error: Raised) -> int:
    """Further lines of the message, suggestions and the highlighted source stand before the second frame."""
    for index in range(start, min(start + _LONGEST_MESSAGE, len(lines))):
        if match := _match(lines[index].text):
            if not match[2]:
                break
            for position in range(start, index):
                text = lines[position].text
                if text_at(lines, position + 1).strip()[:1] == "^":
                    error.calls[0].source = text.strip()
                elif text.strip(" ^"):
                    error.notes.append(text.strip())
            return index
    return start


def _read_logged(lines: list[Line], first_frame: int, floor: int, error: Raised) -> int:
    for index in range(first_frame - 1, max(floor, first_frame - _LONGEST_MESSAGE) - 1, -1):
        if match := _LOGGED.search(lines[index].text):
            rest = [line.text.strip() for line in lines[index + 1 : first_frame]]
            error.type, error.message = match[1], "\n".join([match[2] or match[3] or "", *rest]).strip()
            return index
    return first_frame
