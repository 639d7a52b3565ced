"""A pipe in place of a pipe or a file, and a pseudo-terminal in place of a terminal."""

from __future__ import annotations

import fcntl
import os
import select
import stat
import threading
from contextlib import suppress

from tracewhy.capture.relay.channel import BaseChannel
from tracewhy.capture.relay.terminal import StandIn


class PosixChannel(BaseChannel):
    same_destination = staticmethod(os.path.sameopenfile)

    def __init__(self, destination: int, lock: threading.Lock) -> None:
        super().__init__(destination, lock)
        self._terminal = None
        if os.isatty(destination):
            with suppress(OSError):  # with no pseudo-terminal to be had, a pipe loses only the colour
                self._terminal = StandIn(destination)
        self.reader, self.writer = (self._terminal.reader, self._terminal.writer) if self._terminal else os.pipe()
        self._ended, self._announce_end = os.pipe()
        # The writing end of a pipe turns readable when its reader leaves.
        only_written = fcntl.fcntl(destination, fcntl.F_GETFL) & os.O_ACCMODE == os.O_WRONLY
        self._pipes = [destination] if only_written and stat.S_ISFIFO(os.fstat(destination).st_mode) else []
        if select.select(self._pipes, [], [], 0)[0]:
            os.dup2(destination, self.writer, inheritable=False)  # so that the command's very first write fails

    def end(self) -> None:
        os.close(self._announce_end)

    def resize(self) -> bool:
        return self._terminal is not None and self._terminal.resize()

    def _await_output(self) -> bool:
        while True:
            keyboards = self._terminal.keyboards() if self._terminal else []
            ready = select.select([self.reader, self._ended, *keyboards, *self._pipes], [], [])[0]
            if self._ended in ready or self.reader in ready:
                return self._ended not in ready
            if not self._terminal:
                raise BrokenPipeError
            self._terminal.pass_keys()

    def _has_output(self, seconds: float) -> bool:
        return bool(select.select([self.reader], [], [], seconds)[0])

    def _write(self, data: bytes) -> None:
        if self._terminal:
            self._terminal.mirror_modes()
        unwritten = memoryview(data)
        while unwritten:
            try:
                unwritten = unwritten[os.write(self._destination, unwritten) :]
            except BlockingIOError:  # Node makes a shared terminal non-blocking
                select.select([], [self._destination], [])

    def _close(self) -> None:
        super()._close()
        if self._terminal:
            self._terminal.restore_modes()
        elif self._destination == 1:  # no report follows on a relayed stdout, so its reader may see the end now
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), 1)
