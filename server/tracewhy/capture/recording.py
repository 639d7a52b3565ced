"""Read what the start-up hook and the pytest plugin logged into a `Recording`."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tracewhy.recording import Recording
from tracewhy.recording.coverage_formats import Measurement
from tracewhy.recording.variables import RecordedError
from tracewhy.text.sentences import count


def read_recording(folder: Path, *, with_lines: bool) -> Recording:
    errors = tuple(RecordedError(*entry) for entry in _entries(folder.glob("locals")))
    measurement, unmeasured = (
        Measurement("the recording", max((log.stat().st_mtime for log in folder.glob("*.lines")), default=0)),
        0,
    )
    for test, outcome, ran in _entries(folder.glob("*.lines")):
        unmeasured += outcome == "unmeasured"
        if test and outcome != "unmeasured" and measurement.outcomes.get(test) != "failed":
            measurement.outcomes[test] = outcome
        for path, lines in ran.items() if outcome != "unmeasured" else ():
            measurement.file(path).add(test, int(lines, 16))
    notice = ""
    if unmeasured:
        reason = "another tracer was running (for pytest-cov, pass --no-cov)"
        notice = f"The coverage of {count(unmeasured, 'test')} was not recorded: {reason}."
    elif with_lines and not measurement.outcomes:
        notice = "No coverage was recorded: it needs pytest, under a Python that reads PYTHONPATH."
    return Recording(errors, measurement if measurement.outcomes else None, (notice,) * bool(notice))


def _entries(logs: Iterable[Path]) -> Iterator[Any]:
    for line in (line for log in sorted(logs) for line in log.read_bytes().splitlines()):
        with suppress(SyntaxError, ValueError):  # still being written, or cut short by a crash
            yield ast.literal_eval(line.decode(errors="replace"))
