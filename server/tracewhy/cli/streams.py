"""Our own stdout and stderr, which may be closed, full, or in an encoding that cannot hold a report."""

from __future__ import annotations

import errno
import io
import os
import sys
from contextlib import suppress

TYPE_CHECKING = False  # importing `typing` would slow every start
if TYPE_CHECKING:
    from typing import TextIO


def prepare_streams() -> None:
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            # Or the next file to be opened would take the closed stream's number. Writing to this one fails too.
            placeholder = os.open(os.devnull, os.O_RDONLY)
            if number:
                setattr(sys, name, open(placeholder, "w", encoding="utf-8", closefd=False))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")  # whatever the locale, so that a diff applies
            stream.reconfigure(errors="backslashreplace")  # a trace may hold what the terminal cannot encode


def write(stream: TextIO, text: str) -> None:
    """Raises BrokenPipeError if the reader has left (`| head`), and TracewhyError for any other trouble."""
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        from tracewhy.model import TracewhyError

        with open(os.devnull, "wb") as nowhere:  # or Python would fail again when it flushes at exit
            os.dup2(nowhere.fileno(), stream.fileno())
        if isinstance(error, ConnectionError) or (os.name == "nt" and error.errno == errno.EINVAL):
            raise BrokenPipeError from error
        cause = "it is not open for writing" if error.errno == errno.EBADF else error.strerror
        raise TracewhyError(f"cannot write to {'stdout' if stream is sys.stdout else 'stderr'}: {cause}") from error


def say(text: str) -> None:
    """A line on stderr. If that cannot be written, there is nowhere left to complain."""
    from tracewhy.model import TracewhyError
    from tracewhy.render.text import printable

    with suppress(BrokenPipeError, TracewhyError):
        write(sys.stderr, printable(text) + "\n")


class StatusLine:
    """One line of progress on stderr, if that is a terminal. It is wiped at the end."""

    def __init__(self) -> None:
        self._shown = ""

    def __enter__(self) -> StatusLine:
        return self

    def __exit__(self, *_: object) -> None:
        self.show("")

    def show(self, text: str) -> None:
        if text != self._shown and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            from tracewhy.render.text import one_line

            self._shown = text
            print(f"\r\x1b[K{one_line(text, 78)}", end="", file=sys.stderr, flush=True)
