"""What `workspace/executeCommand` can run. Each command takes at most one argument."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from lsprotocol import types

from tracewhy.lsp.display import words
from tracewhy.lsp.display.report_file import NOTHING_SHOWN, markdown_of
from tracewhy.lsp.explain import choose, explain
from tracewhy.lsp.question import question
from tracewhy.lsp.server import Server
from tracewhy.lsp.state.documents import uri_of
from tracewhy.lsp.state.explanation import Explanation, placed_frames
from tracewhy.model import TracewhyError
from tracewhy.render import json_report


async def explain_and_show(server: Server, argument: object) -> dict[str, Any]:
    explanation, report = await explain(server, question(server, argument))
    # The extension has its own messages, with buttons.
    if (doubt := words.doubt(explanation.report)) and not server.abilities.has_view:
        server.tell(doubt)
    go_to_start(server, explanation)
    return await server.read(json_report.to_dict, report)


def go_to_start(server: Server, explanation: Explanation) -> None:
    """To the chosen cause's first suspect, or else to where it failed."""
    report = explanation.report
    places = [location for failure in report.failures for _, location in placed_frames(failure)]
    if report.suspects and not explanation.is_quiet:
        _visit(server, explanation, 1)
    elif places and not explanation.is_quiet:
        mark = explanation.mark_line(places[0])
        _open(server, mark.uri, mark.range.start)


async def clear(server: Server, key: object) -> None:
    if key is None:
        server.stop_explaining()
    server.remove(lambda explanation: key in (None, explanation.key))


async def next_cause(server: Server, _: object) -> None:
    explanation = _shown(server)
    await choose(server, explanation, (explanation.chosen + 1) % len(explanation.stories))
    go_to_start(server, explanation)


async def next_suspect(server: Server, _: object) -> None:
    explanation = _with_suspects(server)
    _visit(server, explanation, explanation.visited % len(explanation.suspects()) + 1)


async def previous_suspect(server: Server, _: object) -> None:
    explanation = _with_suspects(server)
    _visit(server, explanation, explanation.visited - 1 if explanation.visited > 1 else len(explanation.suspects()))


async def report(server: Server, _: object) -> str:
    return await server.read(markdown_of, replace(_shown(server)))


async def show_report(server: Server, _: object) -> None:
    file = await asyncio.wrap_future(server.writer.submit(server.report_file.write, replace(_shown(server))))
    _open(server, uri_of(file), None)


async def context(server: Server, _: object) -> str:
    from tracewhy import context as context_pack

    explanation = _shown(server)
    return await server.read(context_pack.render, explanation.report, explanation.workspace)


COMMANDS: dict[str, Callable[[Server, object], Awaitable[object]]] = {
    "tracewhy.explain": explain_and_show,
    "tracewhy.clear": clear,
    "tracewhy.nextCause": next_cause,
    "tracewhy.nextSuspect": next_suspect,
    "tracewhy.previousSuspect": previous_suspect,
    "tracewhy.showReport": show_report,
    "tracewhy.report": report,
    "tracewhy.context": context,
}


def _shown(server: Server) -> Explanation:
    if not server.shown:
        raise TracewhyError(NOTHING_SHOWN)
    return server.shown


def _with_suspects(server: Server) -> Explanation:
    explanation = _shown(server)
    if not explanation.report.suspects:
        raise TracewhyError("Ranking has not finished." if explanation.ranking else "This failure has no suspects.")
    return explanation


def _visit(server: Server, explanation: Explanation, rank: int) -> None:
    explanation.visited = rank
    mark = explanation.suspects()[rank - 1].mark
    _open(server, mark.uri, mark.range.start)


def _open(server: Server, uri: str, cursor: types.Position | None) -> None:
    if server.supports("window.show_document.support"):
        selection = types.Range(cursor, cursor) if cursor else None
        server.window_show_document(types.ShowDocumentParams(uri, take_focus=True, selection=selection))
    else:
        server.tell(f"Open {uri}" + (f" at line {cursor.line + 1}" if cursor else ""))
