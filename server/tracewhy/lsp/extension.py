"""The `tracewhy/internal/` methods. They serve our own extension, which ships with its server, and may change."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from tracewhy.lsp import links, words
from tracewhy.lsp.server import Server
from tracewhy.lsp.tree import Node, tree


async def scan(server: Server, params: dict[str, Any]) -> dict[str, Any]:
    """Say whether a text holds a failure and where its links are, without showing anything."""
    found = await server.read(links.scan, params["text"], server.folders.current(), server.documents.texts())
    failures = found.report.failures
    return {
        "title": words.inert(failures[0].errors[0].type or words.title(found.report), 40) if failures else None,
        "frames": [
            {
                "range": link_range(server, found, link.at),
                "uri": link.uri,
                "file": words.plain(link.location.file),
                "line": link.location.line,
                "printedFile": link.frame.printed.file,
                "printedLine": link.frame.printed.line,
            }
            for link in found.frames
        ],
        "errors": [{"range": link_range(server, found, link.at), "lines": link.failure_lines} for link in found.errors],
    }


def link_range(server: Server, found: links.Scan, at: links.Stretch) -> types.Range:
    span = types.Range(types.Position(at.line, at.start), types.Position(at.line, at.end))
    return server.workspace.position_codec.range_to_client_units(found.lines, span)


def nodes(server: Server, params: dict[str, Any]) -> list[Node]:
    return next((tree(explanation) for explanation in server.recent if explanation.id == params["id"]), [])


def select(server: Server, params: dict[str, Any]) -> None:
    for explanation in server.recent:
        if explanation.id == params["id"]:
            explanation.visited = params.get("rank") or explanation.visited
            if explanation is not server.shown:
                server.show(explanation)


def cancel(server: Server, _: object) -> None:
    server.stop_explaining()
