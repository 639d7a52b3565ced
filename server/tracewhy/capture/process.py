"""Run a command as it would run alone, while keeping a transcript of what it prints.

A passing command pays for every import here, so nothing of the analysis is imported.
"""

from __future__ import annotations

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from tracewhy.capture.relay import Channel
from tracewhy.capture.signals import Forwarder
from tracewhy.capture.startup import with_hook
from tracewhy.programs import find_program

_STDOUT, _STDERR = 1, 2
_PYTHON_WITHOUT_HOOK = re.compile(r"(?i:py(thon[\d.]*)?(\.exe)?)( -\S+)* -[A-Za-z]*[IES]")


class Command:
    """A started command. Raises OSError if it cannot start."""

    def __init__(self, argv: Sequence[str], environment: Mapping[str, str], *, keep_stdout_free: bool = False) -> None:
        self.output_lock = threading.Lock()  # hold it to print between the command's writes
        # A stream that was closed holds a placeholder of ours, which the command does not inherit.
        routes = {stream: stream for stream in (_STDOUT, _STDERR) if os.name == "nt" or os.get_inheritable(stream)}
        # Two streams that end in one place share a channel, which keeps their order.
        if (len(routes) == 2 and Channel.same_destination(*routes)) or keep_stdout_free:
            routes = dict.fromkeys(routes, _STDERR)
        if sys.platform == "win32":
            from tracewhy.capture.relay.windows import CONSOLE_MARK, is_console

            if any(map(is_console, routes.values())):
                environment = with_hook(environment, console_mark=CONSOLE_MARK)
            # Only the hook can make Python write UTF-8 to our pipe, so without it Python keeps the console itself.
            words = " ".join([os.path.basename(argv[0]), *argv[1:]])
            if not keep_stdout_free and is_console(_STDOUT) and _PYTHON_WITHOUT_HOOK.match(words):
                del routes[_STDOUT]
        channels = {to: Channel(to, self.output_lock) for to in routes.values()}
        self._channels = list(channels.values())
        self.transcripts = [channel.transcript for channel in self._channels]
        stdout, stderr = (channels[routes[stream]].writer if stream in routes else None for stream in (1, 2))
        self._forwarder = Forwarder()
        try:
            # `<(...)` and make's job server hand over more than three descriptors.
            self._child = start(argv, env=environment, stdout=stdout, stderr=stderr, close_fds=os.name != "posix")
        except OSError:
            self._forwarder.close()
            raise
        finally:
            for channel in self._channels:
                os.close(channel.writer)

    def wait(self) -> int:
        """Relay until the command ends. The status is negative if a signal killed it."""
        relays = [threading.Thread(target=channel.relay, daemon=True) for channel in self._channels]
        with self._forwarder.to(self._child, lambda: sum(channel.resize() for channel in self._channels) > 0):
            for relay in relays:
                relay.start()
            status = self._child.wait()
        for channel in self._channels:
            channel.end()
        for relay in relays:
            relay.join()
        return status

    @property
    def write_error(self) -> OSError | None:
        """Why some of the command's output was lost."""
        return next((channel.write_error for channel in self._channels if channel.write_error), None)


def start(argv: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Start the user's command as a shell would."""
    name = argv[0]
    if sys.platform == "win32":
        # Windows starts `npm` only by its full name, `npm.cmd`. The current folder does not shadow the PATH.
        extensions = os.environ.get("PATHEXT", ".exe").lower().split(os.pathsep)
        found = None if os.path.dirname(name) else find_program(name, [each for each in extensions if each])
        return subprocess.Popen([found or shutil.which(name) or name, *argv[1:]], **options)
    if signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:  # the system would discard the command's status
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        options["preexec_fn"] = lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # Left to search the PATH, Popen would pass over a script with no #! line for a later program of its name.
    path = name if os.sep in name else shutil.which(name, path=options["env"].get("PATH")) or name
    try:
        return subprocess.Popen(argv, executable=path, **options)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
        with open(os.path.join(options.get("cwd", ""), path), "rb") as file:
            if b"\0" in file.readline(80):  # a program for another machine
                raise
        return subprocess.Popen(["/bin/sh", "--", path, *argv[1:]], **options)


def why_not_started(name: str, error: OSError) -> str:
    if not isinstance(error, FileNotFoundError):
        return f"cannot run {name}: {error.strerror}"
    if os.path.dirname(name) and os.path.exists(name):
        return f"cannot run {name}: the interpreter on its #! line was not found"
    hint = "; give the command and its arguments as separate words, or use `sh -c`" if " " in name else ""
    return f"cannot run {name}: command not found{hint}"
