"""The editor's open buffers, and the one place where URIs become paths."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pygls.uris import from_fs_path, to_fs_path

_LINE_END = re.compile(r"\r\n|\r|\n")
_LOG_LANGUAGES = frozenset({"log", "plaintext", "text", ""})
_LOG_SUFFIXES = frozenset({".log", ".out", ".err", ".txt", ".trace"})


def split_lines(text: str) -> list[str]:
    """Split as LSP does: `str.splitlines` would also split on form feeds and U+2028."""
    return _LINE_END.split(text) if "\r" in text else text.split("\n")


def spelled_path(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path) if path and "\0" not in path else None


def real_path(uri: str) -> Path | None:
    path = spelled_path(uri)
    return Path(os.path.realpath(path)) if path else None


def uri_of(path: Path) -> str:
    return str(from_fs_path(str(path)))


@dataclass(slots=True)
class Document:
    uri: str  # as the editor spells it
    path: Path | None  # with links resolved; none for a buffer that is not a file
    language: str
    text: str

    @property
    def is_log(self) -> bool:
        return self.language.lower() in _LOG_LANGUAGES or (self.path is not None and self.path.suffix in _LOG_SUFFIXES)


class Documents:
    def __init__(self) -> None:
        self._by_uri: dict[str, Document] = {}
        self._by_path: dict[Path, Document] = {}

    def __iter__(self) -> Iterator[Document]:
        return iter(self._by_uri.values())

    def open(self, uri: str, language: str, text: str) -> Document:
        document = self._by_uri[uri] = Document(uri, real_path(uri), language, text)
        if document.path:
            self._by_path[document.path] = document
        return document

    def close(self, uri: str) -> Document | None:
        document = self._by_uri.pop(uri, None)
        if document and document.path:
            self._by_path.pop(document.path, None)
        return document

    def get(self, uri: str) -> Document | None:
        return self._by_uri.get(uri)

    def at(self, path: Path) -> Document | None:
        return self._by_path.get(path)

    def path_of(self, uri: str) -> Path | None:
        document = self.get(uri)
        return document.path if document else real_path(uri)

    def texts(self) -> dict[Path, str]:
        """A copy that a worker may keep while the user types on."""
        return {path: document.text for path, document in self._by_path.items()}
