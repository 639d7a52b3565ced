"""One version of one file, with everything that has been read from it so far."""

from __future__ import annotations

import re
import sys
import threading
from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, TypeVar, cast

from cachetools import LRUCache

from tracewhy.model import Definition, DefinitionKind
from tracewhy.syntax.languages import Language, TextKind, language_of, text_kind
from tracewhy.syntax.outline import Outline, OutlineData
from tracewhy.syntax.source import Source
from tracewhy.text.words import split_words, terms_of
from tracewhy.workspace.cache.store import Store

if TYPE_CHECKING:
    from tracewhy.syntax.body import Body

T = TypeVar("T")

_RECENT_BYTES = 110_000_000
# The memory that a character of source takes, with its line and outline; and a line whose statements were read.
_BYTES_A_CHARACTER, _BYTES_A_READ_LINE = 7, 700
_LINES_OF_OWN_TEXT = 600
_LONGEST_SEARCHED = 200_000  # characters
_COMMENT = re.compile(
    r'''^[ \t]*(?:#(?!\w).*|//.*|/\*(?s:.*?)\*/)|\{#.*?#\}|(?<=:\n)[ \t]*"""(?s:.*?)"""''', re.MULTILINE
)
# A quoted value may span lines, and a line of base64 that ends in `=` looks like a name.
_QUOTED_VALUE = re.compile(r"""(?m)^([ \t]*(?:export +)?[\w.]+ *=)[ \t]*(["'`])(?:\\.|(?!\2)[^\\]|\\\n)*+\2?""")
_VARIABLE = re.compile(r"^\s*(?:export +)?[A-Za-z_][\w.]{0,60} *=(?!=)")
_DOCSTRING = re.compile(r'""".*?"""', re.DOTALL)


class ParsedFile:
    """It depends on nothing but its path and text, so snapshots share it for as long as those stay the same."""

    def __init__(self, path: str, source: Source | None, store: Store) -> None:
        self.source = source
        self.language = language_of(path, source.text[:200].partition("\n")[0] if source else "")
        self.path = path
        self.size = _BYTES_A_CHARACTER * (len(source.text) + 100) if source else 0  # an estimate, in bytes
        self._store = store
        self._bodies: dict[Definition, Body] = {}
        self._words: dict[Definition, tuple[list[str], list[str]]] = {}
        self._views: dict[object, object] = {}

    @cached_property
    def outline(self) -> Outline:
        source, language = self.source, self.language
        data: OutlineData = ([], [], [])
        if source and language:
            key = f"outline {language.name} {source.digest}"
            data = self._store.remembered(key, lambda: _read_outline(source, language))
        return Outline(self.path, source.text.removesuffix("\n").count("\n") + 1 if source else 1, data)

    def body(self, definition: Definition) -> Body:
        if (body := self._bodies.get(definition)) is None:
            from tracewhy.syntax.lowering import read_body

            body = self._bodies.setdefault(definition, read_body(definition, self.outline, self.source, self.language))
            self.size += _BYTES_A_READ_LINE * (1 + sum(s.last_line - s.line + 1 for s in body.statements))
        return body

    @cached_property
    def without_comments(self) -> Source:
        """The text with blanks for docstrings and whole-line comments, so that a search finds only what runs."""
        text = self.source.text if self.source and len(self.source.text) <= _LONGEST_SEARCHED else ""
        if text_kind(self.path) is TextKind.ENVIRONMENT:  # only its names are ever read
            text = _QUOTED_VALUE.sub(lambda found: found[1] + "\n" * found[0].count("\n"), text)
            return Source("\n".join("".join(_VARIABLE.findall(line)[:1]) for line in text.split("\n")))
        return Source(_COMMENT.sub(_blanked, text))

    def view(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """`make(self, *arguments)`, made once. It should be small, since its memory is not counted."""
        if (key := (make, arguments)) not in self._views:
            self._views[key] = make(self, *arguments)
        return cast(T, self._views[key])

    def words(self, definition: Definition) -> tuple[list[str], list[str]]:
        """Those of its own text, and their terms."""
        if (found := self._words.get(definition)) is None:
            words = list(map(sys.intern, split_words(self.own_text(definition))))
            found = self._words[definition] = words, list(chain.from_iterable(map(terms_of, words)))
            self.size += 200 + 20 * len(words)
        return found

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


class RecentFiles:
    """The latest version of each file that was used lately, so that the next request need not read it again."""

    def __init__(self) -> None:
        self._files = LRUCache[str, tuple[Hashable, ParsedFile]](
            _RECENT_BYTES, lambda entry: min(entry[1].size, _RECENT_BYTES)
        )
        self._lock = threading.Lock()

    def find(self, path: str, version: Hashable) -> ParsedFile | None:
        with self._lock:
            entry = self._files.get(path)
            if entry is None or entry[0] != version:
                return None
            self._files[path] = entry  # it may have grown
            return entry[1]

    def share(self, file: ParsedFile, version: Hashable) -> ParsedFile:
        """The copy of this text that is already held, or else this one."""
        if file.source:
            with self._lock:
                _, held = self._files.get(file.path, (None, file))
                file = held if held.source and held.source.text == file.source.text else file
                self._files[file.path] = version, file
        return file


def _read_outline(source: Source, language: Language) -> OutlineData:
    from tracewhy.syntax.lowering import read_outline

    return read_outline(source, language)


def _blanked(found: re.Match[str]) -> str:
    return "\n".join([" " * len(line) for line in found[0].split("\n")])
