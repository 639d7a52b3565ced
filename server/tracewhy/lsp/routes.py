"""The one routing table. Notifications apply in order; every request is answered exactly once."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError, JsonRpcInvalidParams

from tracewhy.lsp import extension, sync
from tracewhy.lsp.commands import COMMANDS
from tracewhy.lsp.display import actions, hover, inlays, links
from tracewhy.lsp.experiment import experiment
from tracewhy.lsp.explain import explain
from tracewhy.lsp.lookups import look_up
from tracewhy.lsp.question import question
from tracewhy.lsp.server import Server
from tracewhy.model import TracewhyError
from tracewhy.render import json_report

logger = logging.getLogger(__name__)

_EXPLAIN_LINE = "command:tracewhy.explainLine"


async def _explain(server: Server, params: object) -> dict[str, Any]:
    _, report = await explain(server, question(server, params))
    return await server.read(json_report.to_dict, report)


async def _execute(server: Server, params: types.ExecuteCommandParams) -> object:
    if params.command not in COMMANDS:
        raise TracewhyError(f"There is no command {params.command}; there are {', '.join(COMMANDS)}.")
    await server.restored.wait()
    return await COMMANDS[params.command](server, params.arguments[0] if params.arguments else None)


def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    _anticipate_hover(server, params.text_document.uri)
    documents = server.client_capabilities.text_document
    formats = documents.hover.content_format if documents and documents.hover else None
    preferred = next(iter(formats or ()), None)
    return hover.hover(server.shown, params, preferred, server.abilities) if server.shown else None


def _lenses(server: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    _anticipate_hover(server, params.text_document.uri)
    return actions.lenses(server.shown, params.text_document.uri) if server.shown else []


def _anticipate_hover(server: Server, uri: str) -> None:
    if server.shown:
        look_up(server, server.shown, (ranked.suspect for ranked in server.shown.suspects_in(uri)))


def _code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    return actions.code_actions(server.shown, server.documents.get(params.text_document.uri), params, server.abilities)


def _inlay_hints(server: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    return inlays.inlay_hints(server.shown, params) if server.shown else []


async def _links(server: Server, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    document = server.documents.get(params.text_document.uri)
    if not document or not document.is_log:
        return []
    found = await server.read(links.scan, document.text, server.folders.current(document.uri), server.documents.texts())
    frames = [
        types.DocumentLink(
            extension.link_range(server, found, link.at), f"{link.uri}#L{link.location.line}", f"Open {link.location}"
        )
        for link in found.frames
    ]
    # Only VS Code lets a link run a command; other editors have the code action.
    return frames + [
        types.DocumentLink(
            extension.link_range(server, found, at), f"{_EXPLAIN_LINE}?{at.line}", "Explain this failure"
        )
        for at in (found.errors if server.abilities.has_view else ())
    ]


_ROUTES: dict[str, Callable[[Server, Any], Any]] = {
    types.INITIALIZE: sync.initialize,
    types.INITIALIZED: sync.initialized,
    types.SHUTDOWN: sync.shut_down,
    types.EXIT: sync.leave,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: sync.settings_changed,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: sync.folders_changed,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: sync.files_changed,
    types.TEXT_DOCUMENT_DID_OPEN: sync.opened,
    types.TEXT_DOCUMENT_DID_CHANGE: sync.changed,
    types.TEXT_DOCUMENT_DID_CLOSE: sync.closed,
    types.TEXT_DOCUMENT_HOVER: _hover,
    types.TEXT_DOCUMENT_CODE_LENS: _lenses,
    types.TEXT_DOCUMENT_CODE_ACTION: _code_actions,
    types.TEXT_DOCUMENT_DOCUMENT_LINK: _links,
    types.TEXT_DOCUMENT_INLAY_HINT: _inlay_hints,
    types.WORKSPACE_EXECUTE_COMMAND: _execute,
    "tracewhy/explain": _explain,
    "tracewhy/internal/scan": extension.scan,
    "tracewhy/internal/nodes": extension.nodes,
    "tracewhy/internal/select": extension.select,
    "tracewhy/internal/finished": extension.finished,
    "tracewhy/internal/fix": extension.fix,
    "tracewhy/internal/answer": extension.answer,
    "tracewhy/internal/experiment": experiment,
    "tracewhy/internal/cancel": extension.cancel,
}

# pygls wraps these in handlers that keep a future for every message, and that do not pass a cancellation on.
_WITHOUT_BUILTIN = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
    types.EXIT,
)

_OPTIONS = {
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(
        [types.CodeActionKind.QuickFix, types.CodeActionKind.Source]
    )
}


def build_server() -> Server:
    server = Server()
    for method in _WITHOUT_BUILTIN:
        del server.protocol.fm.builtin_features[method]
    for method, handler in _ROUTES.items():
        server.feature(method, _OPTIONS.get(method))(_bound(server, method, handler))
    # pygls advertises the keys; `_execute` does the routing.
    server.protocol.fm.commands.update(COMMANDS)
    return server


def _bound(server: Server, method: str, handler: Callable[[Server, Any], Any]) -> Callable[[Any], Any]:
    def call(params: Any) -> Any:
        with _as_error_response(method):
            return handler(server, params)

    async def call_async(params: Any) -> Any:
        with _as_error_response(method):
            return await handler(server, params)

    return call_async if inspect.iscoroutinefunction(handler) else call


@contextmanager
def _as_error_response(method: str) -> Iterator[None]:
    try:
        yield
    except JsonRpcException:
        raise
    except TracewhyError as error:
        raise JsonRpcInvalidParams(str(error)) from error
    except Exception as error:
        logger.exception("%s failed", method)
        raise JsonRpcInternalError(
            f"{method} failed ({type(error).__name__}). The server's log has details."
        ) from error
