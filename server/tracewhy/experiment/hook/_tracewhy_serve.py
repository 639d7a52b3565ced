"""Take the place of a test runner's loop: run the tests that tracewhy orders, each order in a fork of its own.

Orders and results are lines of JSON in two files, which works through any shell or launcher.
"""

from __future__ import annotations

import os
import sys
from time import monotonic, sleep

from _tracewhy_guard import FOLDER, STOPPED, Guard
from _tracewhy_patch import Functions
from _tracewhy_trace import Tracer, project_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any

    Json = dict[str, Any]
    # It runs one test, knowing the next, and gives the error, or whether it passed rather than being skipped.
    RunTest = Callable[[Any, Any], "BaseException | bool"]

_SPARE_BYTES = 1 << 30
_POLL_SECONDS = 0.001
_COMPARED = 600  # characters
# These open their connections in C, where no audit hook sees them.
_DRIVERS = ("psycopg2", "psycopg", "MySQLdb", "pyodbc", "pymssql", "cx_Oracle", "oracledb", "grpc", "confluent_kafka")
_VOLATILE = r"0x[0-9a-fA-F]+|\bid='\d+'|[\w/\\:.~-]*tracewhy-[^\s'\"]*"


def report(result: Json) -> None:
    import json

    with open(os.path.join(FOLDER, "results"), "ab", 0) as results:
        results.write(json.dumps(result).encode() + b"\n")


def note_drivers(guard: Guard) -> None:
    for name in (name for name in _DRIVERS if name in sys.modules):
        guard.has_connected = True
        guard.note("driver", name)


class Server:
    def __init__(self, guard: Guard, tests: Mapping[str, Any], run: RunTest, after_fork: Callable[[], None]) -> None:
        self._guard = guard
        self._tests = tests
        self._run = run
        self._after_fork = after_fork
        self._functions: Functions | None = None
        self._children: dict[int, tuple[int, float]] = {}  # by pid: the order, and its deadline

    def serve(self, greeting: Json) -> None:
        """It returns when it is told to, or after one order if it cannot fork, so that the runner can clean up."""
        import json
        import threading

        self._guard.is_paused = True
        note_drivers(self._guard)
        # A fork would share the connection, and would lose the other threads.
        is_safe = not self._guard.has_connected and threading.active_count() == 1
        forks = is_safe and hasattr(os, "fork") and bool(os.environ.get("TRACEWHY_TRIAL_FORK"))
        report({**greeting, "forks": forks})
        for order in map(json.loads, self._orders()):
            if "imports" in order:
                self._prepare(order["imports"])
            elif "tests" not in order:
                return
            elif forks:
                self._fork(order)
            else:
                self._carry_out(order)
                return

    def _orders(self) -> Iterator[bytes]:
        """Each line once it is whole. The file is opened anew, since not every system reads on after an end of file."""
        position = 0
        while True:
            with open(os.path.join(FOLDER, "orders"), "rb") as orders:
                orders.seek(position)
                line = orders.readline()
            if line.endswith(b"\n"):
                position += len(line)
                yield line
            else:
                self._collect()
                sleep(_POLL_SECONDS)

    def _prepare(self, modules: list[str]) -> None:
        """Import what the tests import as they run, so that it can be patched and no trial pays for it."""
        import gc

        self._guard.is_paused = False
        for name in (*modules, "difflib", "tempfile", "zlib"):
            try:
                __import__(name)
            except (Exception, SystemExit):
                continue  # the test had made it importable; its functions are then not tried
        self._guard.is_paused = True
        self._functions = Functions()
        gc.freeze()  # or the first collection in each fork would copy all of the heap

    def _fork(self, order: Json) -> None:
        import tempfile

        if pid := os.fork():
            self._children[pid] = (order["id"], monotonic() + order["seconds"])
            return
        try:
            tempfile.tempdir = os.environ["TMPDIR"] = tempfile.mkdtemp()
            self._after_fork()
            self._carry_out(order)
            os._exit(0)
        finally:
            os._exit(1)

    def _collect(self) -> None:
        for pid, (number, deadline) in list(self._children.items()):
            if is_late := monotonic() > deadline:
                os.kill(pid, 9)
            ended, status = os.waitpid(pid, 0 if is_late else os.WNOHANG)
            if ended:
                del self._children[pid]
                # tracewhy takes the first result of an order, so this counts only if the fork gave none.
                report({"id": number, "ended": "late" if is_late else "stopped" if status >> 8 == STOPPED else "died"})

    def _carry_out(self, order: Json) -> None:
        from json import dumps  # before a test can patch it

        results = open(os.path.join(FOLDER, "results"), "ab", 0)  # noqa: SIM115
        modules = set(sys.modules)
        if order["guarded"]:
            self._guard.enforce(_SPARE_BYTES)
        patch = order["patch"]
        is_ready = not patch or (self._functions or Functions()).patch(*patch)
        self._guard.is_paused = False
        outcomes = self._run_all(order) if is_ready else {}
        note_drivers(self._guard)
        imported = [name for name in sys.modules if name not in modules] if order["record"] else []
        result = {"id": order["id"], "ended": "" if is_ready else "unfit", "outcomes": outcomes, "imported": imported}
        results.write(dumps(result).encode() + b"\n")

    def _run_all(self, order: Json) -> dict[str, Json]:
        """The neighbours run only if a test has moved on from how it failed `before`, and until one fails."""
        names = [name for name in (*order["tests"], *order["neighbours"]) if name in self._tests]
        outcomes: dict[str, Json] = {}
        is_changed, enough = not order["before"], monotonic() + order["seconds"] / 2
        for name, following in zip(names, [*names[1:], None]):
            is_neighbour = name not in order["tests"]
            if is_neighbour and (not is_changed or (order["record"] and monotonic() > enough)):
                break
            tracer = Tracer(in_detail=not is_neighbour) if order["record"] else None
            started = monotonic()
            if tracer:
                tracer.start()
            ending = self._run(self._tests[name], self._tests.get(following or ""))
            outcome = outcomes[name] = {**(tracer.stop() if tracer else {}), "seconds": monotonic() - started}
            outcome["failure"] = None if isinstance(ending, bool) else _described(ending)
            outcome["skipped"] = ending is False
            outcome["likeness"] = _likeness(ending) if isinstance(ending, AssertionError) and not is_neighbour else None
            is_changed |= _has_moved(order["before"].get(name), outcome["failure"])
            if is_neighbour and order["before"] and outcome["failure"]:
                break
        return outcomes


