"""A temporary folder and the processes that work in it. Neither outlives tracewhy."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from tracewhy.capture.process import start, why_not_started
from tracewhy.model import TracewhyError

Process = subprocess.Popen[bytes]

_WINDOWS_MEMORY_BYTES = 4 << 30


class Scratch:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="tracewhy-")).resolve()
        janitor = [sys.executable, "-I", "-S", str(Path(__file__).with_name("janitor.py")), str(self.path)]
        quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._janitor = subprocess.Popen(janitor, stdin=subprocess.PIPE, bufsize=0, **quiet, **_apart())
        self._running: dict[Process, int] = {}  # on Windows, with the handle of its job

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in list(self._running):
            self.end(process)
        self._janitor.communicate()

    def start(self, argv: Sequence[str], folder: Path, environment: Mapping[str, str], output: IO[bytes]) -> Process:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
        try:
            process = start(argv, cwd=folder, env=environment, **streams, **_apart())
        except OSError as error:
            raise TracewhyError(why_not_started(argv[0], error)) from error
        self._running[process] = _job_for(process)
        self._tell(process.pid)
        return process

    def end(self, process: Process) -> None:
        """With whatever it started."""
        if (job := self._running.pop(process, None)) is None:
            return
        if sys.platform == "win32":
            import _winapi

            _winapi.CloseHandle(job)
        else:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
        self._tell(-process.pid)

    def _tell(self, number: int) -> None:
        assert self._janitor.stdin
        self._janitor.stdin.write(b"%d\n" % number)


def _apart() -> dict[str, Any]:
    """Out of the reach of Ctrl-C, which is ours to handle."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def _job_for(process: Process) -> int:
    """Windows has no process groups. A job limits memory, and ends its processes when its handle is closed."""
    if sys.platform != "win32":
        return 0
    import ctypes
    import struct

    kernel, handle = ctypes.windll.kernel32, ctypes.c_void_p
    job, end_on_close, limit_memory, extended_limits = kernel.CreateJobObjectW(None, None), 0x2000, 0x100, 9
    limits = struct.pack(
        "qqIPPIPII6QPPPP", 0, 0, end_on_close | limit_memory, *[0] * 12, _WINDOWS_MEMORY_BYTES - 1, 0, 0, 0
    )
    kernel.SetInformationJobObject(handle(job), extended_limits, limits, len(limits))
    kernel.AssignProcessToJobObject(handle(job), handle(int(process._handle)))
    return int(job)
