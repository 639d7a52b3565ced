"""One view of the project. A file is read at most once, so every stage sees the same text."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tracewhy.model import Definition
from tracewhy.syntax.languages import Language, language_of, product_sources
from tracewhy.syntax.outline import Outline
from tracewhy.syntax.source import Source, decode_source
from tracewhy.workspace.cache.store import Store
from tracewhy.workspace.environment import Environment
from tracewhy.workspace.files.disk import Disk
from tracewhy.workspace.files.listing import FileList
from tracewhy.workspace.files.parsed_file import ParsedFile, RecentFiles
from tracewhy.workspace.git.runner import Git
from tracewhy.workspace.jedi.client import JediClient
from tracewhy.workspace.jedi.library import Library
from tracewhy.workspace.settings import Settings
from tracewhy.workspace.watching import Watch

if TYPE_CHECKING:
    from tracewhy.syntax.body import Body
    from tracewhy.workspace.cache.index import Index
    from tracewhy.workspace.git.history import History

MAX_GENERATED_BYTES = 32 * 1024 * 1024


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
        environment: Environment | None = None,
        jedi: JediClient | None = None,
        recent: RecentFiles | None = None,
        watch: Watch | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self.root = disk.root
        self.files = files
        self.git = git
        self.store = store
        self.settings = settings
        self.environment = environment or Environment()
        self.jedi_failed = False  # it is then not asked again, and answers are less sure
        self.was_jedi_missed = False  # there was a question for it, in a view that does without it
        self._disk = disk
        self._jedi = jedi
        self._progress = progress
        self._buffers = {path: Source(text) for path, text in buffers.items() if path in files}
        self._recent = recent or RecentFiles()
        self._files: dict[str, ParsedFile] = {}
        self._watch = watch or Watch()

    @cached_property
    def unsaved(self) -> frozenset[str]:
        """A file that is merely open in the editor is not among them."""
        on_disk = ((path, _as_source(self._disk.read(path))) for path in self._buffers)
        return frozenset(path for path, saved in on_disk if not saved or saved.text != self._buffers[path].text)

    def file(self, path: str) -> ParsedFile:
        if (file := self._files.get(path)) is None:
            file = self._files[path] = self._open(path)
        return file

    def source(self, path: str) -> Source | None:
        """None unless the path is a project file that holds readable text."""
        return self.file(path).source

    def text(self, path: str) -> Source:
        """The same, but empty in place of None."""
        return self.source(path) or Source("")

    def line(self, path: str, number: int) -> str:
        return self.text(path).line(number)

    def saved(self, path: str) -> bytes | None:
        """A project file's exact bytes, line endings included; for an unsaved buffer, those of its text."""
        if path in self.unsaved and (source := self.source(path)):
            return source.data
        return self._disk.read(path) if path in self.files else None

    def read_excluded(self, path: str) -> Source | None:
        """A file under the root that need not be the project's own: build output, a source map."""
        return _as_source(self._disk.read(path, MAX_GENERATED_BYTES))

    def oversize(self, path: str) -> str | None:
        """Why a file under the root is not read, if that is for its size."""
        return self._disk.oversize(path) if path in self.files else self._disk.oversize(path, MAX_GENERATED_BYTES)

    def language(self, path: str) -> Language | None:
        return language_of(path) or self.file(path).language

    def outline(self, path: str) -> Outline:
        """The file's definitions and imports; none when it cannot be read."""
        return (self._files.get(path) or self.file(path)).outline

    def body(self, definition: Definition) -> Body:
        """What the definition does, statement by statement. Those of nested definitions are their own."""
        return (self._files.get(definition.file) or self.file(definition.file)).body(definition)

    def goto(self, path: str, line: int, column: int) -> list[Definition]:
        """What jedi takes the Python name at this position to mean. Slow: ask only where syntax leaves a doubt."""
        # The answer can hang on any file of the project, or on one that is absent, so it is never cached.
        places = self._ask_jedi("goto", path, self.text(path).text, line, column)
        return [self.outline(file).at(at) for file, at in places or () if file in self.files]

    @cached_property
    def library(self) -> Library:
        return Library(self.environment, self.store, self._ask_jedi)

    @cached_property
    def index(self) -> Index:
        from tracewhy.workspace.cache.index import Index

        def read(touched: Collection[str] | None) -> dict[str, str]:
            if touched is None:
                return self._disk.digests(self.files.product_sources, self.store)
            paths = product_sources(path for path in touched if path in self.files)
            return {
                path: self._disk.digest(path, data) for path in paths if (data := self._disk.read(path)) is not None
            }

        digests = self._watch.digests.get(read)
        digests |= {path: self._buffers[path].digest for path in self.unsaved if path in digests}
        return Index(digests, self._load_with_digest, self.store, self._progress)

    @cached_property
    def history(self) -> History:
        from tracewhy.workspace.git.history import History

        new = self.files.untracked | self.unsaved
        return History(self.git, self.store, self.files, new, self.source, self._watch.edited)

    def without_jedi(self) -> Workspace:
        """The same view, for an answer that must not wait."""
        quick = copy.copy(self)
        quick._jedi, quick.index, quick.history = None, self.index, self.history
        quick.library = Library(self.environment, self.store, quick._ask_jedi)
        return quick

    def _open(self, path: str) -> ParsedFile:
        if path not in self.files:
            return ParsedFile(path, None, self.store)
        buffer = self._buffers[path] if path in self.unsaved else None
        version = None if buffer else self._disk.version(path)
        if version and (known := self._recent.find(path, version)):
            return known
        source = buffer or _as_source(self._disk.read(path))
        return self._recent.share(ParsedFile(path, source, self.store), version)

    def prepare(self, path: str) -> None:
        """Put the file's outline in the cache, and keep nothing in memory."""
        _ = ParsedFile(path, _as_source(self._disk.read(path)), self.store).outline

    def _ask_jedi(self, ask: str, path: str, text: str, line: int, column: int) -> Any:
        if self._jedi is None or self.jedi_failed:
            self.was_jedi_missed = self._jedi is None
            return None
        answer = self._jedi.ask(ask, path, text, line, column)
        self.jedi_failed = answer is None
        return answer

    def _load_with_digest(self, path: str) -> tuple[str, Source | None]:
        if path in self.unsaved:
            return self._buffers[path].digest, self._buffers[path]
        data = self._disk.read(path)
        return self._disk.digest(path, data or b""), _as_source(data)


def _as_source(data: bytes | None) -> Source | None:
    text = None if data is None else decode_source(data)
    return None if text is None else Source(text)
