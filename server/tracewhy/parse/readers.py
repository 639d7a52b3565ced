"""The list of readers, in the order in which they may claim lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from importlib import import_module

from tracewhy.parse.drafts import Trace
from tracewhy.parse.joining import join
from tracewhy.parse.limits import LINE, clip
from tracewhy.parse.lines import Line, indent, joined
from tracewhy.parse.unwrap.records import EVENT

# A reader's name, and signs of which one must be in the text for it to run. It is imported only then: compiling the
# patterns of all of them would take longer than reading a trace.
Readers = dict[str, tuple[str | re.Pattern[str], ...]]

# These need their lines whole, however long.
_DOCUMENTS: Readers = {
    "runtimes.events:read": (EVENT,),
    "runners.junit:read": ("<testcase", "<failure"),
}
# Runners go before the runtimes whose traces they embed, and strict frame shapes before loose ones.
_TEXTS: Readers = {
    "runners.unittest:read_doctests": ("Failed example:",),
    "runners.pytest:read": (
        "E  ",
        "\nE ",
        ": in ",
        "___",
        "_ _ _",
        "= FAILURES",
        ".py::",
        ".py - ",
        re.compile(r"\.py:\d+: ?\w*\n"),
    ),
    "runners.unittest:read": ("-" * 20 + "\n",),
    "runners.javascript:read_tap": ("not ok ", "stack: |"),
    "runners.javascript:read": ("● ", "FAIL ", "✖ "),
    "runners.typescript:read": (" error TS",),
    "runners.gradle:read": (" FAILED\n",),
    "runners.go:read": ("--- FAIL: ", "=== FAIL: ", "Error Trace:", "_test.go:"),
    "runtimes.listings:read": (re.compile(r"\.p(?:y:\w+ in \S+|hp:\d+)\n"),),
    "runtimes.python.dumps:read_threads": (
        "Thread ",
        "call first)",
        re.compile(r'", line \d+ in '),
        re.compile(r"\.py:\d+\)\n"),
    ),
    "runtimes.python.pdb:read": ("(Pdb", "ipdb>", ")<module>()", "()\n->"),
    "runtimes.python:read": ("Traceback", "line ", "-> ", " in ", "│", "ExceptionGroup"),
    "runtimes.python.dumps:read_warnings": ("Warning:",),
    "runtimes.rust:read": ("panicked at", ".rs:"),
    "runtimes.go:read": (".go:", "goroutine ", "runtime stack:", "exit status 2"),
    "runtimes.php:read": (".php", "{main}"),
    "runtimes.sanitizers:read": ("Sanitizer", "runtime error: ", "at 0x", re.compile(r"#\d+ .{0,300}0x")),
    "runtimes.gdb:read": ("(gdb)", "received signal", "atchpoint ", "frame #", re.compile(r"#\d+ .{0,300} \(")),
    "runtimes.jvm:read": (
        *(".java", ".kt", ".scala", ".groovy", ".clj", "Unknown Source", "Native Method", "SourceFile", "\tat "),
        re.compile(r", [A-Z](?<=\d, .)"),
    ),
    "runtimes.dotnet:read": ("Exception", ".cs:", ".vb:", ".fs:", "System."),
    "runtimes.ruby:read": (":in `", ":in '"),
    "runtimes.julia:read": ("Stacktrace:", ".jl:"),
    "runtimes.haskell:read": (", called at ",),
    "runtimes.perl:read": (" called at ", ".pl line ", ".pm line ", ".t line ", ".cgi line ", "-e line "),
    "runtimes.lua:read": ("stack traceback:", ".lua:"),
    "runtimes.r:read": ("traceback()", ".R#", ".r#", "Calls: "),
    "runtimes.javascript:read": ("at ", "@", "❯ ", "://"),
}


def read_all(lines: list[Line]) -> list[Trace]:
    """Every trace in the lines, in the order of the input. The lines that they stood on are left blank."""
    # Number the lines by index while reading, since the lines of one escaped record share one input line number.
    numbers = [line.number for line in lines]
    for position, line in enumerate(lines):
        line.number = position
    traces = _run(_DOCUMENTS, lines)
    texts = [line.text[:LINE] for line in lines]
    traces = join(sorted(traces + read_texts(lines), key=lambda trace: trace.span), lines, texts)
    for trace in traces:
        first, last = sorted(numbers[position] for position in trace.span)
        trace.span = (first, last)
        for error in trace.errors:
            for call in error.calls:
                call.input_line = numbers[call.input_line]
    return traces


def read_texts(lines: list[Line]) -> list[Trace]:
    for line in lines:
        if len(line.text) > LINE:
            margin = min(indent(line.text), 2 * LINE)  # deep nesting must not push the text out
            line.text = line.text[:margin] + clip(line.text[margin:])
    return _run(_TEXTS, lines)


def _run(readers: Readers, lines: list[Line]) -> list[Trace]:
    traces: list[Trace] = []
    text = joined(lines) + "\n"
    for name, signs in readers.items():
        if any(sign in text if isinstance(sign, str) else sign.search(text) for sign in signs):
            module, _, function = name.partition(":")
            read: Callable[[list[Line]], Iterable[Trace]] = getattr(import_module(f"tracewhy.parse.{module}"), function)
            if found := list(read(lines)):
                traces += found
                text = joined(lines) + "\n"
    return traces
