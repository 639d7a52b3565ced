"""What lives longer than one explanation: the file list, the caches and the jedi child."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from tracewhy.model import TracewhyError
from tracewhy.workspace.cache.store import Store, cache_file
from tracewhy.workspace.environment import Environment
from tracewhy.workspace.files.disk import Disk
from tracewhy.workspace.files.listing import FileList, list_files
from tracewhy.workspace.files.parsed_file import RecentFiles
from tracewhy.workspace.git.runner import Git
from tracewhy.workspace.jedi.client import JediClient
from tracewhy.workspace.settings import Settings, load_settings
from tracewhy.workspace.workspace import Workspace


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
        self._listing: tuple[Settings, FileList] | None = None

    def snapshot(self, buffers: Mapping[str, str] | None = None) -> Workspace:
        """The project as it is now, with unsaved text in place of what is on disk."""
        git = Git(self.root)
        with self._lock:
            listing = self._listing
            if listing is None or self._is_stale:
                self._is_stale = False  # first, so that news that arrives meanwhile is not lost
                self._listing = None
                settings = load_settings(self._disk)
                files = list_files(self._disk, git, settings.excludes)
                listing = self._listing = (settings, files)
        return Workspace(
            self._disk,
            listing[1],
            git,
            self._store,
            settings=listing[0],
            buffers=buffers or {},
            environment=self._environment,
            jedi=self._jedi,
            recent=self._recent,
            progress=self._progress,
        )

    def invalidate(self) -> None:
        """Files may have come or gone: list them again for the next snapshot."""
        self._is_stale = True

    def warm(self) -> None:
        self.snapshot().index.refresh()

    def close(self) -> None:
        self._jedi.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
