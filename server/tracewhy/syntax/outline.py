"""A file's definitions and imports."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from tracewhy.model import Definition, DefinitionKind
from tracewhy.text.grouping import grouped

# Plain tuples, so that they can be cached by content whatever the file is called.
DefinitionRow = tuple[str, str, int, int, int, tuple[str, ...]]  # name, kind, line, first line, last line, bases
ImportRow = tuple[str, str | None, str | None, int]
ExportRow = tuple[str, str, int]  # the exported name, the name within the file, the line
OutlineData = tuple[list[DefinitionRow], list[ImportRow], list[ExportRow]]

MODULE_NAME = "<module>"
WHOLE_MODULE = "="  # the exported name of what is assigned to `module.exports`
MOST_ON_A_LINE = 50  # definitions or statements; a line with more is minified
_KINDS = {kind.value: kind for kind in DefinitionKind}


@dataclass(frozen=True, slots=True)
class Import:
    module: str  # as written, leading dots included
    name: str | None  # what is taken from it; None for the module itself, `*` for everything
    alias: str | None  # the local name that it binds
    line: int


class Outline:
    def __init__(self, path: str, line_count: int, data: OutlineData) -> None:
        self.module = Definition(path, MODULE_NAME, DefinitionKind.MODULE, 1, 1, line_count)
        self._data = data

    @cached_property
    def definitions(self) -> tuple[Definition, ...]:
        """In the order of the file, each before those nested in it.

        Those on a minified line are left out. Each would seem to hold the whole line, so reading them all would take
        time and memory in the square of its length. They are still found by name.
        """
        starting = Counter(row[2] for row in self._data[0])
        return tuple(definition for definition in self._all if starting[definition.line] <= MOST_ON_A_LINE)

    @cached_property
    def _all(self) -> tuple[Definition, ...]:
        path = self.module.file
        return tuple(
            Definition(path, name, _KINDS[kind], line, first, last, bases)
            for name, kind, line, first, last, bases in self._data[0]
        )

    @cached_property
    def imports(self) -> tuple[Import, ...]:
        return tuple(Import(*row) for row in self._data[1])

    @cached_property
    def exports(self) -> dict[str, tuple[str, int]]:
        return {name: (local, line) for name, local, line in self._data[2]}

    def imports_as(self, alias: str) -> list[Import]:
        return self._by_alias.get(alias, [])

    def enclosing(self, line: int) -> list[Definition]:
        """Every definition that holds the line, innermost first, ending with the module."""
        return [d for d in reversed(self.definitions) if d.first_line <= line <= d.last_line] + [self.module]

    def at(self, line: int) -> Definition:
        return self.enclosing(line)[0]

    def named(self, name: str) -> list[Definition]:
        """By the last part of the name."""
        return self._by_name.get(name, [])

    def qualified(self, qualified_name: str) -> list[Definition]:
        return self._by_qualified_name.get(qualified_name, [])

    def children(self, owner: str) -> list[Definition]:
        return self._by_owner.get(owner, [])

    @cached_property
    def _by_name(self) -> dict[str, list[Definition]]:
        return self._grouped(attrgetter("name"))

    @cached_property
    def _by_qualified_name(self) -> dict[str, list[Definition]]:
        return self._grouped(attrgetter("qualified_name"))

    @cached_property
    def _by_owner(self) -> dict[str, list[Definition]]:
        return self._grouped(attrgetter("owner"))

    @cached_property
    def _by_alias(self) -> dict[str, list[Import]]:
        return grouped((entry for entry in self.imports if entry.alias), attrgetter("alias"))

    def _grouped(self, key: Callable[[Definition], str]) -> dict[str, list[Definition]]:
        return grouped(dict.fromkeys(self._all), key)
