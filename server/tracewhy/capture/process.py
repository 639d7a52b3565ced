"""Run a command as it would run alone, while keeping a transcript of what it prints.

A passing command pays for every import here, so nothing of the analysis is imported.
"""

from __future__ import annotations

import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from tracewhy.capture.transcript import Transcript

_POSIX = os.name == "posix"
if _POSIX:
    from tracewhy.capture import terminal

_STDOUT, _STDERR = 1, 2
_READ_BYTES = 1 << 16
_DRAIN_SECONDS = 0.05
_DRAIN_BYTES = 2 << 20  # more than a pipe holds
_INTERRUPT_DELAY_SECONDS = 0.2


class Command:
    """A started command. Raises OSError if it cannot start."""

    def __init__(self, argv: Sequence[str], environment: Mapping[str, str], *, keep_stdout_free: bool = False) -> None:
        self.output_lock = threading.Lock()  # hold it to print between the command's writes
        # Two streams that end in one place share a channel, which keeps their order.
        merged = keep_stdout_free or _same_destination(_STDOUT, _STDERR)
        self._channels = [_Channel(fd, self.output_lock) for fd in ([_STDERR] if merged else [_STDOUT, _STDERR])]
        self.transcripts = [channel.transcript for channel in self._channels]
        try:
            self._child = subprocess.Popen(
                [find_program(argv[0]), *argv[1:]],
                env=environment,
                stdout=self._channels[0].writer,
                stderr=self._channels[-1].writer,
                close_fds=False,  # `<(...)` and make's job server hand over more than three
            )
        finally:
            for channel in self._channels:
                os.close(channel.writer)

    def wait(self) -> int:
        """Relay until the command ends. The status is negative if a signal killed it."""
        ended, announce_end = os.pipe()
        relays = [threading.Thread(target=channel.relay, args=(ended,), daemon=True) for channel in self._channels]
        with self._signals_passed_on():
            for relay in relays:
                relay.start()
            status = self._child.wait()
        os.close(announce_end)
        for relay in relays:
            relay.join()
        os.close(ended)
        return status

    @contextmanager
    def _signals_passed_on(self) -> Iterator[None]:
        handlers = {"SIGINT": self._on_key, "SIGQUIT": self._on_key, "SIGWINCH": self._on_resize}
        handlers |= dict.fromkeys(("SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"), self._pass_on)
        previous = {
            number: signal.signal(number, handler)
            for name, handler in handlers.items()
            if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN
        }
        try:
            yield
        finally:
            for number, restored in previous.items():
                signal.signal(number, restored)

    def _pass_on(self, number: int, frame: object = None) -> None:
        with suppress(OSError):
            self._child.send_signal(number)

    def _on_key(self, number: int, frame: object = None) -> None:
        if _POSIX and not terminal.in_foreground():
            # If the whole group was signalled, the command has it already; let it clean up before a second one.
            timer = threading.Timer(_INTERRUPT_DELAY_SECONDS, self._pass_on, (number,))
            timer.daemon = True
            timer.start()

    def _on_resize(self, number: int, frame: object = None) -> None:
        for channel in self._channels:
            if channel.stand_in:
                channel.stand_in.resize()
        self._pass_on(number)  # its own copy may have come before the new size


class _Channel:
    """Carries one of the command's streams to one of ours."""

    def __init__(self, destination: int, lock: threading.Lock) -> None:
        self.transcript = Transcript()
        self.stand_in = None
        self._destination = destination
        self._lock = lock
        if _POSIX and os.isatty(destination):
            with suppress(OSError):  # with no pseudo-terminal to be had, a pipe loses only the colour
                self.stand_in = terminal.StandIn(destination)
        self._reader, self.writer = (self.stand_in.reader, self.stand_in.writer) if self.stand_in else os.pipe()

    def relay(self, ended: int) -> None:
        # An error is the end of a pseudo-terminal, or our own reader leaving; closing then tells the command so.
        with suppress(OSError):
            self._relay(ended)
        os.close(self._reader)
        if self.stand_in:
            self.stand_in.restore_modes()

    def _relay(self, ended: int) -> None:
        while not _POSIX or self._await_output(ended):
            if not self._copy():
                return
        deadline, room = time.monotonic() + _DRAIN_SECONDS, _DRAIN_BYTES
        while room > 0 and select.select([self._reader], [], [], max(0, deadline - time.monotonic()))[0]:
            if not (copied := self._copy()):
                return
            room -= copied
        # Something that the command left running still holds the stream, and must be able to write after we exit.
        subprocess.Popen(["cat"], stdin=self._reader, stdout=self._destination, stderr=subprocess.DEVNULL)

    def _await_output(self, ended: int) -> bool:
        """False once the command has ended."""
        while True:
            keyboards = self.stand_in.keyboards() if self.stand_in else []
            ready = select.select([self._reader, ended, *keyboards], [], [])[0]
            if ended in ready or self._reader in ready:
                return ended not in ready
            if self.stand_in:
                self.stand_in.pass_keys()

    def _copy(self) -> int:
        data = os.read(self._reader, _READ_BYTES)
        if self.stand_in:
            self.stand_in.mirror_modes()
        unwritten = memoryview(data)
        with self._lock:
            self.transcript.add(data)
            while unwritten:
                try:
                    unwritten = unwritten[os.write(self._destination, unwritten) :]
                except BlockingIOError:  # Node makes a shared terminal non-blocking
                    select.select([], [self._destination], [])
        return len(data)


def find_program(name: str) -> str:
    """Windows starts `npm` only by its full name, `npm.cmd`."""
    if _POSIX:
        return name
    import shutil

    return shutil.which(name) or name


def why_not_started(name: str, error: OSError) -> str:
    if not isinstance(error, FileNotFoundError):
        return f"cannot run {name}: {error.strerror}"
    if os.path.dirname(name) and os.path.exists(name):
        return f"cannot run {name}: the interpreter on its #! line was not found"
    hint = "; give the command and its arguments as separate words, or use `sh -c`" if " " in name else ""
    return f"cannot run {name}: command not found{hint}"


def _same_destination(first: int, second: int) -> bool:
    try:
        return _POSIX and os.path.sameopenfile(first, second)
    except OSError:
        return False
