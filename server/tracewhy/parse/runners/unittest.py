"""The reports of unittest and doctest, the standard library's two runners."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.model import FailedTest
from tracewhy.parse.drafts import Raised, Trace, call_at
from tracewhy.parse.limits import join_message
from tracewhy.parse.lines import Line, claim, dedented_message, joined, text_at
from tracewhy.parse.runners.comparisons import failed_test
from tracewhy.parse.runtimes import python

_TITLE = re.compile(r"\s*(?:FAIL|ERROR): (\w+)(?: \(([\w.]+)\).*)?$|\s*(?:FAIL|ERROR): ([\w.]+)$")
_RULE = re.compile(r"\s*(?:={20,}|-{20,})$")
_EXAMPLE = re.compile(r'\s*File "(.+)", line (\d+|\?), in (\S+)$')
_LABEL = re.compile(r"\s*(Expected|Got|Exception raised|Differences \(.*\))(?::| nothing)$")
_DOCTEST_END = re.compile(r"\s*(?:\*{20,}|-{20,}|={20,}|Trying:)$")


def read(lines: list[Line]) -> Iterator[Trace]:
    for index, line in enumerate(lines):
        if not (("FAIL: " in line.text or "ERROR: " in line.text) and (title := _TITLE.match(line.text))):
            continue
        opening = next((index + step for step in (1, 2, 3) if _RULE.match(text_at(lines, index + step))), None)
        if opening is None:
            continue
        end = opening + 1
        while end < len(lines) and not _RULE.match(lines[end].text):
            end += 1
        if not (traces := list(python.read(lines[opening + 1 : end]))):
            continue
        trace = traces[0]
        method, case = title[1] or title[3], title[2]
        name = method if not case else case if case.endswith(f".{method}") else f"{case}.{method}"
        # The diff of a failed comparison follows its message after a blank line.
        rest = joined(lines[opening + 1 : end]).strip("\n").split("\n") if len(traces) == 1 else []
        is_comparison = trace.reported.type == "AssertionError" and end < len(lines)
        trace.test = failed_test("unittest", name, trace, rest if is_comparison else [])
        first, _ = claim(lines[index : end if is_comparison else opening + 1])
        trace.span = (first, trace.span[1])
        yield from traces


def read_doctests(lines: list[Line]) -> Iterator[Trace]:
    for index, line in enumerate(lines):
        if not _opens_example(lines, index) or not (place := _EXAMPLE.match(line.text)):
            continue
        end = index + 2
        parts: dict[str, list[Line]] = {"Example": []}
        part = parts["Example"]
        while end < len(lines) and not _DOCTEST_END.match(lines[end].text) and not _opens_example(lines, end):
            if label := _LABEL.match(lines[end].text):
                part = parts.setdefault(label[1], [])
            else:
                part.append(lines[end])
            end += 1
        example = call_at(line, place[1], place[2].strip("?"), place[3])
        example.source = text_at(parts["Example"], 0).strip()
        expected, actual = (dedented_message(parts[name]) if name in parts else None for name in ("Expected", "Got"))
        detail = join_message([each.text for each in lines[index + 1 : end]])
        raised = next(python.read(parts.get("Exception raised", [])), None)
        trace = raised or Trace(
            "python", [Raised(message=f"expected {expected or 'nothing'}, got {actual or 'nothing'}")], (0, 0)
        )
        trace.reported.calls.append(example)
        trace.span = claim(lines[index:end])
        trace.test = FailedTest("doctest", place[3], expected, actual, "" if raised else detail)
        yield trace


def _opens_example(lines: list[Line], index: int) -> bool:
    return text_at(lines, index + 1).strip() == "Failed example:"
