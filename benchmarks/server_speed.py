"""How fast a warm language server answers, and whether its memory stays flat. Linux only, as it reads /proc.

    python -m benchmarks.server_speed ROOT TRACE... [--explanations 1000] [--peer CHECKOUT]

Each TRACE is a file that holds a failure of the project at ROOT. The server starts with an empty cache, and rests
between questions. Before each one a buffer is edited, as it would be between two runs of a user's tests.
"""

from __future__ import annotations

import argparse
import asyncio
import itertools
import os
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.versions import COMMAND, Version, add_peer_option, versions

POLL_SECONDS = 0.02
REST_SECONDS = 0.2


class Editor:
    def __init__(self, version: Version) -> None:
        self.version = version
        self.edits = itertools.count(1)
        self.client = LanguageClient("server-speed", "1")
        self.timings: dict[str, list[float]] = defaultdict(list)
        self.first_mark: float | None = None
        self.last_marked: tuple[types.TextDocumentIdentifier, types.Position] | None = None
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self._published(params))
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda _: None)

    async def start(self, root: Path, cache: Path) -> None:
        await self.client.start_io(*COMMAND, "lsp", env=self.version.environment(cache))
        watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
        capabilities = types.ClientCapabilities(types.WorkspaceClientCapabilities(did_change_watched_files=watching))
        await self.client.initialize_async(types.InitializeParams(capabilities, root_uri=root.as_uri()))
        self.client.initialized(types.InitializedParams())

    async def rest(self) -> None:
        spent = -1.0
        while spent != (spent := self.cpu_seconds()):
            await asyncio.sleep(REST_SECONDS)

    def edit(self, file: Path) -> None:
        number = next(self.edits)
        text = f"{file.read_text(encoding='utf-8')}\n# edit {number}\n"
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(file.as_uri(), "python", number, text))
        )

    async def stop(self) -> None:
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()  # type: ignore[no-untyped-call]

    async def explain(self, text: str, label: str = "", *, hovering: bool = False) -> None:
        self.first_mark, spent, started = None, self.cpu_seconds(), time.perf_counter()
        answer = self.client.protocol.send_request_async("tracewhy/explain", {"text": text})
        while hovering and not (await asyncio.wait([answer], timeout=POLL_SECONDS))[0]:
            await self.look("while ranking")
        await answer
        if label:
            self.timings[f"suspects, {label}"].append(time.perf_counter() - started)
            self.timings[f"server CPU, {label}"].append(self.cpu_seconds() - spent)
            if self.first_mark:
                self.timings[f"frames, {label}"].append(self.first_mark - started)

    async def look(self, label: str) -> None:
        if self.last_marked:
            document, position = self.last_marked
            hover, lenses = types.HoverParams(document, position), types.CodeLensParams(document)
            await self._time(f"hover, {label}", self.client.text_document_hover_async(hover))
            await self._time(f"lenses, {label}", self.client.text_document_code_lens_async(lenses))

    @property
    def process(self) -> Path:
        assert self.client._server
        return Path("/proc", str(self.client._server.pid))

    def cpu_seconds(self) -> float:
        """The server's own, which other load on the machine hardly changes."""
        user, system = (self.process / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> list[float]:
        """The resident memory of the server, and then of each child: jedi, or a git command that is under way."""
        server = self.process
        children = [child for listing in server.glob("task/*/children") for child in listing.read_text().split()]
        statuses = []
        for folder in (server, *(Path("/proc", child) for child in children)):
            with suppress(OSError):  # a git command that has just ended
                statuses.append((folder / "status").read_text())
        return [int(status.partition("VmRSS:")[2].split()[0]) / 1024 for status in statuses if "VmRSS:" in status]

    async def _time(self, name: str, request: Awaitable[object]) -> None:
        started = time.perf_counter()
        await request
        self.timings[name].append(time.perf_counter() - started)

    def _published(self, params: types.PublishDiagnosticsParams) -> None:
        if params.diagnostics:
            self.first_mark = self.first_mark or time.perf_counter()
            self.last_marked = types.TextDocumentIdentifier(params.uri), params.diagnostics[0].range.start


async def measure(root: Path, traces: list[Path], explanations: int, editors: list[Editor], cache: Path) -> None:
    first, *texts = (trace.read_text(encoding="utf-8", errors="replace") for trace in traces)
    edited = min(root.glob("*/*.py"))
    for editor in editors:
        await editor.start(root, cache)
        await editor.explain(first, "first after start")
        await editor.rest()
    for label, text, editor in itertools.product(("a new trace", "the same again"), texts, editors):
        editor.edit(edited)
        await editor.explain(text, label)
        await editor.look("idle")
        await editor.rest()
    for text, editor in itertools.product(texts, editors):
        await editor.explain(text, hovering=True)
    print(f"{'milliseconds':40}{'median':>8}{'p95':>8}{'samples':>9}")
    for name, editor in itertools.product(sorted(editors[0].timings), editors):
        seconds = sorted(editor.timings[name])
        median, slow = statistics.median(seconds), seconds[int(0.95 * (len(seconds) - 1) + 0.5)]
        print(f"{name:34}{editor.version.name:6}{1000 * median:8.1f}{1000 * slow:8.1f}{len(seconds):9}")
    for number, text in enumerate(itertools.islice(itertools.cycle(texts), explanations), 1):
        editors[0].edit(edited)
        await editors[0].explain(text)
        if number % max(explanations // 5, 1) == 0:
            await editors[0].rest()
            own, *children = editors[0].megabytes()
            print(f"{own:.0f} MB, and {sum(children):.0f} in child processes, after {number} more explanations")
    for editor in editors:
        await editor.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("traces", type=Path, nargs="+")
    parser.add_argument("--explanations", type=int, default=1000, help="how many to run for the memory figures")
    add_peer_option(parser)
    args = parser.parse_args()
    editors = [Editor(version) for version in versions(args.peer)]
    with tempfile.TemporaryDirectory() as cache:
        asyncio.run(measure(args.root.resolve(), args.traces, args.explanations, editors, Path(cache)))


if __name__ == "__main__":
    main()
