"""One view of the project. A file is read at most once, so every stage sees the same text."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from tracewhy.model import Definition
from tracewhy.workspace.disk import Disk
from tracewhy.workspace.file import File
from tracewhy.workspace.files import FileList
from tracewhy.workspace.git import Git
from tracewhy.workspace.languages import Language, language_of
from tracewhy.workspace.recent import Recent
from tracewhy.workspace.semantics import Semantics
from tracewhy.workspace.settings import Settings
from tracewhy.workspace.source import Source, decode_source
from tracewhy.workspace.store import Store
from tracewhy.workspace.syntax.outline import Outline

if TYPE_CHECKING:
    from tracewhy.workspace.history import History
    from tracewhy.workspace.index import Index
    from tracewhy.workspace.syntax.code import Body

MAX_GENERATED_BYTES = 32 * 1024 * 1024
RECENT_BYTES = 5_000_000  # of source; what is read from it takes about twenty times as much


class Workspace:
    def __init__(
        self,
        disk: Disk,
        files: FileList,
        git: Git,
        store: Store,
        *,
        settings: Settings,
        buffers: Mapping[str, str],
        semantics: Semantics | None = None,
        recent: Recent[File] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self.root = disk.root
        self.files = files
        self.git = git
        self.store = store
        self.settings = settings
        self.unsaved = frozenset(path for path in buffers if path in files)
        self.jedi_failed = False  # it is then not asked again, and answers are less sure
        self._disk = disk
        self._semantics = semantics
        self._progress = progress
        self._buffers = dict(buffers)
        self._recent = recent or Recent(RECENT_BYTES)
        self._files: dict[str, File] = {}
        self._digests: Mapping[str, str] = {}

    def file(self, path: str) -> File:
        if (file := self._files.get(path)) is None:
            # Once the index has checked the files' timestamps, one that we hold already need not be read.
            file = self._files[path] = self._recent.find((path, self._digests.get(path, ""))) or self._read(path)
        return file

    def _read(self, path: str) -> File:
        source = self._load(path)
        key, size = (path, source and source.digest), len(source.text) if source else 100
        return self._recent.find(key) or self._recent.keep(key, size, File(path, source, self.store))

    def source(self, path: str) -> Source | None:
        """None unless the path is a project file that holds readable text."""
        return self.file(path).source

    def saved(self, path: str) -> bytes | None:
        """A project file's exact bytes, line endings included; for an unsaved buffer, those of its text."""
        if path in self.unsaved and (source := self.source(path)):
            return source.data
        return self._disk.read(path) if path in self.files else None

    def read_excluded(self, path: str) -> Source | None:
        """A file under the root that need not be the project's own: build output, a source map."""
        return _as_source(self._disk.read(path, MAX_GENERATED_BYTES))

    def language(self, path: str) -> Language | None:
        return language_of(path) or self.file(path).language

    def outline(self, path: str) -> Outline:
        """The file's definitions and imports; none when it cannot be read."""
        return self.file(path).outline

    def body(self, definition: Definition) -> Body:
        """What the definition does, statement by statement. Those of nested definitions are their own."""
        return self.file(definition.file).body(definition)

    def goto(self, path: str, line: int, column: int) -> list[Definition]:
        """What jedi takes the Python name at this position to mean. Slow: ask only where syntax leaves a doubt."""
        semantics, source = self._semantics, self.source(path)
        if semantics is None or source is None or self.jedi_failed:
            return []

        def ask() -> list[tuple[str, int, str]] | None:
            places = semantics.goto(path, source.text, line, column)
            if places is None:
                self.jedi_failed = True
                return None
            return [(file, at, target.digest) for file, at in places if (target := self.source(file))]

        key = f"goto {path} {source.digest} {line} {column}"
        places = self.store.remembered(key, ask) or []
        if any(not (target := self.source(file)) or target.digest != digest for file, _, digest in places):
            fresh = ask()
            self.store.put(key, fresh)
            places = fresh or []
        return [self.outline(file).at(at) for file, at, _ in places]

    @cached_property
    def index(self) -> Index:
        from tracewhy.workspace.index import Index

        digests = self._disk.digests(self.files.product_sources, self.store)
        for path in self.unsaved.intersection(digests):
            if source := self.source(path):
                digests[path] = source.digest
        self._digests = digests
        return Index(digests, self._load, self.store, self._progress)

    @cached_property
    def history(self) -> History:
        from tracewhy.workspace.history import History

        return History(self)

    def _load(self, path: str) -> Source | None:
        if path in self.unsaved:
            return Source(self._buffers[path])
        return _as_source(self._disk.read(path)) if path in self.files else None


def _as_source(data: bytes | None) -> Source | None:
    text = None if data is None else decode_source(data)
    return None if text is None else Source(text)
