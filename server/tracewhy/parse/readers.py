"""The list of readers, in the order in which they may claim lines."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from tracewhy.parse.drafts import Trace
from tracewhy.parse.lines import Line, joined
from tracewhy.parse.runners import pytest
from tracewhy.parse.runtimes import python

Reader = Callable[[list[Line]], Iterable[Trace]]

# A reader runs only if one of its signs is in the text. Test runners go first, as they embed the runtimes' traces.
_READERS: tuple[tuple[Reader, tuple[str, ...]], ...] = (
    (pytest.read, pytest.SIGNS),
    (python.read, python.SIGNS),
)


def read_all(lines: list[Line]) -> list[Trace]:
    """Every trace in the lines, in the order of the input. The lines that they stood on are left blank."""
    traces: list[Trace] = []
    text = joined(lines) + "\n"
    for read, signs in _READERS:
        if any(sign in text for sign in signs) and (found := list(read(lines))):
            traces += found
            text = joined(lines) + "\n"
    return sorted(traces, key=lambda trace: trace.span)
