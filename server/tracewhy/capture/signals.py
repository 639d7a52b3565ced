"""Pass on to a command the signals that were meant for it, each once.

A signal to the process group reaches the command by itself; one to our process alone does not. Nothing in a signal
says which it was, so a witness process stands in the group, and is asked whether it was signalled too.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

_NAMES = ("SIGINT", "SIGBREAK", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGABRT", "SIGWINCH")
_SIGNALS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
_GRACE_SECONDS = 0.02  # a supervisor may signal the processes one by one

# It is born with the signals blocked, so they stay pending. If its input ends, we were killed; so is the command then.
_WITNESS = """
import _signal, posix
command = int(posix.read(0, 10) or posix._exit(0))
while asked := posix.read(0, 1):
    posix.write(1, b"y" if asked[0] in _signal.sigpending() and _signal.sigwait(asked) else b"n")
posix.kill(command, 9)
"""


@contextmanager
def handled(numbers: list[int], handler: Callable[[int, Any], object] | int) -> Iterator[None]:
    previous = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, restored in previous.items():
            # None stands for a handler that was set in C, as `faulthandler` does, and cannot be put back.
            signal.signal(number, signal.SIG_DFL if restored is None else restored)


class Forwarder:
    """Make it before the command starts, so that the witness sees all that the command sees."""

    def __init__(self) -> None:
        self._witness = None
        self._lock = threading.Lock()
        self._witnessed_at: dict[int, float] = {}
        if os.name == "posix":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
            # By its real path, which does not name us: `pkill -f tracewhy` must not look like a signal to the group.
            python = [os.path.realpath(sys.executable), "-I", "-S", "-c", _WITNESS]
            pipe = subprocess.PIPE
            self._witness = subprocess.Popen(python, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    @contextmanager
    def to(self, child: subprocess.Popen[bytes], resize: Callable[[], bool]) -> Iterator[None]:
        def on_signal(number: int, frame: object) -> None:
            if self._witness:  # on Windows, Ctrl-C and Ctrl-Break reach every process of the console
                # The command's own SIGWINCH may have come before its terminal had the new size.
                again = number == signal.SIGWINCH and resize()
                threading.Thread(target=self._pass_on, args=(child, number, again), daemon=True).start()

        self._tell(b"%10d" % child.pid)
        try:
            with handled(_SIGNALS, on_signal):
                yield
        finally:
            self.close()

    def close(self) -> None:
        if self._witness:
            self._witness.kill()
            self._witness.wait()

    def _tell(self, message: bytes) -> None:
        if self._witness and self._witness.stdin:
            with suppress(OSError):
                self._witness.stdin.write(message)

    def _pass_on(self, child: subprocess.Popen[bytes], number: int, again: bool) -> None:
        received_at = time.monotonic()
        time.sleep(_GRACE_SECONDS)
        with self._lock, suppress(OSError):
            self._tell(bytes([number]))
            if self._witness and self._witness.stdout and self._witness.stdout.read(1) == b"y":
                self._witnessed_at[number] = time.monotonic()
            # Pending signals of one number count as one, so an answer holds for all that we had received by then.
            if again or self._witnessed_at.get(number, 0) < received_at - _GRACE_SECONDS:
                child.send_signal(number)
            elif os.getpgid(child.pid) == child.pid and os.getpgrp() == os.getpid():
                os.killpg(child.pid, number)  # it made a group of its own, which alone would have been this one
