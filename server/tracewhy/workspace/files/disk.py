"""Raw access to the files under the root, and to nothing else."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tracewhy.syntax.source import content_digest

if TYPE_CHECKING:
    from tracewhy.workspace.cache.store import Store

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

    def digests(self, paths: Iterable[str], store: Store) -> dict[str, str]:
        """A key for each readable file's content. Only the files whose size or timestamp changed are read."""
        known = self._known if self._known is not None else store.get("digests") or {}
        settled_before = time.time_ns() - _SETTLING_NANOSECONDS
        digests, settled = {}, {}
        for path in paths:
            try:
                status = os.stat(self._prefix + path)
            except (OSError, ValueError):
                continue
            changed = max(status.st_mtime_ns, status.st_ctime_ns)
            entry = known.get(path)
            if entry is None or entry[0] != changed or entry[1] != status.st_size:
                if (data := self.read(path)) is None:
                    continue
                entry = (changed, status.st_size, self.digest(path, data))
            digests[path] = entry[2]
            if changed < settled_before:
                settled[path] = entry
        if settled != known:
            store.put("digests", settled)
        self._known = settled
        return digests
