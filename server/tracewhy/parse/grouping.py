"""Counts the traces by fingerprint and freezes one of each into the report."""

from __future__ import annotations

import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby, islice

from tracewhy.model import Error, Failure, Frame, PrintedFrame, Report
from tracewhy.parse import limits
from tracewhy.parse.drafts import Call, Raised, Trace
from tracewhy.parse.lines import Line

_VOLATILE = re.compile(r"0x[0-9a-fA-F]+|\d+")
_FENCE = re.compile(r"\s*(?:```\w*|~~~+\w*|\{\{\{|\}\}\}|[-=_*]{5,})\s*$")


class Collector:
    def __init__(self, left_out: limits.LeftOut) -> None:
        self._left_out = left_out
        self._counts: Counter[str] = Counter()
        self._kept: dict[str, Failure] = {}
        self._prose: list[str] = []
        self._prose_size = 0

    def add(self, trace: Trace) -> None:
        key = _fingerprint(trace)
        self._counts[key] += 1
        if key not in self._kept and self._make_room(self._counts[key]):
            self._kept[key] = self._freeze(trace, key)

    def _make_room(self, count: int) -> bool:
        """Whether a failure seen `count` times can be kept. When full, drop the rarest if it was seen less often."""
        if len(self._kept) < limits.FAILURES:
            return True
        if count == 1:
            return False
        rarest = min(reversed(self._kept), key=self._counts.__getitem__)
        if self._counts[rarest] >= count:
            return False
        del self._kept[rarest]
        return True

    def add_prose(self, lines: list[Line]) -> None:
        for index, line in enumerate(lines):
            if self._prose_size >= limits.PROSE:
                self._left_out.prose += sum([len(line.text) for line in lines[index:]])
                break
            if not _FENCE.match(line.text) and (line.text or (self._prose and self._prose[-1])):
                self._prose.append(line.text)
                self._prose_size += len(line.text) + 1

    def report(self) -> Report:
        failures = [replace(failure, occurrences=self._counts[key]) for key, failure in self._kept.items()]
        failures.sort(key=lambda failure: (_is_warning(failure), -failure.occurrences, failure.input_lines))
        return Report(
            failures=tuple(failures),
            failures_omitted=len(self._counts) - len(failures),
            prose="\n".join(self._prose).strip(),
            notices=self._left_out.notices(),
        )

    def _freeze(self, trace: Trace, fingerprint: str) -> Failure:
        ordered = _parents_first(trace)
        self._left_out.errors += max(0, len(ordered) - limits.ERRORS)
        index = {error: position for position, error in enumerate(ordered[: limits.ERRORS])}
        errors = tuple(_error(error, index[error.parent] if error.parent else None) for error in index)
        return Failure(trace.runtime, errors, fingerprint=fingerprint, test=trace.test, input_lines=trace.span)


def _is_warning(failure: Failure) -> bool:
    """A warning that was only shown, however often, matters less than any error."""
    error = failure.errors[0]
    return (error.type or "").endswith("Warning") and len(error.frames) == 1 and not failure.test


def _fingerprint(trace: Trace) -> str:
    """The same for the same types raised along the same lines, whatever the values and the depth of a recursion."""
    parts = [trace.runtime, trace.test.name if trace.test else ""]
    for error in trace.errors:
        places = [f"{call.file}:{call.line}:{call.function}" for call in error.calls]
        parts.append(error.type or "")
        parts += [place for place, _ in groupby(places)] or [_VOLATILE.sub("0", error.message)]
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:16]


def _parents_first(trace: Trace) -> list[Raised]:
    children: defaultdict[Raised | None, list[Raised]] = defaultdict(list)
    for error in trace.errors:
        children[error.parent].append(error)
    ordered = []
    pending = children[None][::-1]
    while pending:
        ordered.append(pending.pop())
        pending += reversed(children[ordered[-1]])
    return ordered


def _error(error: Raised, parent: int | None) -> Error:
    calls = error.calls
    if len(calls) > limits.FRAMES:
        calls = calls[: limits.FRAMES - limits.OUTER_FRAMES] + calls[-limits.OUTER_FRAMES :]
    return Error(
        type=error.type,
        message=error.message,
        frames=tuple(Frame(_printed(call)) for call in calls),
        frames_omitted=error.omitted + len(error.calls) - len(calls),
        relation=error.relation,
        parent=parent,
        notes=tuple(error.notes),
    )


def _printed(call: Call) -> PrintedFrame:
    values = tuple(islice(call.values.items(), limits.VALUES))
    if len(call.values) > limits.VALUES:
        values += (("…", f"{len(call.values) - limits.VALUES:,} more values"),)
    return PrintedFrame(
        file=call.file,
        line=call.line,
        function=call.function,
        column=call.column,
        module=call.module,
        source=call.source,
        marked=call.marked,
        values=values,
        repeats=call.repeats,
        is_async=call.is_async,
        is_constructor=call.is_constructor,
        raw=call.raw,
        input_line=call.input_line,
    )
