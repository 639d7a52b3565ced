"""A pseudo-terminal that stands between a program's output and the real terminal. POSIX only.

The program keeps the real terminal for input and for job control, so Ctrl-C, Ctrl-Z and type-ahead need no help.
"""

from __future__ import annotations

import os
import termios
from contextlib import suppress
from typing import Any

_OUTPUT_FLAGS, _LOCAL_FLAGS = 1, 3


class StandIn:
    def __init__(self, real: int) -> None:
        self._real = real
        self._original = termios.tcgetattr(real)
        self.reader, self.writer = os.openpty()
        # The real terminal turns "\n" into "\r\n"; doing it here too would do it twice.
        termios.tcsetattr(self.writer, termios.TCSANOW, _with_output_processing(self._original, 0))
        self._modes = termios.tcgetattr(self.writer)
        self._mirrored = False
        self.resize()

    def resize(self) -> bool:
        """Take the real terminal's size, and say whether it had changed."""
        with suppress(termios.error, OSError):
            if (size := termios.tcgetwinsize(self._real)) != termios.tcgetwinsize(self.reader):
                termios.tcsetwinsize(self.reader, size)
                return True
        return False

    def mirror_modes(self) -> None:
        """curses sets the keyboard's modes through its output, and they must reach the terminal with the keyboard."""
        with suppress(termios.error):
            if (modes := termios.tcgetattr(self.reader)) != self._modes:
                self._modes, self._mirrored = modes, True
                processing = self._original[_OUTPUT_FLAGS] & termios.OPOST
                termios.tcsetattr(self._real, termios.TCSANOW, _with_output_processing(modes, processing))

    def keyboards(self) -> list[int]:
        """The real terminal, while a pager waits for keys on this one.

        `less` reads the terminal of its stderr, not its stdin. Unlike curses, it turns output processing back on.
        """
        paging = self._modes[_OUTPUT_FLAGS] & termios.OPOST and not self._modes[_LOCAL_FLAGS] & termios.ICANON
        return [self._real] if paging else []

    def pass_keys(self) -> None:
        self.mirror_modes()
        if self.keyboards():
            os.write(self.reader, os.read(self._real, 1024))

    def restore_modes(self) -> None:
        if self._mirrored:
            with suppress(termios.error):
                termios.tcsetattr(self._real, termios.TCSANOW, self._original)


def _with_output_processing(modes: list[Any], flag: int) -> list[Any]:
    changed = list(modes)
    changed[_OUTPUT_FLAGS] = modes[_OUTPUT_FLAGS] & ~termios.OPOST | flag
    return changed
