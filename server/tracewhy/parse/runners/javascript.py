"""The reports of Jest, Vitest and node:test."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from textwrap import dedent

from tracewhy.model import FailedTest
from tracewhy.parse.drafts import Raised, Trace
from tracewhy.parse.limits import join_message
from tracewhy.parse.lines import Line, claim, dedented_message, indent, joined
from tracewhy.parse.runners.comparisons import compared
from tracewhy.parse.runtimes import javascript

_TITLES = {
    "jest": re.compile(r"\s*● (?!Console$)(.+)"),
    "vitest": re.compile(r"\s*FAIL +(?:\|\S+\| +)?(\S+ > .+|\S+ \[ .* \])$"),
    "node:test": re.compile(r"\s*✖ (.+) \([\d.]+m?s\)$"),
}
_END = re.compile(r"\s*(?:● |FAIL |PASS |[✖✔▶ℹ] |⎯{3}|Test Suites: |Test Files )")
_CODE_FRAME = re.compile(r"\s*(>)? *(\d+)? \|(?: (.*))?$")
_NOT_OK = re.compile(r"\s*not ok \d+ - (.*)")
_FIELD = re.compile(
    r"\s*(error|name|expected|actual|stack|code|failureType|operator|location|duration_ms|type):(?: (.*))?$"
)


def read(lines: list[Line]) -> Iterator[Trace]:
    seen = set()  # each runner repeats its failures in a summary
    for index, line in enumerate(lines):
        if not _END.match(line.text):
            continue
        runner, title = next(((name, m[1]) for name, p in _TITLES.items() if (m := p.match(line.text))), (None, ""))
        if not runner:
            continue
        end = index + 1
        while end < len(lines) and not _END.match(lines[end].text):
            end += 1
        body = [Line(each.number, each.text) for each in lines[index + 1 : end]]
        text = dedent(joined(body)).strip("\n")
        if not (traces := list(javascript.read(lines[index + 1 : end]))):
            continue
        trace = traces[0]
        error = trace.reported
        above = list(takewhile(lambda each: not javascript.frame(each), body))
        if runner == "jest":
            _read_jest_message(above, error)
        expected, actual = compared(error.message)
        if expected is None:
            expected, actual = compared(text)  # Node prints them as properties, after the frames
        if error.type in ("TypeError", "ReferenceError"):  # "x is not defined" compares nothing
            expected = actual = None
        is_assertion = expected is not None or error.type in (None, "AssertionError")
        trace.test = FailedTest(runner, title, expected, actual, error.message if is_assertion else "")
        trace.span = (line.number, trace.span[1])
        claim(lines[index : index + 1 + len(above)])
        key = (title, error.message, error.calls[0].raw)
        yield from traces[key in seen :]
        seen.add(key)


def _read_jest_message(lines: list[Line], error: Raised) -> None:
    """Jest leaves out the type of a plain `Error` and of a failed `expect`, and shows the code above the frames."""
    said = []
    for line in lines:
        if not (row := _CODE_FRAME.match(line.text)):
            said.append(line.text)
        elif row[1] and (call := next((call for call in error.calls if str(call.line) == row[2]), None)):
            call.source = (row[3] or "").strip()
    message = dedent("\n".join(said)).strip("\n")
    if not (error.type and message.lstrip().startswith(error.type)):
        error.type, error.message = None, join_message(message.split("\n"))


def read_tap(lines: list[Line]) -> Iterator[Trace]:
    """node:test's TAP: a YAML block after `not ok`, whose `stack` has frames with no `at`."""
    index = 0
    while index < len(lines):
        start = index
        title = _NOT_OK.match(lines[index].text)
        if not title and lines[index].text.strip() != "stack: |-":
            index += 1
            continue
        fields, index = _read_fields(lines, index + bool(title))
        calls = [
            call for line in _rows(fields.get("stack", [])) if (call := javascript.v8_frame(line, line.text.strip()))
        ]
        if not calls:
            continue
        kind, message, expected, actual = (
            _scalar(fields.get(name)) for name in ("name", "error", "expected", "actual")
        )
        error = Raised(kind and kind.strip("'"), (message or "").strip("'\""), calls)
        test = FailedTest("node:test", title[1], expected, actual, error.message if expected else "") if title else None
        yield Trace("javascript", [error], claim(lines[start:index]), test)


def _read_fields(lines: list[Line], index: int) -> tuple[dict[str, list[Line]], int]:
    fields: dict[str, list[Line]] = {}
    current: list[Line] = []
    margin = None
    while index < len(lines) and not re.match(r"\s*(?:\.\.\.$|(?:not )?ok \d|# Subtest|1\.\.\d)", lines[index].text):
        line = lines[index]
        if (field := _FIELD.match(line.text)) and margin in (None, indent(line.text)):
            margin = indent(line.text)
            current = fields[field[1]] = [Line(line.number, field[2])] if field[2] not in (None, "|-", "|") else []
        else:
            current.append(line)
        index += 1
    return fields, index


def _rows(lines: list[Line]) -> list[Line]:
    """The frames of a `stack`, with a place that was wrapped onto its own line put back."""
    rows: list[Line] = []
    for line in lines:
        if rows and line.text.startswith("("):
            rows[-1] = Line(rows[-1].number, f"{rows[-1].text} {line.text}")
        else:
            rows.append(line)
    return rows


def _scalar(lines: list[Line] | None) -> str | None:
    return dedented_message(lines) if lines else None
