"""What relaying one stream takes on every system."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress

from tracewhy.capture.relay.transcript import Transcript

_READ_BYTES = 1 << 16
_DRAIN_SECONDS = 0.05
_DRAIN_BYTES = 2 << 20  # more than a pipe holds
_COPY = "import sys\nwhile data := sys.stdin.buffer.read1(): sys.stdout.buffer.write(data); sys.stdout.flush()"


class BaseChannel(ABC):
    """The command writes to `writer`, and `relay` copies that to one of our streams."""

    reader: int
    writer: int

    def __init__(self, destination: int, lock: threading.Lock) -> None:
        self.transcript = Transcript()
        self.write_error: OSError | None = None  # one that the command would have met alone, and was spared
        self._destination = destination
        self._lock = lock

    def relay(self) -> None:
        """Returns when the stream closes, or soon after `end`."""
        # An error is the end of a pseudo-terminal, or our own reader leaving; closing then tells the command so.
        with suppress(OSError, EOFError):
            while self._await_output():
                self._copy()
            deadline, room = time.monotonic() + _DRAIN_SECONDS, _DRAIN_BYTES
            while room > 0 and self._has_output(max(0, deadline - time.monotonic())):
                room -= self._copy()
            # Something that the command left running still holds the stream, and must be able to write after we exit.
            subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _COPY],
                stdin=self.reader,
                stdout=self._destination,
                stderr=subprocess.DEVNULL,
                cwd=os.path.dirname(sys.executable),
                start_new_session=True,
            )
        self._close()

    def _copy(self) -> int:
        if not (data := os.read(self.reader, _READ_BYTES)):
            raise EOFError
        with self._lock:
            self.transcript.add(data)
            try:
                self._write(data)
            except ConnectionError:
                raise
            except OSError as error:
                self.write_error = error
        return len(data)

    def _close(self) -> None:
        os.close(self.reader)

    def resize(self) -> bool:
        """Follow the terminal's size, and say whether it had changed."""
        return False

    @abstractmethod
    def end(self) -> None:
        """The command has ended."""

    @abstractmethod
    def _await_output(self) -> bool:
        """False once the command has ended."""

    @abstractmethod
    def _has_output(self, seconds: float) -> bool: ...

    @abstractmethod
    def _write(self, data: bytes) -> None:
        """Raises BrokenPipeError if the reader has left."""
