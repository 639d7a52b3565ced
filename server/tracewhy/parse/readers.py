"""The list of readers, in the order in which they may claim lines."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from tracewhy.parse.drafts import Trace
from tracewhy.parse.limits import LINE, clip
from tracewhy.parse.lines import Line, joined
from tracewhy.parse.runners import javascript as javascript_runners
from tracewhy.parse.runners import junit, pytest, unittest
from tracewhy.parse.runtimes import (
    dotnet,
    events,
    gdb,
    go,
    haskell,
    javascript,
    julia,
    jvm,
    lua,
    perl,
    php,
    python,
    r,
    ruby,
    rust,
    sanitizers,
)
from tracewhy.parse.runtimes.python import dumps, pdb

# A reader, and the signs of which one must be in the text for it to run at all.
Readers = tuple[tuple[Callable[[list[Line]], Iterable[Trace]], tuple[str, ...]], ...]

# These need their lines whole, however long.
_DOCUMENTS: Readers = (
    (events.read, events.SIGNS),
    (lambda lines: junit.read(lines, lambda body: _run(_TEXTS, body)), junit.SIGNS),
)
# Runners go before the runtimes whose traces they embed, and strict frame shapes before loose ones.
_TEXTS: Readers = (
    (unittest.read_doctests, unittest.DOCTEST_SIGNS),
    (pytest.read, pytest.SIGNS),
    (unittest.read, unittest.SIGNS),
    (javascript_runners.read_tap, javascript_runners.TAP_SIGNS),
    (javascript_runners.read, javascript_runners.SIGNS),
    (dumps.read_threads, dumps.THREAD_SIGNS),
    (pdb.read, pdb.SIGNS),
    (python.read, python.SIGNS),
    (dumps.read_warnings, dumps.WARNING_SIGNS),
    (rust.read, rust.SIGNS),
    (go.read, go.SIGNS),
    (php.read, php.SIGNS),
    (sanitizers.read, sanitizers.SIGNS),
    (gdb.read, gdb.SIGNS),
    (jvm.read, jvm.SIGNS),
    (dotnet.read, dotnet.SIGNS),
    (ruby.read, ruby.SIGNS),
    (julia.read, julia.SIGNS),
    (haskell.read, haskell.SIGNS),
    (perl.read, perl.SIGNS),
    (lua.read, lua.SIGNS),
    (r.read, r.SIGNS),
    (javascript.read, javascript.SIGNS),
)


def read_all(lines: list[Line]) -> list[Trace]:
    """Every trace in the lines, in the order of the input. The lines that they stood on are left blank."""
    traces = _run(_DOCUMENTS, lines)
    for line in lines:
        if len(line.text) > LINE:
            line.text = clip(line.text)
    traces += _run(_TEXTS, lines)
    return pdb.merge_sessions(sorted(traces, key=lambda trace: trace.span))


def _run(readers: Readers, lines: list[Line]) -> list[Trace]:
    traces: list[Trace] = []
    text = joined(lines) + "\n"
    for read, signs in readers:
        if any(sign in text for sign in signs) and (found := list(read(lines))):
            traces += found
            text = joined(lines) + "\n"
    return traces
