"""Keeps the server's picture of the editor true: its folders, settings, buffers and files."""

from __future__ import annotations

import asyncio
from pathlib import Path

from lsprotocol import types

from tracewhy.lsp.server import Server
from tracewhy.lsp.state.documents import real_path
from tracewhy.lsp.state.folders import Folder
from tracewhy.lsp.state.keeping import Keeper

# Every git command and every run of a program stirs these.
_BUSY_FOLDERS = frozenset({".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"})
_FILE_LIST_RULES = frozenset({".gitignore", "pyproject.toml", "tracewhy.toml"})


def initialize(server: Server, params: types.InitializeParams) -> None:
    server.was_initialized = True
    root = server.workspace.root_uri
    server.folders.uris = [folder.uri for folder in params.workspace_folders or ()] or ([root] if root else [])
    server.folders.watching = server.supports("workspace.did_change_watched_files.dynamic_registration")
    if isinstance(options := params.initialization_options, dict):
        server.folders.use_python(options.get("python"))
        server.abilities.has_view = options.get("view") is True
        server.abilities.is_trusted = options.get("trusted") is True
        server.keeper = Keeper(Path(options["store"])) if isinstance(options.get("store"), str) else None
    if server.keeper is None:
        server.restored.set()


def initialized(server: Server, _: types.InitializedParams) -> None:
    if server.folders.watching:
        everything = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, everything)
        server.client_register_capability(types.RegistrationParams([watch]))
    if server.keeper:
        server.spawn(_restore(server, server.keeper))
    server.folders.warm(server.ranker)


async def _restore(server: Server, keeper: Keeper) -> None:
    try:
        loading = server.writer.submit(keeper.load, server.folders.current(), server.documents.texts())
        for each in await asyncio.wrap_future(loading):
            explanation = server.new_explanation(each.kept.key, each.kept.label, each.folder, each.workspace)
            explanation.stories, explanation.run = each.stories, each.kept.run
            explanation.ranking, explanation.is_restored = False, True
            explanation.choose(each.kept.chosen)
            explanation.track(each.files)
            server.recent.append(explanation)
            server.shown = explanation if each.kept.is_shown else server.shown
        server.publish_marks()
    finally:
        server.restored.set()


def shut_down(server: Server, _: None) -> None:
    server.was_shut_down = True


def leave(server: Server, _: None) -> None:
    server.leaving.set()


def settings_changed(server: Server, params: types.DidChangeConfigurationParams) -> None:
    ours = params.settings.get("tracewhy") if isinstance(params.settings, dict) else None
    if isinstance(ours, dict):
        server.folders.use_python(ours.get("python"))
        server.abilities.is_trusted = ours.get("trusted", server.abilities.is_trusted) is True
        server.folders.warm(server.ranker)


def folders_changed(server: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = {real_path(folder.uri) for folder in params.event.removed}
    kept = [uri for uri in server.folders.uris if real_path(uri) not in removed]
    server.folders.uris = kept + [folder.uri for folder in params.event.added]
    server.remove(lambda explanation: explanation.folder.real_opened in removed)
    server.folders.warm(server.ranker)


def opened(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    language = getattr(item.language_id, "value", item.language_id)
    document = server.documents.open(item.uri, language, item.text)
    if document.path:
        server.follow(document.path, document.text)


def changed(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    if (document := server.documents.get(params.text_document.uri)) and params.content_changes:
        document.text = params.content_changes[-1].text
        if document.path:
            server.follow(document.path, document.text)


def closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    if (document := server.documents.close(params.text_document.uri)) and document.path:
        _follow_disk(server, document.path)


def files_changed(server: Server, params: types.DidChangeWatchedFilesParams) -> None:
    events = [
        (path, event.type)
        for event in params.changes
        if _BUSY_FOLDERS.isdisjoint(event.uri.split("/")) and (path := real_path(event.uri))
    ]
    server.folders.invalidate(
        [path for path, kind in events if kind != types.FileChangeType.Changed or path.name in _FILE_LIST_RULES]
    )
    server.folders.touch([path for path, _ in events])
    for path in {path for path, _ in events}:
        _follow_disk(server, path)


def _follow_disk(server: Server, path: Path) -> None:
    async def reread(folder: Folder, file: str) -> None:
        source = await server.read(lambda: folder.snapshot({}).source(file))
        if not server.documents.at(path):
            server.follow(path, source.text if source else "")

    for explanation in server.recent:
        file = explanation.folder.relative(path)
        if file and file in explanation.files and not server.documents.at(path):
            server.spawn(reread(explanation.folder, file))
            return
