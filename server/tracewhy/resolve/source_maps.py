"""Read version 3 source maps. A map is project data like any other: it may be stale, broken or point anywhere."""

from __future__ import annotations

import json
import posixpath
import re
from base64 import b64decode
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

if TYPE_CHECKING:
    from tracewhy.workspace import Workspace

_DIGITS = {c: n for n, c in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")}
_COMMENT = "# sourceMappingURL="


class BrokenMap(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Original:
    source: str  # from the project's root where the map's path is relative, else as the map spells it
    line: int
    content: str | None


@dataclass(frozen=True, slots=True)
class SourceMap:
    folder: str
    text: str
    files: Container[str]  # the project's

    def original(self, line: int, column: int | None) -> Original | None:
        """Where a position of the generated file came from; both numbers count from 1."""
        try:
            return self._original(_load(self.text), line - 1, column - 1 if column else None)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise BrokenMap from error

    def _original(self, data: dict[str, Any], line: int, column: int | None) -> Original | None:
        for section in reversed(data.get("sections", ())):
            top, left = section["offset"]["line"], section["offset"]["column"]
            if (top, left) <= (line, column or 0):
                return self._original(section["map"], line - top, column - left if column and line == top else column)
        segments = _decode(data["mappings"]).get(line, [])
        if column is None:
            # Without a column, only a line that came from one place can be mapped.
            places = {place for _, place in segments if place}
            place = places.pop() if len(places) == 1 else None
        else:
            place = next((place for start, place in reversed(segments) if start <= column), None)
        if place is None:
            return None
        index, original_line = place
        if index < 0 or original_line < 0:
            raise ValueError("negative position")
        source = posixpath.join(data.get("sourceRoot") or "", data["sources"][index].replace("\\", "/"))
        if "://" not in source:
            # A source is a URL, though some compilers write a file's name as it is, percent signs and all.
            literal, decoded = (posixpath.normpath(posixpath.join(self.folder, s)) for s in (source, unquote(source)))
            source = literal if literal in self.files and decoded not in self.files else decoded
        contents = data.get("sourcesContent") or ()
        content = contents[index] if index < len(contents) else None
        return Original(source, original_line + 1, content if isinstance(content, str) else None)


def find_map(path: str, text: str, workspace: Workspace) -> SourceMap | None:
    """The map that a generated file holds or names, or else the one that lies beside it."""
    folder, names = posixpath.dirname(path), [f"{path}.map"]
    if url := map_url(text):
        if inline := re.fullmatch(r"data:[^,]*?(;base64)?,(.*)", url):
            try:
                held = b64decode(inline[2]).decode() if inline[1] else unquote(inline[2])
                return SourceMap(folder, held, workspace.files)
            except ValueError as error:
                raise BrokenMap from error
        names.insert(0, posixpath.normpath(posixpath.join(folder, unquote(url.partition("?")[0]))))
    for name in names:
        if source := workspace.read_excluded(name):
            return SourceMap(posixpath.dirname(name), source.text, workspace.files)
    return None


def map_url(text: str) -> str | None:
    """The comment counts only at the end of the file: a bundler's own source mentions it too."""
    start = text.rfind(_COMMENT)
    if start < 2 or text[start - 2 : start] not in ("//", "/*"):
        return None
    url, _, rest = text[start + len(_COMMENT) :].partition("\n")
    is_last = all(line.startswith("//") for line in rest.strip().splitlines())
    url = url.strip().removesuffix("*/").strip()
    return url if is_last and not re.search(r"""["'`\s]""", url) else None


@lru_cache(maxsize=2)
def _load(text: str) -> Any:
    return json.loads(text.removeprefix(")]}'"))


@lru_cache(maxsize=2)
def _decode(mappings: str) -> dict[int, list[tuple[int, tuple[int, int] | None]]]:
    """For each generated line, the columns where segments start, with their source's index and line."""
    lines = {}
    source = original_line = 0
    for number, group in enumerate(mappings.split(";")):
        column = 0
        segments: list[tuple[int, tuple[int, int] | None]] = []
        for fields in map(_numbers, filter(None, group.split(","))):
            column += fields[0]
            if len(fields) > 1:
                source, original_line = source + fields[1], original_line + fields[2]
            segments.append((column, (source, original_line) if len(fields) > 1 else None))
        lines[number] = segments
    return lines


@lru_cache(maxsize=8192)
def _numbers(segment: str) -> tuple[int, ...]:
    """Decode base 64 variable-length quantities: five bits a digit, the sign in the lowest bit."""
    if len(segment) > 40:
        raise ValueError("overlong segment")
    numbers, value, shift = [], 0, 0
    for digit in map(_DIGITS.__getitem__, segment):
        value |= (digit & 31) << shift
        shift += 5
        if not digit & 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return tuple(numbers)
