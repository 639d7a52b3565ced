"""Joins what the readers found apart: a stack and its heading, a driver and its worker, a session and its traceback.

A driver is a process that reports a worker process's traceback inside its own error, as in Spark or Ray.

Spans are indexes into `lines` here, not input line numbers. `texts` holds each line as it was before the text readers
blanked it. `floor` and `ceiling` bound a search, so that it does not reach into the previous or the next trace.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from tracewhy.model import Relation
from tracewhy.parse.drafts import Raised, Trace
from tracewhy.parse.headings import (
    heading_above,
    is_label,
    is_surely_type,
    labelled_heading,
    mentioned_heading,
    without_label,
)
from tracewhy.parse.lines import Line, indent

_REACH = 30  # lines above a stack that may name its error
_LONGEST_MESSAGE = 8  # lines between a heading and its frames
_HEADER = "(most recent call last)"
_NOT_SHOWN = re.compile(r"\s*\((\d{1,9}) additional frame")
_ANNOUNCES = re.compile(r"(?i)(?:trace ?back|stack ?trace) (?:below|follows)\W*$| \S+:$|(?:Python|Remote|Worker)E\w+:$")
_NAMES_WORKER = re.compile(r"(?i)pid=|worker|remote|task|traceback \(")
_WORKERS_HEADER = re.compile(r"\s*(?:: .*|(?:Original|Remote|Worker) )[Tt]raceback \(")
_QUOTED_HEADER = re.compile(r"(.*\w(?:Exception|Error):)\s+[\"']?Traceback \(")
_CARRIED = re.compile(r"\s*(?:: |Caused by: )")
_STRAY_CARETS = re.compile(r"(?:\n *[~^]+)+$")


def join(traces: list[Trace], lines: list[Line], texts: Sequence[str]) -> list[Trace]:
    joined: list[Trace] = []
    driver: Raised | None = None  # the last error whose message was found to hold a worker's traceback
    follows_heading = False
    for index, trace in enumerate(traces):
        last = joined[-1] if joined else None
        floor = max(last.span[1] + 1 if last else 0, trace.span[0] - _REACH)
        ceiling = traces[index + 1].span[0] if index + 1 < len(traces) else len(texts)
        gap = [text for text in texts[floor : trace.span[0]] if text]
        is_near = last is not None and trace.span[0] - last.span[1] <= 5
        # A JSON or XML document, whose lines were claimed first, says all there is to say about its traces.
        if not texts[trace.span[0]] or (last and last.span[1] >= trace.span[0]):
            joined.append(trace)
            continue
        if last and is_near and _is_carried(trace, last, driver, gap, texts):
            driver = _carry(last, trace, driver)
        elif last and is_near and _is_worker(trace, last, gap, texts):
            driver = _last_printed(last)
            driver.message, driver.notes = _STRAY_CARETS.sub("", driver.message), []
            _absorb(last, trace, driver, Relation.CAUSE)
        else:
            was_headed = _name(trace, lines, texts, floor, ceiling)
            is_chained = _count_not_shown(trace, lines, ceiling) or (was_headed and trace.runtime == "python")
            driver = _add_driver(trace, lines, texts, floor)
            if last and follows_heading and is_chained and trace.span[0] == last.span[1] + 2 and not texts[floor]:
                # Sentry lists the links of a chain, oldest first, with only a blank line between them.
                _absorb(trace, joined.pop(), trace.reported, Relation.CONTEXT)
            follows_heading = is_chained
            joined.append(trace)
    return _merge_sessions(joined)


def _name(trace: Trace, lines: list[Line], texts: Sequence[str], floor: int, ceiling: int) -> bool:
    """Give the stack the error that a heading or labelled fields name, unless its reader found a better one."""
    error = trace.reported
    if trace.test or trace.is_session or not error.calls or (error.message and not error.type):
        return False
    has_header = _HEADER in texts[trace.span[0]]
    is_unnamed = not error.type or is_label(error.type)
    if trace.runtime == "python" and has_header and not is_unnamed:
        return False
    rows = [call.input_line for each in trace.errors for call in each.calls]
    first, below = min(rows), range(max(rows) + 1, min(ceiling, trace.span[1] + 8))
    fields = labelled_heading(texts, range(floor, first))
    if is_unnamed:
        heading = fields or heading_above(texts, first, floor, 0 if has_header else _LONGEST_MESSAGE)
        heading = heading or labelled_heading(texts, below)
        heading = heading or (None if has_header else mentioned_heading(texts, first, floor))
    elif trace.runtime != "python":
        # The reader may have begun its message in the middle of the fields.
        heading = fields if fields and max(fields.rows) >= trace.span[0] and len(trace.errors) == 1 else None
    elif not is_surely_type(error.type or ""):
        heading = fields or heading_above(texts, first, floor, _LONGEST_MESSAGE)
    else:
        # What seemed to end the stack may be a field, or the logger's message that Sentry adds after a blank line.
        is_apart = not texts[trace.span[1] - 1] and all(texts[first : max(rows)])
        heading = heading_above(texts, first, floor, 0) if is_apart else None
        heading = heading or (None if error.message else labelled_heading(texts, below))
    if not heading:
        error.type = None if is_unnamed else error.type
        error.message = error.message if trace.runtime == "python" else without_label(error.message)
        return False
    error.type, error.message, error.notes = heading.type, heading.message, []
    _claim(trace, lines, heading.rows)
    return not has_header


def _count_not_shown(trace: Trace, lines: list[Line], ceiling: int) -> bool:
    """Sentry counts the frames that it leaves out, beside the outer end of a stack."""
    first, last = trace.span
    above, below = range(first, min(first + 12, last)), range(last + 1, min(last + 3, ceiling))
    for row in above if trace.runtime == "python" else below:
        if lines[row].text and (match := _NOT_SHOWN.match(lines[row].text)):
            trace.reported.omitted += int(match[1])
            _claim(trace, lines, [row])
            return True
    return False


def _claim(trace: Trace, lines: list[Line], rows: Sequence[int]) -> None:
    for row in rows:
        lines[row].text = ""
    trace.span = (min(*trace.span, *rows), max(*trace.span, *rows))


def _is_worker(trace: Trace, last: Trace, gap: list[str], texts: Sequence[str]) -> bool:
    """Whether the traceback is the rest of the last one's message, and not just the next one in a log."""
    if trace.runtime != "python" or last.runtime != "python" or trace.test or not _last_printed(last).type:
        return False
    opening = texts[trace.span[0]]
    if _WORKERS_HEADER.match(opening):
        return len(gap) < 3
    return not gap and _is_announced(trace, opening, _last_printed(last).message, texts[last.span[1]])


