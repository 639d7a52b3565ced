"""A pipe in place of any stream. One that stands for the console carries UTF-8, as the console would."""

from __future__ import annotations

import codecs
import errno
import os
import sys
import threading
import time

from tracewhy.capture.relay.channel import BaseChannel

assert sys.platform == "win32"

import _winapi  # noqa: E402
import ctypes  # noqa: E402
import msvcrt  # noqa: E402

CONSOLE_MARK = "tracewhy console"
_PIPE_BYTES = 1 << 20
_POLL_SECONDS = 0.005  # Windows cannot wait for a pipe and for something else at once


def is_console(descriptor: int) -> bool:
    """`os.isatty` says the same of NUL."""
    try:
        return bool(os.get_terminal_size(descriptor))
    except (OSError, ValueError):
        return False


class WindowsChannel(BaseChannel):
    def __init__(self, destination: int, lock: threading.Lock) -> None:
        super().__init__(destination, lock)
        self._ended = threading.Event()
        self._console = open(destination, "wb", closefd=False) if is_console(destination) else None  # noqa: SIM115
        self._partial_character = b""
        name = rf"\\.\pipe\tracewhy-{os.urandom(16).hex()}"
        mode = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
        self._pipe = _winapi.CreateNamedPipe(name, mode, _winapi.PIPE_WAIT, 1, _PIPE_BYTES, _PIPE_BYTES, 0, 0)
        self.reader = msvcrt.open_osfhandle(self._pipe, os.O_NOINHERIT)
        self.writer = os.open(name, os.O_RDWR | os.O_BINARY)
        if self._console:
            os.write(self.reader, CONSOLE_MARK.encode())  # by this the hook tells our pipe from any other

    @staticmethod
    def same_destination(first: int, second: int) -> bool:
        handles = (ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)) for descriptor in (first, second))
        on_console = is_console(first) and is_console(second)
        return on_console or bool(ctypes.windll.kernelbase.CompareObjectHandles(*handles))

    def end(self) -> None:
        self._ended.set()

    def _await_output(self) -> bool:
        while not self._ended.is_set():
            if self._has_output(_POLL_SECONDS):
                return True
        return False

    def _has_output(self, seconds: float) -> bool:
        if not _winapi.PeekNamedPipe(self._pipe)[0]:
            time.sleep(seconds)
        return bool(_winapi.PeekNamedPipe(self._pipe)[0])

    def _write(self, data: bytes) -> None:
        if self._console:
            data, self._partial_character = self._partial_character + data, b""
            try:
                whole = codecs.utf_8_decode(data)[1]
            except UnicodeDecodeError:
                pass  # an older program writes in the console's code page, which is how plain bytes are shown
            else:
                self._console.write(data[:whole])
                self._console.flush()
                data, self._partial_character = b"", data[whole:]
        try:
            while data:
                data = data[os.write(self._destination, data) :]
        except OSError as error:
            if error.errno == errno.EINVAL:  # how Windows says that the reader has left
                raise BrokenPipeError from error
            raise
