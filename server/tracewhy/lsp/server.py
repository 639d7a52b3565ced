"""The server's state, and its one duty towards the editor: keep what is shown equal to what is known."""

from __future__ import annotations

import asyncio
import logging
import shutil
import tempfile
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from tracewhy.lsp import words
from tracewhy.lsp.diagnostics import diagnostics
from tracewhy.lsp.documents import Documents
from tracewhy.lsp.explanation import Explanation
from tracewhy.lsp.folders import Folders
from tracewhy.version import __version__

logger = logging.getLogger(__name__)
T = TypeVar("T")

MAX_RECENT = 10
TYPING_PAUSE_SECONDS = 0.05


class Server(LanguageServer):
    def __init__(self) -> None:
        # The plain converter leaves the parameters of our own methods as dictionaries.
        super().__init__(
            "tracewhy", __version__, types.TextDocumentSyncKind.Full, converter_factory=converters.get_converter
        )
        self.documents = Documents()
        self.folders = Folders(self.documents)
        self.recent: list[Explanation] = []  # newest first
        self.shown: Explanation | None = None
        self.explaining: asyncio.Task[Any] | None = None
        self.leaving = asyncio.Event()
        self.was_initialized = False
        self.was_shut_down = False
        self.has_view = False
        # Each has its own threads, so frames never queue behind a ranking, nor either behind `git blame`.
        self.readers = ThreadPoolExecutor(3, "reader")
        self.ranker = ThreadPoolExecutor(1, "ranker")
        self.historian = ThreadPoolExecutor(1, "historian")
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._pending: asyncio.TimerHandle | None = None
        self._tasks: set[asyncio.Task[Any]] = set()
        self._scratch: Path | None = None

    def supports(self, capability: str) -> bool:
        found: object = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return bool(found)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run in the background. The loop keeps only a weak reference to a task."""
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def read(self, work: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.wrap_future(self.readers.submit(work, *arguments))

    def add(self, explanation: Explanation) -> None:
        others = [each for each in self.recent if each.key != explanation.key]
        self.recent = [explanation, *others[: MAX_RECENT - 1]]
        self.show(explanation)

    def remove(self, is_gone: Callable[[Explanation], bool]) -> None:
        self.recent = [each for each in self.recent if not is_gone(each)]
        self.show(self.shown if self.shown in self.recent else None)

    def show(self, explanation: Explanation | None) -> None:
        self.shown = explanation
        self.publish()

    def stop_explaining(self) -> None:
        if self.explaining:
            self.explaining.cancel()

    def follow(self, path: Path, text: str) -> None:
        """Move the marks in one file to its new text."""
        for explanation in self.recent:
            if tracked := explanation.files.get(explanation.folder.relative(path) or ""):
                tracked.update(text)
                if not self._pending:
                    self._pending = asyncio.get_running_loop().call_later(TYPING_PAUSE_SECONDS, self.publish)

    def publish(self) -> None:
        if self._pending:
            self._pending.cancel()
            self._pending = None
        wanted = diagnostics(self.shown, walk_apart=self.has_view) if self.shown else {}
        before, self._published = self._published, wanted
        # Emptied URIs go first: an opened file may be the same one, spelled the editor's way.
        for uri in [*(before.keys() - wanted.keys()), *wanted]:
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, wanted.get(uri, [])))
        if wanted != before and self.supports("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
        if self.has_view:
            self.protocol.notify("tracewhy/internal/recent", {"recent": [self._entry(each) for each in self.recent]})

    def _entry(self, explanation: Explanation) -> dict[str, Any]:
        return {
            "id": explanation.id,
            "title": words.title(explanation.report),
            "label": words.plain(explanation.label, 80),
            "shown": explanation is self.shown,
            "ranking": explanation.ranking,
        }

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, words.inert(message)))

    def scratch_folder(self) -> Path:
        """A private folder, outside the project, that lasts as long as the server."""
        self._scratch = self._scratch or Path(tempfile.mkdtemp(prefix="tracewhy-"))
        return self._scratch

    def report_server_error(self, error: Exception, source: object) -> None:
        """Log rather than pop up: a failed request has its error response already."""
        if not isinstance(error, JsonRpcException) or error.data:
            logger.error("%s %s", error, getattr(error, "data", ""))

    def close(self) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        self.folders.close()
