"""Text becomes failures here. No file of the project is read, and time and memory grow no faster than the input.

    bytes -> decoding -> excerpts -> unwrap -> readers (runners, then runtimes) -> joining -> grouping -> Report

Unwrapping knows no runtime beyond the look of a frame, and no reader knows a wrapper.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO

from tracewhy.model import Report, TracewhyError
from tracewhy.parse.excerpts import excerpts
from tracewhy.parse.grouping import Collector
from tracewhy.parse.limits import PIECE, LeftOut
from tracewhy.parse.readers import read_all
from tracewhy.parse.unread import unread_frames
from tracewhy.parse.unwrap import unwrap
from tracewhy.parse.unwrap.escapes import without_surrogates
from tracewhy.text.decoding import BinaryData, decode

__all__ = ["parse", "parse_stream", "unread_frames"]


def parse(text: str) -> Report:
    """The failures in `text`, with their frames not yet placed, and the prose around them."""
    return _parse(without_surrogates(text[start : start + PIECE]) for start in range(0, len(text), PIECE))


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
