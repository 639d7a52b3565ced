"""Bound the cache folder's size and age. It may be a folder that the user also keeps other things in."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

MAX_DAYS = 30


def evict(entries: Iterable[list[Path]], max_bytes: int) -> None:
    """Keep the entries that were used last, as many as fit. The files of one entry go together."""
    measured = []
    for files in entries:
        with suppress(OSError):  # another process is evicting too
            statuses = [file.stat() for file in files]
            measured.append((max(each.st_mtime for each in statuses), sum(each.st_size for each in statuses), files))
    room, oldest = max_bytes, time.time() - MAX_DAYS * 86400
    for used, size, files in sorted(measured, reverse=True):
        if used >= oldest and size <= room:
            room -= size
            continue
        with suppress(OSError):  # Windows refuses while it is open
            for file in sorted(files):
                file.unlink()
