"""Note what an unedited run does to the world, and stop an edited run that would do anything else.

This folder runs in the user's Python, from 3.8 on, and is loaded by `capture/hook/sitecustomize.py`. The audit hook
runs inside tests, so it binds all that it calls before a test can patch it.
"""

from __future__ import annotations

import os
import sys
from os import F_OK, _exit, access, close, fsdecode, getpid, sep, write
from os import open as open_descriptor

from _tracewhy_paths import real_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

STOPPED = 97  # the exit status of a run that the guard ended
FOLDER = os.environ.get("TRACEWHY_TRIAL_FOLDER", "")  # where this run and tracewhy talk to each other

_TEMPORARY = os.environ.get("TRACEWHY_TRIAL_TEMPORARY", "") + sep
_EDITED = os.environ.get("TRACEWHY_TRIAL_EDITED", "").split(os.pathsep)
_LOG = os.path.join(FOLDER, "effects")
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_NO_FILE = (os.devnull, "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/shm", ":memory:", "")
# For each event: what it does, and the positions of each path that it changes and of the folder that it starts from.
_CHANGES: dict[str, tuple[str, tuple[tuple[int, int | None], ...]]] = {
    "os.remove": ("delete", ((0, 1),)),
    "os.rmdir": ("delete", ((0, 1),)),
    "shutil.rmtree": ("delete", ((0, 1),)),
    "os.rename": ("write", ((0, 2), (1, 3))),
    "os.mkdir": ("write", ((0, 2),)),
    "os.link": ("write", ((0, 2), (1, 3))),
    "os.symlink": ("write", ((1, 2),)),
    "os.chmod": ("write", ((0, 2),)),
    "os.chown": ("write", ((0, 3),)),
    "os.utime": ("write", ((0, 3),)),
    "os.truncate": ("write", ((0, None),)),
}
_STARTS = {"subprocess.Popen": 1, "os.system": 0, "os.exec": 1, "os.posix_spawn": 1, "os.spawn": 2, "os.startfile": 0}
_OTHERS = ("open", "sqlite3.connect", "socket.bind", "socket.connect", "socket.sendto", "os.kill", "os.killpg")
_WATCHED = frozenset((*_CHANGES, *_STARTS, *_OTHERS, "os.fork", "os.forkpty"))


class Guard:
    def __init__(self) -> None:
        self.is_paused = False  # while the hook does work of its own
        self.has_connected = False
        self._allowed: set[str] | None = None
        self._seen: set[str] = set()
        self._listeners: list[Any] = []
        sys.addaudithook(self._on_event)
        self.note("guarded", "python")

    def enforce(self, spare_bytes: int) -> None:
        """From now on, allow only what the unedited runs did."""
        with open(os.environ["TRACEWHY_TRIAL_ALLOWED"], encoding="utf-8") as listing:
            self._allowed = set(listing.read().split("\n"))
        if sys.platform == "linux":  # macOS ignores the limit, and on Windows tracewhy sets one from outside
            import resource

            with open("/proc/self/statm") as sizes:
                limit = int(sizes.read().split()[5]) * resource.getpagesize() + spare_bytes
            soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
            resource.setrlimit(resource.RLIMIT_DATA, (limit if soft < 0 else min(limit, soft), hard))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def note(self, kind: str, target: str) -> None:
        if (line := _line(kind, target)) not in self._seen:
            self._seen.add(line)
            descriptor = open_descriptor(_LOG, _APPEND, 0o600)
            write(descriptor, line.encode() + b"\n")
            close(descriptor)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _WATCHED or self.is_paused or (event == "open" and arguments[0] is _LOG):
            return
        for kind, target in self._effects(event, arguments):
            self.has_connected |= kind in ("connect", "database")
            if self._allowed is None or kind == "read":
                self.note(kind, target)
            elif _line(kind, target) not in self._allowed:
                self.note("stopped", f"{kind} {target}")
                _exit(STOPPED)

    def _effects(self, event: str, arguments: tuple[Any, ...]) -> Iterator[tuple[str, str]]:
        if event == "open":
            if arguments[2] & _WRITING:
                yield from _changed("write", arguments[0])
            elif _EDITED[0] and type(arguments[0]) is not int and real_path(fsdecode(arguments[0])) in _EDITED:
                yield "read", "an edited file"
        elif event in _CHANGES:
            kind, positions = _CHANGES[event]
            for path, folder in positions if event != "os.mkdir" or not access(arguments[0], F_OK) else ():
                start = arguments[folder] if folder and folder < len(arguments) else None
                yield from _changed(kind, arguments[path], start)
        elif event == "sqlite3.connect":
            name, _, options = fsdecode(arguments[0]).replace("file:", "", 1).partition("?")
            yield from _changed("database", "" if "mode=memory" in options else name)
        elif event in _STARTS:
            given = arguments[_STARTS[event]]
            words = map(str, given if type(given) in (list, tuple) else str(given).split())
            yield "start", " ".join("TEMPORARY" if _TEMPORARY in word else word for word in words)
        elif event == "socket.bind":
            self._listeners.append(arguments[0])
        elif event.startswith("socket."):
            if not self._is_own(address := arguments[1]):
                yield "connect", str(address[:2] if type(address) is tuple else address)
        elif not (event == "os.kill" and arguments[0] == getpid()):
            yield "start" if "fork" in event else "signal", "a process"

    def _is_own(self, address: Any) -> bool:
        """A server that the test started in this process is no outside service."""
        names = [listener.getsockname() for listener in self._listeners if listener.fileno() >= 0]
        if type(address) is not tuple:
            return address in names
        is_local = address[0] in ("localhost", "127.0.0.1", "::1", "0.0.0.0", "")
        return is_local and any(type(name) is tuple and name[1] == address[1] for name in names)


def _changed(kind: str, path: Any, folder: int | None = None) -> Iterator[tuple[str, str]]:
    if type(path) is int or (name := fsdecode(path)) in _NO_FILE:
        return  # a descriptor was checked when it was opened
    if folder is not None and folder >= 0 and not name.startswith(sep):
        if sys.platform != "linux":
            return  # only Linux tells a descriptor's path. `rmtree` has named its own folder by now
        name = f"/proc/self/fd/{folder}/{name}"
    parent, _, last = name.rpartition(sep)
    # Deleting a link leaves its target alone.
    real = real_path(parent or name[: -len(last)] or ".") + sep + last if kind == "delete" and last else real_path(name)
    if not (real + sep).startswith(_TEMPORARY):
        yield kind, real


def _line(kind: str, target: str) -> str:
    return f"{kind} {target}".encode(errors="replace").decode().replace("\n", " ").replace("\r", " ")
