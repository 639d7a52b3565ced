"""The failures in what a command printed."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from tracewhy.model import Failure, Report, TracewhyError
from tracewhy.parse import parse_stream

_KEPT_BYTES = 8 << 20


def parse_output(output: BinaryIO) -> Report:
    """Unlike pasted text, output holds much that nobody asked about, and it need not be text at all."""
    try:
        report = parse_stream(output)
    except TracewhyError:
        return Report()
    return replace(report, failures=tuple(failure for failure in report.failures if not _is_beside_the_point(failure)))


def printed_failures(log: Path) -> tuple[Failure, ...]:
    """Those in the last few megabytes."""
    with log.open("rb") as output:
        output.seek(max(log.stat().st_size - _KEPT_BYTES, 0))
        return parse_output(output).failures


def _is_beside_the_point(failure: Failure) -> bool:
    error = failure.errors[0]
    # A warning that was raised has a traceback, whose frames name their functions; one that was printed has a place.
    was_raised = failure.test or any(frame.printed.function for frame in error.frames)
    return error.type == "KeyboardInterrupt" or ((error.type or "").endswith("Warning") and not was_raised)
