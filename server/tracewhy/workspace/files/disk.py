"""Raw access to the files under the root, and to nothing else."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tracewhy.syntax.source import content_digest

if TYPE_CHECKING:
    from tracewhy.workspace.cache.store import Store

Stamp = tuple[int, int]  # when a file was last changed, and its size

MAX_SOURCE_BYTES = 2 * 1024 * 1024
# A file written this recently could be written again without its timestamp changing.
_SETTLING_NANOSECONDS = 2_000_000_000


class Disk:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._prefix = os.path.join(root, "")
        self._known: dict[str, tuple[int, int, str]] | None = None

    def read(self, path: str, limit: int = MAX_SOURCE_BYTES) -> bytes | None:
        """None for anything but a readable regular file of at most `limit` bytes that really lies under the root."""
        try:
            real = os.path.realpath(self._prefix + path, strict=True)
            status = os.stat(real)
            if not real.startswith(self._prefix) or not stat.S_ISREG(status.st_mode) or status.st_size > limit:
                return None
            with open(real, "rb") as file:
                return file.read(limit)
        except (OSError, ValueError):
            return None

    def oversize(self, path: str, limit: int = MAX_SOURCE_BYTES) -> str | None:
        """Why the file is not read, if that is for its size."""
        try:
            size = (
                os.stat(self._prefix + path).st_size
                if os.path.realpath(self._prefix + path).startswith(self._prefix)
                else 0
            )
        except (OSError, ValueError):
            return None
        return f"{path} is too large to read: the limit is {limit >> 20} MB" if size > limit else None

    def digest(self, path: str, data: bytes) -> str:
        return content_digest(data)

    def stamp(self, path: str) -> Stamp | None:
        try:
            status = os.stat(self._prefix + path)
        except (OSError, ValueError):
            return None
        return max(status.st_mtime_ns, status.st_ctime_ns), status.st_size

    def version(self, path: str) -> Hashable | None:
        """A key that changes whenever the file does, and needs no reading. None if there is no such key."""
        stamp = self.stamp(path)
        return stamp if stamp and _has_settled(stamp) else None

    def digests(self, paths: Iterable[str], store: Store) -> dict[str, str]:
        """A key for each readable file's content. Only the files whose size or timestamp changed are read."""
        known = self._known if self._known is not None else store.get("digests") or {}
        digests: dict[str, str] = {}
        settled: dict[str, tuple[int, int, str]] = {}
        for path in paths:
            if (stamp := self.stamp(path)) is None:
                continue
            entry = known.get(path)
            if entry is None or entry[:2] != stamp:
                is_settled = _has_settled(stamp)
                if (data := self.read(path)) is None:
                    continue
                digests[path] = self.digest(path, data)
                settled |= {path: (*stamp, digests[path])} if is_settled else {}
            else:
                digests[path], settled[path] = entry[2], entry
        if settled != known:
            store.put("digests", settled)
        self._known = settled
        return digests


def _has_settled(stamp: Stamp) -> bool:
    return stamp[0] < time.time_ns() - _SETTLING_NANOSECONDS
