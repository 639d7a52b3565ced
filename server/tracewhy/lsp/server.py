"""The server's state, and its one duty towards the editor: keep what is shown equal to what is known."""

from __future__ import annotations

import asyncio
import itertools
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from tracewhy.lsp.display import words
from tracewhy.lsp.display.diagnostics import diagnostics
from tracewhy.lsp.display.report_file import ReportFile
from tracewhy.lsp.state.documents import Documents
from tracewhy.lsp.state.explanation import Abilities, Explanation
from tracewhy.lsp.state.folders import Folder, Folders
from tracewhy.lsp.state.keeping import Keeper
from tracewhy.lsp.state.outcome import Outcome
from tracewhy.model import Verdict
from tracewhy.render import causes
from tracewhy.version import __version__
from tracewhy.workspace import Workspace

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
        self.abilities = Abilities()
        self.keeper: Keeper | None = None
        self.restored = asyncio.Event()  # what the last server showed is back, or there was nothing
        self.offered: Outcome | None = None  # the last command that the extension offered to explain
        self.report_file = ReportFile()
        # Each has its own threads, so frames never queue behind a ranking, nor either behind `git blame`.
        self.readers = ThreadPoolExecutor(3, "reader")
        self.ranker = ThreadPoolExecutor(1, "ranker")
        self.historian = ThreadPoolExecutor(1, "historian")
        self.writer = ThreadPoolExecutor(1, "writer")
        self._ids = itertools.count(1)
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._pending: asyncio.TimerHandle | None = None
        self._tasks: set[asyncio.Task[Any]] = set()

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

    def new_explanation(self, key: str, label: str, folder: Folder, workspace: Workspace) -> Explanation:
        return Explanation(
            next(self._ids), key, label, folder, workspace, self.documents, self.workspace.position_codec
        )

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
                    self._pending = asyncio.get_running_loop().call_later(TYPING_PAUSE_SECONDS, self.publish_marks)

    def publish(self) -> None:
        """After any change but the user's typing."""
        self.publish_marks()
        # Copies, since the writer must not see them change.
        shown = self.shown and replace(self.shown)
        self.writer.submit(self.report_file.refresh, shown)
        if self.keeper and self.restored.is_set():
            self.writer.submit(self.keeper.save, [replace(each) for each in self.recent], shown.key if shown else None)

    def publish_marks(self) -> None:
        if self._pending:
            self._pending.cancel()
            self._pending = None
        wanted = diagnostics(self.shown, walk_apart=self.abilities.has_view) if self.shown else {}
        before, self._published = self._published, wanted
        # Emptied URIs go first: an opened file may be the same one, spelled the editor's way.
        for uri in [*(before.keys() - wanted.keys()), *wanted]:
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, wanted.get(uri, [])))
        if wanted != before and self.supports("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
        if wanted != before and self.supports("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)
        if self.abilities.has_view:
            self.protocol.notify("tracewhy/internal/recent", {"recent": [self._entry(each) for each in self.recent]})

    def _entry(self, explanation: Explanation) -> dict[str, Any]:
        """`Recent` in client/src/protocol.ts."""
        report = explanation.report
        is_several = len(explanation.stories) > 1 or len(report.failures) > 1
        tally, is_one_story = causes.tally(explanation.stories), len(explanation.stories) == 1 and report.summary
        label = " · ".join(filter(None, (tally if is_several and is_one_story else "", explanation.label)))
        return {
            "id": explanation.id,
            "title": tally if is_several and not is_one_story else words.title(report),
            "label": words.plain(label, 80),
            "shown": explanation is self.shown,
            "ranking": explanation.ranking,
            "doubt": words.inert(words.doubt(report) or "") if report.summary else "",
            "canRerun": self.abilities.can_rerun(explanation),
            "cannotTell": report.verdict is Verdict.CANNOT_TELL,
        }

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, words.inert(message)))

    def report_server_error(self, error: Exception, source: object) -> None:
        """Log rather than pop up: a failed request has its error response already."""
        if not isinstance(error, JsonRpcException) or error.data:
            logger.error("%s %s", error, getattr(error, "data", ""))

    def close(self) -> None:
        self.writer.shutdown()
        self.report_file.remove()
        self.folders.close()
