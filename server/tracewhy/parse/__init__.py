"""Text becomes failures here. No file of the project is read, and time and memory grow no faster than the input.

    bytes -> decoding -> excerpts -> unwrap -> readers (runners, then runtimes) -> joining -> grouping -> Report

Unwrapping knows no runtime beyond the look of a frame, and no reader knows a wrapper.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import IO

from tracewhy.model import Failure, Report, TracewhyError
from tracewhy.parse.excerpts import excerpts
from tracewhy.parse.grouping import Collector
from tracewhy.parse.limits import PIECE, LeftOut
from tracewhy.parse.readers import read_all
from tracewhy.parse.stops import read_stop
from tracewhy.parse.unread import unread_frames
from tracewhy.parse.unwrap import unwrap
from tracewhy.parse.unwrap.escapes import without_surrogates
from tracewhy.text.decoding import BinaryData, decode

__all__ = ["failure_at", "parse", "parse_stream", "read_stop", "unread_frames"]


def parse(text: str) -> Report:
    """The failures in `text`, with their frames not yet placed, and the prose around them."""
    return _parse(_pieces(text))


def failure_at(text: str, line: int) -> Failure | None:
    """The failure whose trace holds this line, from 1, or else borders on it. It may be a repeat of an earlier one."""
    traces = (trace for excerpt in excerpts(_pieces(text), LeftOut()) for trace in read_all(unwrap(excerpt)))
    near = [trace for trace in traces if trace.span[0] - 1 <= line <= trace.span[1] + 1]
    collector = Collector(LeftOut())
    for trace in sorted(near, key=lambda trace: (not trace.span[0] <= line <= trace.span[1], -trace.span[0]))[:1]:
        collector.add(trace)
    return next(iter(collector.report().failures), None)


def _pieces(text: str) -> Iterator[str]:
    return (without_surrogates(text[start : start + PIECE]) for start in range(0, len(text), PIECE))


def parse_stream(stream: IO[bytes]) -> Report:
    """The same for bytes in any common encoding, read piece by piece. Binary input raises TracewhyError."""
    try:
        return _parse(decode(iter(lambda: stream.read(PIECE), b"")))
    except BinaryData as why:
        raise TracewhyError(f"the input is binary, not text: {why}; if it is an archive, unpack it first") from None


def _parse(text: Iterable[str]) -> Report:
    left_out = LeftOut()
    collector = Collector(left_out)
    for excerpt in excerpts(text, left_out):
        lines = unwrap(excerpt)
        for trace in read_all(lines):
            collector.add(trace)
        collector.add_prose(lines)
    return collector.report()
