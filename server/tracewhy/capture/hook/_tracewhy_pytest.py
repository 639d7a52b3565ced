"""A pytest plugin that records which lines each test runs.

It measures by itself, so the user's environment needs no coverage.py. Python 3 only.
"""

import os
import sys
from os import sep
from sys import gettrace, settrace

from _tracewhy_paths import real_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

_FOLDER = os.environ.get("TRACEWHY_COVERAGE_FOLDER", "")
_ROOT = os.path.join(real_path(os.environ.get("TRACEWHY_COVERAGE_ROOT", ".")), "")
_MONITORING_TOOL = 4  # not one of the ids that debuggers, coverage.py and profilers use

_recording = []  # type: list[_Recorder]


def measure(pluginmanager):
    # type: (Any) -> None
    # A pytest that a test starts is left alone.
    if not _recording and "PYTEST_CURRENT_TEST" not in os.environ:
        _recording.append(_Recorder())
        pluginmanager.register(_recording[0], "tracewhy-coverage")


class _Recorder:
    """Appends `(test, outcome, {file: lines})` to a file as each test ends; the test "" is everything in between."""

    def __init__(self):
        # type: () -> None
        import threading  # pytest has imported it by now

        self._trace_threads = threading.settrace
        # By the file name that code objects carry; None outside the project.
        self._lines = {}  # type: dict[str, set[int] | None]
        self._tracers = {}  # type: dict[str, object]
        self._paths = {}  # type: dict[str, str]
        self._outcome = None  # type: str | None
        self._log = open(os.path.join(_FOLDER, "%d.lines" % os.getpid()), "ab", 0)
        self._monitoring = getattr(sys, "monitoring", None)  # type: Any
        if self._monitoring:
            self._monitoring.use_tool_id(_MONITORING_TOOL, "tracewhy")
            self._monitoring.register_callback(_MONITORING_TOOL, self._monitoring.events.LINE, self._on_line)
            self._monitoring.set_events(_MONITORING_TOOL, self._monitoring.events.LINE)
        else:
            self._trace = self._call_tracer()
            self._resume()

    def _resume(self):
        # type: () -> bool
        """Before 3.12 there is one trace function. Python drops it on a RecursionError; another tool's is left be."""
        if not self._monitoring and gettrace() is None:
            self._trace_threads(self._trace)
            settrace(self._trace)
        return bool(self._monitoring) or gettrace() is self._trace

    def _lines_of(self, file):
        # type: (str) -> set[int] | None
        if file not in self._lines:
            path = real_path(file) if file.endswith(".py") else ""
            measured = path.startswith(_ROOT) and "site-packages" not in path[len(_ROOT) :]
            self._paths[file] = path[len(_ROOT) :].replace(sep, "/")
            self._lines[file] = set() if measured else None
        return self._lines[file]

    def _on_line(self, code, line):
        # type: (CodeType, int) -> object
        lines = self._lines_of(code.co_filename)
        if lines is not None:
            lines.add(line)
        return self._monitoring.DISABLE  # until the next test restarts the events

    def _call_tracer(self):
        # type: () -> Callable[..., Any]
        tracers = self._tracers

        def on_call(frame, event, arg):
            # type: (FrameType, str, object) -> object
            try:
                return tracers[frame.f_code.co_filename]
            except KeyError:
                lines = self._lines_of(frame.f_code.co_filename)
                tracers[frame.f_code.co_filename] = None if lines is None else _line_tracer(lines.add)
                return tracers[frame.f_code.co_filename]

        return on_call

    def _flush(self, test, outcome):
        # type: (str, str) -> None
        ran = {}  # type: dict[str, int]
        for file, lines in list(self._lines.items()):
            if lines:
                bits = sum(1 << line for line in list(lines) if line)
                lines.clear()
                ran[self._paths[file]] = ran.get(self._paths[file], 0) | bits
        if ran or test:
            entry = (test, outcome, {path: "%x" % bits for path, bits in ran.items()})
            self._log.write((repr(entry) + "\n").encode("utf-8"))
        if self._monitoring:
            self._monitoring.restart_events()

    def pytest_runtest_protocol(self):
        # type: () -> None
        # Unlike the logging hooks, this one does not run in the controller of pytest-xdist.
        self._flush("", "")
        self._outcome = "passed" if self._resume() else "unmeasured"

    pytest_runtest_protocol.pytest_impl = {"tryfirst": True}  # type: ignore[attr-defined]

    def pytest_runtest_logreport(self, report):
        # type: (Any) -> None
        if self._outcome not in (None, "unmeasured", "failed") and (report.failed or report.skipped):
            self._outcome = report.outcome

    def pytest_runtest_logfinish(self, nodeid):
        # type: (str) -> None
        if self._outcome:
            self._flush(nodeid, self._outcome)
        self._outcome = None

    def pytest_unconfigure(self):
        # type: () -> None
        self._flush("", "")
        self._log.close()
        if self._monitoring:
            self._monitoring.set_events(_MONITORING_TOOL, 0)
        elif gettrace() is self._trace:
            self._trace_threads(None)
            settrace(None)


def _line_tracer(add):
    # type: (Callable[[int], None]) -> Callable[..., Any]
    def on_line(frame, event, arg):
        # type: (FrameType, str, object) -> object
        if event == "line":
            add(frame.f_lineno)
        return on_line

    return on_line
