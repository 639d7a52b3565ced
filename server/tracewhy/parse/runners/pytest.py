"""pytest's report: one section per failed test, in any `--tb` style, and the summary that names the tests."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from tracewhy.parse.drafts import Raised, Trace, call_at
from tracewhy.parse.lines import Line, claim, text_at
from tracewhy.parse.runners.comparisons import failed_test
from tracewhy.parse.runners.pytest_entries import SAID, describe, read_errors
from tracewhy.parse.runtimes import python
from tracewhy.parse.runtimes.python.exceptions import split_exception

_TITLE = re.compile(r"\s*_+ (?!_ )(\S.*?) _+$")
_BANNER = re.compile(r"\s*(?:=+ (\S.*?) =+|-+ (Captured .*?|generated xml.*?) -+)$")
_PHASE = re.compile(r"^ERROR (?:at \w+ of|collecting) |^\[doctest\] ")
_SUBTEST = re.compile(r"^([\w.]+) [\[(].*")
_SUMMARY = re.compile(
    r"\s*(?:FAILED|ERROR|SUBFAIL(?:ED)?(?:\[.*?\]|\(.*?\))?(?: \(.*?\))?) "
    r"([^\s:]+\.\w+(?:::[^\s\[]+(?:\[.*?\])?)?)(?: - (.*))?$"
)
_ONE_LINE = re.compile(r"\s*((?:[A-Za-z]:)?[^\s:][^:]*\.py[xi]?|<[^>]+>):(\d+): (\S.*)")
_CHATTER = re.compile(
    r"\s*(?:platform \w+ -- |rootdir: |plugins: |cachedir: |configfile: |collect(?:ed|ing) |.*\[ *\d+%\]$"
    r"|=+ .* =+$|\d+ (?:failed|passed|errors?)\b.* in [\d.]+s)"
)


@dataclass(frozen=True, slots=True)
class _Summary:
    line: Line
    node: str
    said: str

    @property
    def title(self) -> str:
        """The title of the same test's section."""
        path, _, name = self.node.partition("::")
        name, bracket, parameters = name.partition("[")
        return name.replace("::", ".") + bracket + parameters or path


def read(lines: list[Line]) -> Iterator[Trace]:
    summaries = [
        _Summary(line, match[1], match[2] or "")
        for line in lines
        if ("FAIL" in line.text or "ERROR " in line.text) and (match := _SUMMARY.match(line.text))
        if "::" in match[1] or match[1].endswith(".py")
    ]
    unmatched: defaultdict[str, list[_Summary]] = defaultdict(list)
    for summary in reversed(summaries):
        unmatched[summary.title].append(summary)
    untitled: list[Trace] = []
    traces: list[Trace] = []
    cuts = [index for index, line in enumerate(lines) if line.text.endswith(("_", "=", "-")) and _is_heading(line.text)]
    for start, stop in pairwise([-1, *cuts, len(lines)]):
        heading, body = lines[start].text if start >= 0 else "", lines[start + 1 : stop]
        if title := _TITLE.match(heading):
            name = _SUBTEST.sub(r"\1", _PHASE.sub("", title[1]))
            if found := _read_section(body):
                node = unmatched[name].pop().node if unmatched[name] else _node_id(name, found[-1])
                found[-1].test = failed_test("pytest", node, found[-1])
                found[-1].span = (claim([lines[start]])[0], found[-1].span[1])
                traces += found
        elif "warnings summary" in heading:
            claim([lines[start], *body])  # the run's warnings are not failures of it
        else:
            found = list(_read_entries(body))
            untitled += found or (
                _read_one_liners(body)
                if "= FAILURES =" in heading or (start < 0 and summaries and _ends_with_summary(lines, stop))
                else []
            )
    left = sorted((summary for each in unmatched.values() for summary in each), key=lambda summary: summary.line.number)
    traces += _name_untitled(untitled, left)
    if traces:
        for line in [*(summary.line for summary in summaries), *(line for line in lines if _CHATTER.match(line.text))]:
            line.text = ""
    yield from traces


def _ends_with_summary(lines: list[Line], stop: int) -> bool:
    return "short test summary" in text_at(lines, stop)


def _is_heading(text: str) -> bool:
    return bool(_TITLE.match(text) or _BANNER.match(text))


def _read_section(lines: list[Line]) -> list[Trace]:
    return list(_read_entries(lines)) or list(python.read(lines)) or _read_missing_fixture(lines)


def _read_entries(lines: list[Line]) -> Iterator[Trace]:
    position = 0
    while position < len(lines):
        # A bounded view keeps a log of many untitled failures linear.
        view = lines[position : position + 20_000] if position else lines
        errors, start, end = read_errors(view)
        if not errors or not end:
            return
        # Without a title, the text before the first frame may be anything.
        start = max(start, next((index for index in range(start, end) if _opens_entry(view[index].text)), start))
        yield Trace("python", errors, claim(view[start:end]))
        position += end


def _opens_entry(text: str) -> bool:
    return bool(re.match(r"\s*(?:\w+ = |@|(?:async )?def |> |E  |.*:\d+: in )", text))


def _read_missing_fixture(lines: list[Line]) -> list[Trace]:
    places = [(line, match) for line in lines if (match := re.match(r"\s*file (.+), line (\d+)$", line.text))]
    said = [line for line in lines if SAID.match(line.text)]
    if not said:
        return []
    error = Raised(calls=[call_at(line, match[1], match[2]) for line, match in reversed(places)])
    describe(error, said, None)
    return [Trace("python", [error], claim(lines))]


def _read_one_liners(lines: list[Line]) -> list[Trace]:
    """`--tb=line`: the innermost place of each failure."""
    traces = []
    start = 0
    for index, line in enumerate(lines):
        if not SAID.match(line.text) and (match := _ONE_LINE.match(line.text)):
            error = _said(match[3])
            error.calls.append(call_at(line, match[1], match[2]))
            traces.append(Trace("python", [error], claim(lines[start : index + 1])))
            start = index + 1
    return traces


def _said(text: str) -> Raised:
    kind, message = split_exception(text) or ("AssertionError" if text.startswith("assert") else None, text)
    return Raised(kind, message)


def _name_untitled(traces: list[Trace], summaries: list[_Summary]) -> list[Trace]:
    """Pair failures that had no title with the summary's lines; a line with no failure becomes a failure itself."""
    if len(traces) == len(summaries):
        for trace, summary in zip(traces, summaries, strict=True):
            trace.test = failed_test("pytest", summary.node, trace)
        return traces
    for trace in traces:
        outermost = trace.reported.calls[-1].function if trace.reported.calls else None
        if outermost and outermost.startswith("test"):
            trace.test = failed_test("pytest", _node_id(outermost, trace), trace)
    named = {trace.test.name.rpartition("::")[2] for trace in traces if trace.test}
    for summary in summaries:
        path, _, name = summary.node.partition("::")
        function = name.partition("[")[0].rpartition("::")[2]
        if function not in named and (name or summary.said):
            error = _said(summary.said)
            error.calls.append(call_at(summary.line, path, None, function))
            trace = Trace("python", [error], (summary.line.number, summary.line.number))
            traces.append(replace(trace, test=failed_test("pytest", summary.node, trace)))
    return traces


def _node_id(title: str, trace: Trace) -> str:
    name, bracket, parameters = title.partition("[")
    function = name.rpartition(".")[2]
    file = next((call.file for call in trace.reported.calls if call.function == function), None)
    return f"{file}::{name.replace('.', '::')}{bracket}{parameters}" if file else title
