"""The projects behind the editor's folders, and the choice of the one that a failure belongs to."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from tracewhy import pipeline
from tracewhy.lsp.state.documents import Documents, real_path, spelled_path
from tracewhy.model import Report, Resolution, TracewhyError
from tracewhy.workspace import Project, Workspace, find_root
from tracewhy.workspace.environment import Environment

logger = logging.getLogger(__name__)

_PREPARED_FILES = 2000


@dataclass(frozen=True, slots=True)
class Folder:
    project: Project
    root: Path  # with links resolved
    opened: Path  # the part of it that the editor has open, as the editor spells it
    real_opened: Path
    search_paths: tuple[str, ...]
    watched: bool  # the editor tells us when files come, change and go

    def spelled(self, file: str) -> Path:
        """The path under which the editor knows a project file, even if it reached the folder through a link."""
        path = self.root / file
        return self.opened / path.relative_to(self.real_opened) if path.is_relative_to(self.real_opened) else path

    def relative(self, path: Path | None) -> str | None:
        return path.relative_to(self.root).as_posix() if path and path.is_relative_to(self.root) else None

    def snapshot(self, texts: Mapping[Path, str]) -> Workspace:
        if not self.watched:
            self.project.invalidate()
        buffers = {file: text for path, text in texts.items() if (file := self.relative(path))}
        return self.project.snapshot(buffers, is_watched=self.watched)


@dataclass(frozen=True, slots=True)
class Located:
    folder: Folder
    workspace: Workspace
    report: Report


def locate_in_best(parsed: Report, folders: Sequence[Folder], texts: Mapping[Path, str]) -> Located:
    """Place the frames in the folder that accounts for most of them; the earlier folder wins a tie."""
    if not folders:
        raise TracewhyError("Open the project's folder, or one of its files, and try again.")
    attempts = []
    for folder in folders if parsed.failures else folders[:1]:
        workspace = folder.snapshot(texts)
        attempts.append(Located(folder, workspace, pipeline.locate(parsed, workspace)))
    return max(attempts, key=_fit)


def _fit(located: Located) -> tuple[int, int]:
    frames = [frame for failure in located.report.failures for error in failure.errors for frame in error.frames]
    placed = [frame for frame in frames if frame.location]
    under_root = sum(Path(frame.printed.file or "").is_relative_to(located.folder.root) for frame in placed)
    exact = sum(frame.resolution is Resolution.RESOLVED and not frame.moved for frame in placed)
    return under_root, len(placed) + exact


class Folders:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._by_opened: dict[Path, Folder] = {}
        self._python: str | Mapping[str, str] = ""
        self.uris: list[str] = []
        self.watching = False

    def use_python(self, python: object) -> None:
        """Take the `python` setting: one interpreter or environment, or one for each folder's URI."""
        if isinstance(python, str | dict):
            self._python = python

    def current(self, near: str | None = None) -> list[Folder]:
        """The workspace folders, or else the projects of the open files; the one that holds `near` comes first."""
        opened = [path for uri in self.uris if (path := spelled_path(uri)) and path.is_dir()]
        is_workspace = bool(opened)
        if not is_workspace:
            files = (spelled_path(document.uri) for document in self._documents)
            opened = [file.parent for file in files if file and file.parent.is_dir()]
        before = self._by_opened
        self._by_opened = {}
        for path in dict.fromkeys(opened):
            self._by_opened[path] = self._folder(path, before.get(path), is_workspace)
        kept = {id(folder.project): folder for folder in self._by_opened.values()}
        _close_in_background({folder.project for folder in before.values() if id(folder.project) not in kept})
        near_path = real_path(near) if near else None
        return sorted(kept.values(), key=lambda folder: folder.relative(near_path) is None)

    def warm(self, ranker: Executor) -> None:
        """Index the workspace folders. A lone file's folder may be anything, so that waits for a question."""
        if self.uris:
            projects = [folder.project for folder in self.current()]
            threading.Thread(target=_warm, args=(projects, ranker), name="index", daemon=True).start()

    def invalidate(self, paths: Sequence[Path]) -> None:
        for folder in self._by_opened.values():
            if any(path.is_relative_to(folder.root) for path in paths):
                folder.project.invalidate()

    def touch(self, paths: Sequence[Path]) -> None:
        for folder in self._by_opened.values():
            folder.project.touch([file for path in paths if (file := folder.relative(path))])

    def close(self) -> None:
        for project in {folder.project for folder in self._by_opened.values()}:
            project.close()

    def _folder(self, opened: Path, known: Folder | None, is_workspace: bool) -> Folder:
        environment = Environment.find(opened, self._python_for(opened))
        search_paths = tuple(environment.folders)
        if known and known.search_paths == search_paths:
            return known
        real_opened = Path(os.path.realpath(opened))
        root = find_root(real_opened)
        sibling = next((folder for folder in self._by_opened.values() if folder.root == root), None)
        project = sibling.project if sibling else Project(root, environment=environment)
        watched = self.watching and is_workspace and root == real_opened
        return Folder(project, root, opened, real_opened, search_paths, watched)

    def _python_for(self, opened: Path) -> Path | None:
        if isinstance(self._python, str):
            chosen = self._python
        else:
            chosen = next((str(path) for uri, path in self._python.items() if spelled_path(uri) == opened), "")
        return opened / os.path.expanduser(chosen) if chosen else None


def _warm(projects: Sequence[Project], ranker: Executor) -> None:
    try:
        pipeline.load()
        workspaces = [project.snapshot() for project in projects]
        for workspace in workspaces:
            workspace.index.refresh()
        for workspace in workspaces:
            # One file at a time and on the ranking thread, so that a question waits for one file at most.
            for path in sorted(workspace.files.product_sources, key=lambda path: path.count("/"))[:_PREPARED_FILES]:
                ranker.submit(workspace.prepare, path).result()
    except Exception:
        logger.exception("Indexing stopped; explanations will be slower")


def _close_in_background(projects: Iterable[Project]) -> None:
    for project in projects:
        threading.Thread(target=project.close, daemon=True).start()
