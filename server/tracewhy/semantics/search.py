"""Find a word's definitions and uses across the project, nearest first.

Each search has its own limits, so its answer does not depend on which searches came before it. The limits are counts,
so the same input gives the same answer on any machine.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import takewhile
from operator import eq
from typing import TypeVar

from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.body import Expression
from tracewhy.syntax.languages import is_peripheral, language_of
from tracewhy.workspace import Workspace
from tracewhy.workspace.files.nearness import FileGroup

T = TypeVar("T")

_FILES_A_SEARCH = 6
_PROJECT_FILES = 400
_DATA_FILES = 80
_TOO_COMMON = 40
_LINES_A_FILE = 25
_IN_A_WORD = re.compile(r"\w").match


def unit_at(workspace: Workspace, file: str, line: int) -> Definition:
    """What would be named as a suspect for a line: a closure counts as the function around it."""
    if workspace.language(file) is None:
        return Definition(file, "<text>", DefinitionKind.LINE, line, line, line)
    around = workspace.outline(file).enclosing(line)
    named = next(definition for definition in around if definition.kind is not DefinitionKind.LAMBDA)
    # At the top level closures are all there is, such as a route's handler or a test; a one-line one is no unit.
    return next((d for d in around[:-1] if d.last_line > d.line), around[0]) if named.is_module else named


class Search:
    def __init__(self, workspace: Workspace, preferred: Iterable[str] = ()) -> None:
        self.workspace = workspace
        self.omitted: Counter[str] = Counter()  # what each limit has left out
        self._preferred = frozenset(preferred)  # files that are searched even for a very common word
        self.definitions = cache(self._definitions)

    def first(self, limit: int, what: str, items: Iterable[T]) -> list[T]:
        """The first few. Every limit goes through here, so that what it leaves out is counted."""
        found = list(items)
        if len(found) > limit:
            self.omitted[what] += len(found) - limit
        return found[:limit]

    @cached_property
    def project_files(self) -> list[str]:
        """The code, templates, settings and data nearest to the preferred files. Tests come last."""
        return self._nearest_first(self.workspace.files.searchable, _PROJECT_FILES)

    @cached_property
    def data_files(self) -> list[str]:
        """Those that are not code, also in formats that only the project or one of its libraries knows."""
        return self._nearest_first(self.workspace.files.data, _DATA_FILES)

    def _nearest_first(self, files: FileGroup, most: int) -> list[str]:
        self.omitted["files searched by their text"] += max(len(files) - most, 0)
        return files.nearest(self._preferred, most)

    def nearest(self, paths: Iterable[str], near: str, count: int = _FILES_A_SEARCH) -> list[str]:
        """The few files closest to `near` that its language can use."""
        home, family = near.split("/")[:-1], _family(near)

        def distance(path: str) -> tuple[bool, bool, bool, int, str]:
            shared = len(list(takewhile(bool, map(eq, home, path.split("/")[:-1]))))
            return path != near, path not in self._preferred, is_peripheral(path), -shared, path

        usable = {path for path in paths if not family or _family(path) in (family, "")}
        return self.first(count, "files searched for one name", sorted(usable, key=distance))

    def rare(self, paths: Iterable[str], most: int) -> list[str]:
        """The files of a word, or only the preferred ones if the word is in more than `most`."""
        found = list(paths)
        kept = found if len(found) <= most else [path for path in found if path in self._preferred]
        self.omitted["files searched for a very common name"] += len(found) - len(kept)
        return kept

    def containing(self, text: str, near: str, after: str = "", count: int = _FILES_A_SEARCH) -> list[str]:
        """The nearest files in which the pattern `after` follows the text. Testing for that first saves parsing."""
        words = re.findall(r"[A-Za-z_]\w*", text)
        if not words:
            return []
        paths = dict.fromkeys([near, *self.rare(self.workspace.index.mentioning(max(words, key=len)), 4 * _TOO_COMMON)])
        holding = (p for p in paths if next(_offsets(self.workspace.text(p).text, text, after), None) is not None)
        return self.nearest(holding, near, count)

    def occurrences(self, text: str, paths: Iterable[str], after: str = "") -> Iterator[tuple[Definition, int]]:
        """The definition and line of each place where the pattern follows the text, unless that ends a longer word."""
        for path in dict.fromkeys(paths):
            whole, line, position = self.workspace.text(path).text, 1, 0
            for offset in self.first(_LINES_A_FILE, "matches in one file", _offsets(whole, text, after)):
                line += whole.count("\n", position, offset)
                position = offset
                yield unit_at(self.workspace, path, line), line

    def expressions(self, name: str, near: str, after: str = r"\b") -> Iterator[tuple[Definition, Expression]]:
        """The calls, attributes, strings and variables with this name. Comments and prose do not count."""
        for definition, line in dict.fromkeys(self.occurrences(name, self.containing(name, near, after), after)):
            written = self.workspace.line(definition.file, line).lstrip()
            if written.startswith("# ") or (written.startswith(f"def {name}(") and written.count(name) == 1):
                continue  # which spares reading a function in vain
            for e in (e for statement in self.workspace.body(definition).at(line) for e in statement.walk()):
                if e.name == name and line == (e.parts[0].end_line if e.is_call else e.end_line):
                    yield definition, e

    def _definitions(self, name: str, near: str = "") -> list[Definition]:
        paths = self.rare(self.workspace.index.defining(name), _TOO_COMMON)
        chosen = self.nearest([*paths, near] if near else paths, near)
        return [definition for path in chosen for definition in self.workspace.outline(path).named(name)]


def _family(path: str) -> str:
    language = language_of(path)
    return language.family if language else ""


def _offsets(whole: str, text: str, after: str) -> Iterator[int]:
    """The text stays out of the pattern, since compiling one for each name would take longer than the search."""
    follows, starts_a_word, at = re.compile(after).match, _IN_A_WORD(text), -1
    while text and (at := whole.find(text, at + 1)) >= 0:
        if follows(whole, at + len(text)) and not (starts_a_word and at and _IN_A_WORD(whole, at - 1)):
            yield at
