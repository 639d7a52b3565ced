"""Rust's panics and backtraces."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import FailedTest
from tracewhy.parse.drafts import Call, Raised, Trace, call_at
from tracewhy.parse.limits import MESSAGE_LINES, join_message
from tracewhy.parse.lines import Line, claim, text_at

_PANIC = re.compile(r"thread '(.*?)' (?:\(\d+\) )?panicked at(?: (.*))?$")
_PLACE = re.compile(r"(?:^|', )((?:(?!', ).)+?\.rs):(\d+)(?::(\d+))?:?$")
_SYMBOL = re.compile(r"\s*\d+: +(?:0x[0-9a-f]+ - )?(\S.*?)(?:::h[0-9a-f]{16})?$")
_AT = re.compile(r"\s*at (\S.*?):(\d+)(?::(\d+))?$")
_AFTER_MESSAGE = re.compile(r"\s*(?:note: |[Ss]tack backtrace:|thread '|$)")
_SIDE = re.compile(r"^\s*(left|right): `?(.*?)`?[,']*$", re.MULTILINE)


def read(lines: list[Line]) -> Iterator[Trace]:
    floor = index = 0
    while index < len(lines):
        text = lines[index].text
        start = index
        error = Raised()
        test = None
        if "panicked at" in text and (panic := _PANIC.search(text)):
            index = _read_panic(lines, index, panic[2] or "", error)
            if any(f"---- {panic[1]} stdout" in text_at(lines, start - step) for step in range(1, 6)):
                sides = dict(_SIDE.findall(error.message))
                test = FailedTest("cargo", panic[1], sides.get("right"), sides.get("left"), error.message)
        elif _SYMBOL.match(text) and (".rs:" in text_at(lines, index + 1) or "backtrace:" in text_at(lines, index - 1)):
            start = _read_returned_error(lines, index, floor, error)
        else:
            index += 1
            continue
        index = _read_backtrace(lines, index + (text_at(lines, index).strip() == "stack backtrace:"), error)
        if error.type or any((call.file or "").endswith(".rs") for call in error.calls):
            floor = index = index + text_at(lines, index).lstrip().startswith("note: ")
            yield Trace("rust", [error], claim(lines[start:index]), test)


def _read_panic(lines: list[Line], start: int, said: str, error: Raised) -> int:
    end = start + 1
    while end < len(lines) and end - start < MESSAGE_LINES and not _AFTER_MESSAGE.match(lines[end].text):
        end += 1
    message = [said, *(line.text for line in lines[start + 1 : end])]
    # The place opens the message, or before Rust 1.73 closes it.
    for index, text in enumerate(message):
        if ".rs:" in text and (place := _PLACE.search(text)):
            error.calls.append(call_at(lines[start + index], place[1], place[2], None, place[3]))
            message[index] = text[: place.start()]
            break
    error.type, error.message = "panic", join_message(message).lstrip().removeprefix("'")
    return end


def _read_returned_error(lines: list[Line], first_frame: int, floor: int, error: Raised) -> int:
    """anyhow's `Error: ...` above a backtrace."""
    for index in range(first_frame - 1, max(floor, first_frame - 15) - 1, -1):
        if lines[index].text.lstrip().startswith("Error: "):
            said = [line.text for line in lines[index:first_frame] if "backtrace:" not in line.text]
            error.message = join_message(said).strip().removeprefix("Error: ")
            return index
    return first_frame


def _read_backtrace(lines: list[Line], index: int, error: Raised) -> int:
    calls: list[Call] = []
    while index < len(lines):
        text = lines[index].text
        place = _AT.match(text_at(lines, index + 1))
        if symbol := _SYMBOL.match(text):
            name = symbol[1]
        elif calls and place and not _AT.match(text):
            name = text.strip()  # inlined into the frame above
        elif calls and "omitted" in text and text.lstrip().startswith("[..."):
            index += 1
            continue
        else:
            break
        name = re.sub(r"\[[0-9a-f]{8,}\]", "", name)
        calls.append(
            call_at(lines[index + 1], place[1], place[2], name, place[3])
            if place
            else call_at(lines[index], None, None, name)
        )
        index += 2 if place else 1
    # A release build's backtrace has no places, so the panic's own place is kept.
    error.calls = calls if any(call.file for call in calls) else error.calls + calls
    return index