def _has_moved(before: list[Any] | None, now: list[Any] | None) -> bool:
    """It passes, gets further, or fails in the same place with another message. To crash sooner says little."""
    return not (before and now) or (now != before and (now[:3] == before[:3] or now[1] > before[1]))


def _likeness(error: AssertionError) -> float | None:
    """Of the two values that an assertion compared, from 0 to 1."""
    from difflib import SequenceMatcher

    compared: Any = vars(error).get("tracewhy_compared")
    traceback = error.__traceback__
    while traceback and not compared:
        if traceback.tb_frame.f_code.co_name == "assertEqual":
            compared = [traceback.tb_frame.f_locals.get(name) for name in ("first", "second")]
        traceback = traceback.tb_next
    try:
        left, right = compared
        if {type(left), type(right)} <= {int, float}:
            return float(1 / (1 + abs(left - right)))
        return SequenceMatcher(None, repr(left)[:_COMPARED], repr(right)[:_COMPARED], autojunk=False).ratio()
    except Exception:
        return None  # nothing was compared, or it cannot be shown


def _described(error: BaseException) -> list[Any]:
    """Its type, the test's own line, the project's innermost line and a checksum of its message."""
    import re
    import zlib

    places, traceback = [], error.__traceback__
    while traceback:
        if path := project_path(traceback.tb_frame.f_code.co_filename):
            places.append([path, traceback.tb_lineno or 0])
        traceback = traceback.tb_next
    try:
        message = re.sub(_VOLATILE, "", str(error)[:5000])
    except Exception:
        message = ""
    outermost, innermost = (places[0], places[-1]) if places else (["", 0], ["", 0])
    return [type(error).__name__, outermost, innermost, zlib.crc32(message.encode(errors="replace"))]
