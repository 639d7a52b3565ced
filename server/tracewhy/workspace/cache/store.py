"""The cache: one SQLite file per project, in the cache folder. It may be deleted, damaged or full at any time."""

from __future__ import annotations

import contextlib
import marshal
import os
import re
import sqlite3
import sys
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from tracewhy.syntax.source import content_digest
from tracewhy.version import __version__
from tracewhy.workspace.cache.eviction import evict

T = TypeVar("T")

# Raise this when what is cached changes shape or meaning: the old file is then no longer opened.
_LAYOUT = 4
_MAX_BYTES = 500 << 20  # of all projects together
_OUR_FILE = re.compile(r"([0-9a-f]{24}-.+-py\d+\.sqlite)(-wal|-shm)?")
_MAX_VALUES = 50_000
_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS value (key TEXT UNIQUE, checksum INTEGER, data BLOB);
    CREATE TABLE IF NOT EXISTS document
        (id INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT UNIQUE, length INTEGER, checksum INTEGER);
    CREATE TABLE IF NOT EXISTS posting (word TEXT, batch INTEGER, entries BLOB, checksum INTEGER,
        PRIMARY KEY (word, batch)) WITHOUT ROWID;
"""


def cache_file(root: Path) -> Path:
    folder = os.environ.get("TRACEWHY_CACHE_DIR")
    if not folder:
        import platformdirs

        folder = platformdirs.user_cache_dir("tracewhy", appauthor=False)
    python = f"py{sys.version_info.major}{sys.version_info.minor}"  # marshal's format follows the version
    return Path(folder) / f"{content_digest(os.fsencode(root))}-{__version__}-{_LAYOUT}-{python}.sqlite"


def checksum(key: str, data: bytes = b"") -> int:
    """It covers the key too, so that an entry which has strayed to another key is not believed."""
    return zlib.crc32(data, zlib.crc32(key.encode(errors="replace")))


def _make_room(file: Path) -> None:
    stores: dict[str, list[Path]] = {}
    with contextlib.suppress(OSError):
        os.utime(file)  # reading alone would not mark it as used
    for path in file.parent.iterdir():
        if ours := _OUR_FILE.fullmatch(path.name):
            stores.setdefault(ours[1], []).append(path)
    evict(stores.values(), _MAX_BYTES)


class Store:
    """Never fails its caller: a damaged file is started afresh, and an unusable one is replaced by memory."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        self._was_reset = False
        self._held: dict[object, tuple[object, Any]] = {}
        self.generation = 0  # rises when the contents are lost

    def attempt(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work`, again on an empty store if this one lets it down."""
        with self._lock:
            while True:
                try:
                    return work(self._connect())
                except (sqlite3.Error, OSError) as error:
                    if self._file is None:
                        raise
                    self._start_afresh(self._file, error)

    def held(self, read: Callable[[sqlite3.Connection], T], *, renew: bool = False) -> T:
        """What `read` last gave, unless another process has written since. After a write of your own, `renew` it."""

        def work(db: sqlite3.Connection) -> T:
            version = db, db.execute("PRAGMA data_version").fetchone()
            if renew or read not in self._held or self._held[read][0] != version:
                self._held[read] = version, read(db)
            return cast(T, self._held[read][1])

        return self.attempt(work)

    def get(self, key: str) -> Any:
        query = "SELECT checksum, data FROM value WHERE key = ?"
        row = self.attempt(lambda db: db.execute(query, (ascii(key),)).fetchone())
        intact = row and isinstance(row[1], bytes) and checksum(key, row[1]) == row[0]
        return marshal.loads(row[1]) if intact else None

    def put(self, key: str, value: Any) -> None:
        data = marshal.dumps(value)

        def write(db: sqlite3.Connection) -> None:
            row = db.execute("REPLACE INTO value VALUES (?, ?, ?)", (ascii(key), checksum(key, data), data)).lastrowid
            db.execute("DELETE FROM value WHERE rowid < ?", ((row or 0) - _MAX_VALUES,))

        self.attempt(write)

    def remembered(self, key: str, compute: Callable[[], T]) -> T:
        """The value under `key`, computed if need be. It must be plain data; None is not kept."""
        value: T = self.get(key)
        if value is None and (value := compute()) is not None:
            self.put(key, value)
        return value

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                with contextlib.suppress(sqlite3.Error):
                    self._connection.close()
                self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            if self._file is not None:
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                _make_room(self._file)
            self._connection = sqlite3.connect(
                self._file or ":memory:", timeout=2, isolation_level=None, check_same_thread=False
            )
            self._connection.executescript(_SCHEMA)
        return self._connection

    def _start_afresh(self, file: Path, error: Exception) -> None:
        self.close()
        self.generation += 1
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
        if self._was_reset or not damaged:
            self._file = None
            return
        self._was_reset = True
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(OSError):
                os.unlink(f"{file}{suffix}")
