"""Record the project's lines that run, and what its functions take and return."""

from __future__ import annotations

import os
import sys
from os import sep
from sys import _getframe, settrace

from _tracewhy_paths import real_path
from _tracewhy_values import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

# pytest's cached bytecode still names the files of the user's own folder.
_ROOTS = tuple(os.path.join(os.environ.get(name, ""), "") for name in ("TRACEWHY_WORKTREE", "TRACEWHY_CHECKOUT"))
_WITH_VALUES = bool(os.environ.get("TRACEWHY_TRIAL_VALUES"))
_MONITORING: Any = getattr(sys, "monitoring", None)
_TOOL = 4  # not one of the ids that debuggers, coverage.py and profilers use
_COUNTED_RUNS = 200  # of one line
_CALLS = 8  # of one function
_SUSPENDS = 0x20 | 0x200  # a generator, whose frame "returns" at each step
_IS_COROUTINE = 0x80

_paths: dict[str, str] = {}


def project_path(file: str) -> str:
    """Empty for a file that is not the project's."""
    if file not in _paths:
        real = real_path(file) if file.endswith(".py") else ""
        inner = next((real[len(root) :] for root in _ROOTS if real.startswith(root)), "")
        _paths[file] = "" if "-packages" in inner else inner.replace(sep, "/")
    return _paths[file]


class Tracer:
    """Without `in_detail` it keeps only which lines ran, which is much quicker."""

    def __init__(self, *, in_detail: bool) -> None:
        self._most_runs = _COUNTED_RUNS if in_detail else 1
        self._with_values = in_detail and _WITH_VALUES
        self._runs: dict[tuple[str, int], int] = {}  # in the order in which each line last ran
        self._entered: dict[CodeType, int] = {}
        self._open: dict[int, list[tuple[str, str]]] = {}  # the arguments of each call that has yet to return
        self._calls: list[tuple[str, int, list[tuple[str, str]], tuple[str, str]]] = []

    def start(self) -> None:
        if _MONITORING:
            events = _MONITORING.events
            listeners = {events.LINE: self._on_line, events.PY_START: self._on_start, events.PY_RETURN: self._on_return}
            _MONITORING.use_tool_id(_TOOL, "tracewhy")
            for event, listener in listeners.items():
                _MONITORING.register_callback(_TOOL, event, listener)
            _MONITORING.restart_events()
            _MONITORING.set_events(_TOOL, sum(listeners) if self._with_values else events.LINE)
        else:
            _trace_all_threads(self._on_call)

    def stop(self) -> dict[str, Any]:
        if _MONITORING:
            _MONITORING.set_events(_TOOL, 0)
            _MONITORING.free_tool_id(_TOOL)
        else:
            _trace_all_threads(None)
        lines = [(project_path(file), line, runs) for (file, line), runs in list(self._runs.items()) if line]
        return {"lines": lines, "calls": self._calls}

    def _on_line(self, code: CodeType, line: int) -> object:
        if not project_path(code.co_filename):
            return _MONITORING.DISABLE
        runs = self._runs[code.co_filename, line] = self._runs.pop((code.co_filename, line), 0) + 1
        return _MONITORING.DISABLE if runs >= self._most_runs else None

    def _on_start(self, code: CodeType, offset: int) -> object:
        return None if project_path(code.co_filename) and self._enter(_getframe(1)) else _MONITORING.DISABLE

    def _on_return(self, code: CodeType, offset: int, value: object) -> object:
        self._leave(_getframe(1), value)
        return None if 0 < self._entered.get(code, 0) <= _CALLS or self._open else _MONITORING.DISABLE

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if not project_path(code.co_filename):
            return None
        if self._with_values and not code.co_flags & _IS_COROUTINE:
            self._enter(frame)
        return self._on_step

    def _on_step(self, frame: FrameType, event: str, value: object) -> Any:
        if event == "line":
            place = (frame.f_code.co_filename, frame.f_lineno)
            self._runs[place] = self._runs.pop(place, 0) + 1
        elif event == "exception":  # if it gets out, the frame will seem to return None
            self._open.pop(id(frame), None)
        elif event == "return" and self._open:
            self._leave(frame, value)
        return self._on_step

    def _enter(self, frame: FrameType) -> bool:
        code = frame.f_code
        self._open.pop(id(frame), None)  # a call that raised has left its entry, and this frame has its address
        calls = self._entered[code] = self._entered.get(code, 0) + 1
        if calls > _CALLS or code.co_flags & _SUSPENDS or code.co_name.startswith("<") or not code.co_flags & 1:
            return False
        given = frame.f_locals
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self._open[id(frame)] = [(name, describe(given.get(name), 1)) for name in names if name not in ("self", "cls")]
        return True

    def _leave(self, frame: FrameType, value: object) -> None:
        if (arguments := self._open.pop(id(frame), None)) is not None and self._entered.get(frame.f_code):
            result = (frame.f_code.co_name, describe(value))
            self._calls.append((project_path(frame.f_code.co_filename), frame.f_lineno, arguments, result))


class StartUp:
    """Which functions run before the first test. Their lines are not followed, since that would slow every import."""

    def __init__(self) -> None:
        self._codes: set[tuple[str, int]] = set()
        settrace(self._on_call)

    def stop(self) -> list[tuple[str, int]]:
        settrace(None)
        return sorted((path, line) for file, line in self._codes if (path := project_path(file)))

    def _on_call(self, frame: FrameType, event: str, _: object) -> None:
        self._codes.add((frame.f_code.co_filename, frame.f_code.co_firstlineno))


def _trace_all_threads(tracer: Any) -> None:
    import threading

    threading.settrace(tracer)
    settrace(tracer)
