"""How fast a warm language server answers, and whether its memory stays flat. Linux only, as it reads /proc.

    python benchmarks/server_speed.py ROOT TRACE... [--explanations 1000]

Each TRACE is a file that holds a failure of the project at ROOT. The peer is a cached `tracewhy explain`.
"""

from __future__ import annotations

import argparse
import asyncio
import itertools
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

POLL_SECONDS = 0.02
TIMED_ROUNDS = 3


class Editor:
    def __init__(self) -> None:
        self.client = LanguageClient("server-speed", "1")
        self.timings: dict[str, list[float]] = defaultdict(list)
        self.first_mark: float | None = None
        self.last_marked: tuple[types.TextDocumentIdentifier, types.Position] | None = None
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self._published(params))
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda _: None)

    async def start(self, root: Path) -> None:
        await self.client.start_io(sys.executable, "-m", "tracewhy", "lsp")
        watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
        capabilities = types.ClientCapabilities(types.WorkspaceClientCapabilities(did_change_watched_files=watching))
        await self.client.initialize_async(types.InitializeParams(capabilities, root_uri=root.as_uri()))
        self.client.initialized(types.InitializedParams())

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

    def megabytes(self) -> float:
        """The resident memory of the server and its children."""
        server = self.process
        children = [child for listing in server.glob("task/*/children") for child in listing.read_text().split()]
        statuses = []
        for folder in (server, *(Path("/proc", child) for child in children)):
            with suppress(OSError):  # a git command that has just ended
                statuses.append((folder / "status").read_text())
        return sum(int(status.partition("VmRSS:")[2].split()[0]) for status in statuses if "VmRSS:" in status) / 1024

    async def _time(self, name: str, request: Awaitable[object]) -> None:
        started = time.perf_counter()
        await request
        self.timings[name].append(time.perf_counter() - started)

    def _published(self, params: types.PublishDiagnosticsParams) -> None:
        if params.diagnostics:
            self.first_mark = self.first_mark or time.perf_counter()
            self.last_marked = types.TextDocumentIdentifier(params.uri), params.diagnostics[0].range.start


def time_command_line(root: Path, trace: Path) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "tracewhy", "explain", str(trace), "--root", str(root), "--format", "json"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


async def measure(root: Path, traces: list[Path], explanations: int) -> None:
    texts = [trace.read_text(encoding="utf-8", errors="replace") for trace in traces]
    editor = Editor()
    await editor.start(root)
    await editor.explain(texts[0], "first after start")
    for text in texts[1:]:
        await editor.explain(text, "trace not seen before")
    for text in texts * TIMED_ROUNDS:
        await editor.explain(text, "warm")
        await editor.look("idle")
    for text in texts:
        await editor.explain(text, hovering=True)
    memory = {}
    for number, text in enumerate(itertools.islice(itertools.cycle(texts), explanations), 1):
        await editor.explain(text)
        if number % max(explanations // 5, 1) == 0:
            memory[number] = editor.megabytes()
    await editor.client.shutdown_async(None)
    editor.client.exit(None)
    await editor.client.stop()  # type: ignore[no-untyped-call]

    timings = editor.timings | {"command line, cached": [time_command_line(root, trace) for trace in traces]}
    print(f"{'milliseconds':36}{'median':>8}{'p95':>8}{'samples':>9}")
    for name, seconds in sorted(timings.items()):
        slow = sorted(seconds)[min(int(0.95 * len(seconds)), len(seconds) - 1)]
        print(f"{name:36}{1000 * statistics.median(seconds):8.1f}{1000 * slow:8.1f}{len(seconds):9}")
    ratio = statistics.median(timings["command line, cached"]) / statistics.median(timings["suspects, warm"])
    print(f"The warm server is {ratio:.1f} times as fast as the command line.")
    for number, megabytes in memory.items():
        print(f"{megabytes:.0f} MB after {number} more explanations")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("traces", type=Path, nargs="+")
    parser.add_argument("--explanations", type=int, default=1000, help="how many to run for the memory figures")
    args = parser.parse_args()
    asyncio.run(measure(args.root.resolve(), args.traces, args.explanations))


if __name__ == "__main__":
    main()
