"""PHP's uncaught exceptions, fatal errors and warnings, and Laravel's log entries."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import Relation
from tracewhy.parse.drafts import Call, Raised, Trace, call_at, name_by_callers
from tracewhy.parse.lines import Line, claim, text_at

_ROW = re.compile(r"\s*#\d+ (?:\{main\}|(?:\[internal function\]|(\S.*?)\((\d+)\)): ([^({]*(?:\{.*?\}+)?)(?:\(.*)?)$")
_THROWN = re.compile(
    r"(Uncaught (?:exception ')?|Next |\[object\] \(|^\s*)([A-Z][\w\\]*)(?:\(code: \w+\))?(?::"
    r"|' with message| (?=in )) ?(.*)"
)
_PLACE = re.compile(r"(?:in|at) (\S.*):(\d+)\)?$")
_DIAGNOSTIC = re.compile(r"(Fatal error|Parse error|Warning|Notice|Deprecated): +(.*) in (\S.*\.php) on line (\d+)$")
_TRAILER = re.compile(r"\s*thrown in .* on line \d+")
_LONGEST_MESSAGE = 12


def read(lines: list[Line]) -> Iterator[Trace]:
    errors: list[Raised] = []
    start = end = index = 0
    while index < len(lines):
        if "#" not in lines[index].text or not _ROW.match(lines[index].text):
            index += 1
            continue
        error = Raised()
        top = _read_header(lines, index, end, error)
        index = _read_rows(lines, index, error)
        opening = lines[top].text.lstrip()
        if errors and opening.startswith("Next "):
            errors[-1].hang_on(error, Relation.CAUSE)
        elif errors and opening.startswith("[previous exception]"):
            error.hang_on(errors[-1], Relation.CAUSE)
        else:
            if errors:
                yield Trace("php", errors, claim(lines[start:end]))
            errors, start = [], top
        errors.append(error)
        end = index
    if errors:
        yield Trace("php", errors, claim(lines[start:end]))
    for line in lines:
        if " on line " in line.text and (match := _DIAGNOSTIC.search(line.text)):
            yield Trace("php", [Raised(match[1], match[2], [call_at(line, match[3], match[4])])], claim([line]))


def _read_header(lines: list[Line], first_row: int, floor: int, error: Raised) -> int:
    last = first_row - 1 - bool(re.search(r"Stack trace:|\[stacktrace\]", text_at(lines, first_row - 1)))
    said = text_at(lines, last) if last >= floor else ""
    *_, tail = re.split(r" (?=(?:in|at) (?:[A-Za-z]:\\|\S*/|\S+\.\w+:\d))", said)
    if not (place := _PLACE.match(tail)):
        return first_row
    error.calls.append(call_at(lines[last], place[1], place[2]))
    for index in range(last, max(floor, last - _LONGEST_MESSAGE) - 1, -1):
        text = lines[index].text
        marked = re.search(r"Uncaught (?:exception ')?|\[object\] \(|Next ", text)
        if thrown := _THROWN.match(text, marked.start()) if marked else _THROWN.match(text) if index == last else None:
            message = [thrown[3], *(line.text for line in lines[index + 1 : last + 1])]
            error.type, error.message = thrown[2], "\n".join(message).removesuffix(tail).strip()
            return index
    error.message = said.removesuffix(tail).strip()
    return last


def _read_rows(lines: list[Line], index: int, error: Raised) -> int:
    """A row gives the place of a call and the function that it called."""
    called: list[str | None] = [None] * len(error.calls)
    while index < len(lines) and (row := _ROW.match(lines[index].text)):
        if row[3] is not None:
            error.calls.append(call_at(lines[index], row[1], row[2]))
            called.append(row[3])
        index += 1
    name_calls(error.calls, called)
    return index + bool(_TRAILER.match(text_at(lines, index)))


def name_calls(calls: list[Call], called: list[str | None]) -> None:
    name_by_callers(calls, called)
    for call in calls:
        if call.function:
            owner, _, call.function = (
                re.sub(r"[\w\\]*\{closure.*", "{closure}", call.function).replace("->", "::").rpartition("::")
            )
            call.module = owner or None
