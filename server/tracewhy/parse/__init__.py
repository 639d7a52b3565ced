"""Text becomes failures here. No file of the project is read, and time and memory grow no faster than the input.

    bytes -> decoding -> excerpts -> unwrap -> readers (runners, then runtimes) -> grouping -> Report

Unwrapping knows no runtime beyond the look of a frame, and no reader knows a wrapper.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO

from tracewhy.model import Report
from tracewhy.parse.decoding import decode, decode_stream, pieces
from tracewhy.parse.excerpts import excerpts
from tracewhy.parse.grouping import Collector
from tracewhy.parse.limits import LeftOut
from tracewhy.parse.readers import read_all
from tracewhy.parse.unwrap import unwrap

__all__ = ["decode", "parse", "parse_stream"]


def parse(text: str) -> Report:
    """The failures in `text`, with their frames not yet placed, and the prose around them."""
    return _parse(pieces(text))


def parse_stream(stream: IO[bytes]) -> Report:
    """The same for bytes in any common encoding, read piece by piece. Binary input raises TracewhyError."""
    return _parse(decode_stream(stream))


def _parse(text: Iterable[str]) -> Report:
    left_out = LeftOut()
    collector = Collector(left_out)
    for excerpt in excerpts(text, left_out):
        lines = unwrap(excerpt)
        for trace in read_all(lines):
            collector.add(trace)
        collector.add_prose(lines)
    return collector.report()
