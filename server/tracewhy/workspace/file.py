"""One version of one file, with everything that has been read from it so far."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from tracewhy.model import Definition, DefinitionKind
from tracewhy.workspace.languages import Language, language_of
from tracewhy.workspace.source import Source
from tracewhy.workspace.store import Store
from tracewhy.workspace.syntax.outline import Outline, OutlineData

if TYPE_CHECKING:
    from tracewhy.workspace.syntax.code import Body

_LINES_OF_OWN_TEXT = 600
_DOCSTRING = re.compile(r'""".*?"""', re.DOTALL)


class File:
    """It depends on nothing but its path and text, so snapshots share it for as long as those stay the same."""

    def __init__(self, path: str, source: Source | None, store: Store) -> None:
        self.source = source
        self.language = language_of(path, source.text[:200].partition("\n")[0] if source else "")
        self._path = path
        self._store = store
        self._bodies: dict[Definition, Body] = {}

    @cached_property
    def outline(self) -> Outline:
        source, language = self.source, self.language
        data: OutlineData = ([], [])
        if source and language:
            key = f"outline {language.name} {source.digest}"
            data = self._store.remembered(key, lambda: _read_outline(source, language))
        return Outline(self._path, source.text.removesuffix("\n").count("\n") + 1 if source else 1, data)

    def body(self, definition: Definition) -> Body:
        if (body := self._bodies.get(definition)) is None:
            from tracewhy.workspace.syntax.statements import read_body

            body = self._bodies.setdefault(definition, read_body(definition, self.source, self.language))
        return body

    def own_text(self, definition: Definition) -> str:
        """A function's whole text; for a class or a module, only what stands before its first member."""
        first, last = definition.first_line, definition.last_line
        if definition.kind in (DefinitionKind.CLASS, DefinitionKind.MODULE):
            members = self.outline.children(
                definition.qualified_name if definition.kind is DefinitionKind.CLASS else ""
            )
            last = min((member.first_line - 1 for member in members if member.first_line > first), default=last)
        return self.source.between(first, min(last, first + _LINES_OF_OWN_TEXT)) if self.source else ""

    def own_code(self, definition: Definition) -> str:
        """Its own text without docstrings."""
        return _DOCSTRING.sub("", self.own_text(definition))


def _read_outline(source: Source, language: Language) -> OutlineData:
    from tracewhy.workspace.syntax.definitions import read_outline

    return read_outline(source, language)
