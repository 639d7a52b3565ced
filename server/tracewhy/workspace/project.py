"""What lives longer than one explanation: the file list, the caches and the jedi child."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from tracewhy.model import TracewhyError
from tracewhy.workspace.cache.store import Store, cache_file
from tracewhy.workspace.environment import Environment
from tracewhy.workspace.files.disk import Disk, Stamp
from tracewhy.workspace.files.listing import FileList, list_files
from tracewhy.workspace.files.parsed_file import RecentFiles
from tracewhy.workspace.git.runner import Git
from tracewhy.workspace.jedi.client import JediClient
from tracewhy.workspace.settings import Settings, load_settings
from tracewhy.workspace.watching import Watch
from tracewhy.workspace.workspace import Workspace


class _Listing(NamedTuple):
    settings: Settings
    files: FileList
    moves: Stamp | None  # of git's log of where HEAD has been
    watch: Watch


class Project:
    def __init__(
        self,
        root: Path,
        *,
        environment: Environment | None = None,
        cache: bool = True,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        if not root.is_dir():
            raise TracewhyError(f"the project root is not a folder: {root}")
        self.root = root.resolve()
        self._disk = Disk(self.root)
        self._store = Store(cache_file(self.root) if cache else None)
        self._environment = environment or Environment.find(self.root)
        self._jedi = JediClient(self.root, self._environment.folders)
        self._recent = RecentFiles()
        self._progress = progress
        self._lock = threading.Lock()
        self._is_stale = False
        self._listing: _Listing | None = None

    def snapshot(self, buffers: Mapping[str, str] | None = None, *, is_watched: bool = False) -> Workspace:
        """The project as it is now, with unsaved text in place of what is on disk.

        `is_watched` promises a call of `touch` for every change, so that the other files need not be checked.
        """
        git = Git(self.root)
        with self._lock:
            # A commit changes no file, but those that were new to git no longer are.
            listing, moves = self._listing, self._disk.stamp(".git/logs/HEAD")
            if listing is None or self._is_stale or moves != listing.moves:
                self._is_stale = False  # first, so that news that arrives meanwhile is not lost
                self._listing = None
                settings = load_settings(self._disk)
                files = list_files(self._disk, git, settings.excludes)
                files = listing.files if listing and listing.files.has_the_paths_of(files) else files
                listing = self._listing = _Listing(settings, files, moves, Watch())
        return Workspace(
            self._disk,
            listing.files,
            git,
            self._store,
            settings=listing.settings,
            buffers=buffers or {},
            environment=self._environment,
            jedi=self._jedi,
            recent=self._recent,
            watch=listing.watch if is_watched else None,
            progress=self._progress,
        )

    def list_ahead(self) -> None:
        """Let git list the files, on another core, while the caller imports what it needs."""

        def work() -> None:
            with suppress(TracewhyError):  # the snapshot that is used raises it again
                self.snapshot()

        threading.Thread(target=work, daemon=True).start()

    def invalidate(self) -> None:
        """Files may have come or gone: list them again for the next snapshot."""
        self._is_stale = True

    def touch(self, paths: Collection[str]) -> None:
        """These files have been written."""
        if listing := self._listing:
            listing.watch.touch(paths)

    def close(self) -> None:
        self._jedi.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
