"""Find definitions and uses of a word across the project, nearest first, within a budget of files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.languages import is_peripheral, language_of
from tracewhy.workspace import Workspace

# Budgets are counts, so that the same input gives the same answer on any machine.
_FILES_A_SEARCH = 6
_FILES_IN_ALL = 90
_TOO_COMMON = 40
_LINES_A_FILE = 25


def unit_at(workspace: Workspace, file: str, line: int) -> Definition:
    """The definition that would be named as a suspect for a line: a closure counts as the function around it."""
    around = workspace.outline(file).enclosing(line)
    named = next(definition for definition in around if definition.kind is not DefinitionKind.LAMBDA)
    return around[0] if named.kind is DefinitionKind.MODULE else named


class Search:
    def __init__(self, workspace: Workspace, stack_files: Iterable[str]) -> None:
        self._workspace = workspace
        self._stack_files = frozenset(stack_files)
        self._opened = set(self._stack_files)
        self._definitions: dict[tuple[str, str], list[Definition]] = {}

    def definitions(self, name: str, near: str = "", files: int = _FILES_A_SEARCH) -> list[Definition]:
        if (name, near) not in self._definitions:
            paths = list(self._workspace.index.defining(name))
            if len(paths) > _TOO_COMMON:
                paths = [path for path in paths if path in self._stack_files]
            chosen = self.nearest([*paths, near] if near else paths, near, files)
            self._definitions[name, near] = [d for path in chosen for d in self._workspace.outline(path).named(name)]
        return self._definitions[name, near]

    def nearest(self, paths: Iterable[str], near: str, count: int = _FILES_A_SEARCH) -> list[str]:
        """The few files closest to `near` that its language can use and the budget allows."""
        home, family = near.split("/")[:-1], _family(near)

        def distance(path: str) -> tuple[bool, bool, bool, int, str]:
            folders = path.split("/")[:-1]
            shared = next((n for n, pair in enumerate(zip(home, folders, strict=False)) if pair[0] != pair[1]), None)
            depth = min(len(home), len(folders)) if shared is None else shared
            return path != near, path not in self._stack_files, is_peripheral(path), -depth, path

        chosen: list[str] = []
        for path in sorted({path for path in paths if not family or _family(path) in (family, "")}, key=distance):
            if len(chosen) < count and (path in self._opened or path == near or len(self._opened) < _FILES_IN_ALL):
                self._opened.add(path)
                chosen.append(path)
        return chosen

    def occurrences(self, pattern: str, paths: Iterable[str]) -> Iterator[tuple[Definition, int]]:
        """The definition and line of each match."""
        compiled = re.compile(pattern)
        for path in paths:
            source = self._workspace.source(path)
            line, position = 1, 0
            for _, found in zip(range(_LINES_A_FILE), compiled.finditer(source.text) if source else (), strict=False):
                line += found.string.count("\n", position, found.start())
                position = found.start()
                yield unit_at(self._workspace, path, line), line

    def containing(self, pattern: str, word: str, near: str, count: int = _FILES_A_SEARCH) -> list[str]:
        """The nearest files that hold the word and match the pattern. Testing the text first saves parsing."""
        paths = list(self._workspace.index.mentioning(word))
        if len(paths) > 4 * _TOO_COMMON:
            paths = [path for path in paths if path in self._stack_files]
        compiled = re.compile(pattern)
        sources = ((path, self._workspace.source(path)) for path in dict.fromkeys([near, *paths]))
        return self.nearest((path for path, source in sources if source and compiled.search(source.text)), near, count)


def _family(path: str) -> str:
    language = language_of(path)
    return language.family if language else ""