def _is_announced(trace: Trace, opening: str, message: str, last_line: str) -> bool:
    if _HEADER in opening:
        is_inside = indent(opening) > indent(last_line) and is_surely_type(last_line)
        announces = _ANNOUNCES.search(last_line.strip()[-60:])
        return opening.lstrip().startswith("Traceback") and bool(is_inside or announces)
    # Ray drops the header of a worker's traceback, and others put it on the line of the error.
    return bool(trace.reported.type and opening.lstrip().startswith('File "') and _NAMES_WORKER.search(message))


def _add_driver(trace: Trace, lines: list[Line], texts: Sequence[str], floor: int) -> Raised | None:
    """A notebook or a cut paste shows the driver's error with no frames of its own."""
    start, worker = trace.span[0], trace.reported
    if trace.runtime != "python" or trace.test or not worker.type:
        return None
    opening, above = texts[start], list(texts[max(floor, start - 4) : start])
    top = start - len(above)
    if _WORKERS_HEADER.match(opening):
        heading = heading_above(above, len(above), 0, 2)
    elif quoted := _QUOTED_HEADER.match(opening):
        heading = heading_above([*above, quoted[1]], len(above) + 1, 0, 0)
    else:
        said = next((text for text in reversed(above) if text), "")
        is_possible = _is_announced(trace, opening, " ".join(above), said)
        heading = heading_above(above, len(above), 0, 2 if said.startswith(" ") else 0) if is_possible else None
    # A logger often names the same error before it prints the traceback.
    if not heading or heading.type in ("Error", "Exception") or any(_is_type_of(e, heading.type) for e in trace.errors):
        return None
    driver = Raised(heading.type, _STRAY_CARETS.sub("", heading.message))
    worker.hang_on(driver, Relation.CAUSE)
    trace.errors.insert(0, driver)
    _claim(trace, lines, [top + row for row in heading.rows])
    return driver


def _is_type_of(error: Raised, name: str) -> bool:
    return (error.type or "").rpartition(".")[2] == name.rpartition(".")[2]


def _is_carried(trace: Trace, last: Trace, driver: Raised | None, gap: list[str], texts: Sequence[str]) -> bool:
    """Between a Python driver and its worker may stand a JVM, whose stacks and causes are in the same message."""
    if last.runtime != "python" or len(gap) > 1:
        return False
    opening = texts[trace.span[0]]
    if driver is None:
        return trace.runtime == "jvm" and opening.lstrip().startswith(": ")
    return bool(_CARRIED.match(opening)) or (trace.runtime == "jvm" and opening.lstrip().startswith("at "))


def _carry(last: Trace, trace: Trace, driver: Raised | None) -> Raised:
    driver = driver or last.reported
    error = trace.reported
    if trace.runtime == "python" and any(_is_type_of(each, error.type or "") for each in last.errors[-20:]):
        trace.errors = []  # the JVM repeats the worker's traceback in each of its causes
        last.span = (last.span[0], trace.span[1])
    else:
        _absorb(last, trace, driver, Relation.CAUSE if error.type else Relation.CONTEXT)
    return driver


def _last_printed(trace: Trace) -> Raised:
    """Python prints the reported error last, and a worker's after it."""
    return trace.errors[-1]


def _absorb(trace: Trace, other: Trace, parent: Raised, relation: Relation) -> None:
    other.reported.hang_on(parent, relation)
    trace.errors += other.errors
    trace.span = (min(trace.span[0], other.span[0]), max(trace.span[1], other.span[1]))


def _merge_sessions(traces: list[Trace]) -> list[Trace]:
    """A post-mortem session is about the traceback before it, so its values go to that traceback's frames."""
    merged: list[Trace] = []
    for trace in traces:
        if merged and _is_bare_stop(merged[-1]) and trace.span[0] == merged[-1].span[1] + 1:
            merged.pop()  # the program ran on from there into this trace
        earlier = merged[-1].reported.calls if merged and trace.is_session else []
        frames = {(_file_name(call.file), call.line): call for call in reversed(earlier)}
        stopped = trace.reported.calls
        for call in stopped if frames else ():
            if same := frames.get((_file_name(call.file), call.line)):
                same.values.update(call.values)
        if not frames or any((_file_name(call.file), call.line) not in frames for call in stopped):
            merged.append(trace)
    return merged


def _is_bare_stop(trace: Trace) -> bool:
    return trace.is_session and [call.values for call in trace.reported.calls] == [{}]


def _file_name(file: str | None) -> str:
    return re.split(r"[/\\]", file or "")[-1].lower()
