"""Frames in build output. A wrong line is worse than none, so a source map is followed only where it checks out."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from tracewhy.model import Definition, DefinitionKind, Frame, Origin, PrintedFrame, Resolution
from tracewhy.resolve.lines import Anchor, Fit, anchor
from tracewhy.resolve.matches import Match, by_suffix
from tracewhy.resolve.names import read_name
from tracewhy.resolve.paths import PathKey, read_path
from tracewhy.resolve.source_maps import BrokenMap, Original, find_map, map_url
from tracewhy.syntax.languages import SCRIPT_EXTENSIONS, is_side_folder

if TYPE_CHECKING:
    from tracewhy.syntax.source import Source
    from tracewhy.workspace import Workspace

_OUTPUT_FOLDERS = frozenset(
    {"dist", "build", "out", "built", "compiled", ".next", "_next", ".nuxt", "_nuxt", ".output", ".svelte-kit"}
)
_BUNDLE_NAME = re.compile(r"[.-]min\.|(^|[.-])(bundle|chunk)[.-]|[.-](?=[a-zA-Z_]*\d)\w{8,}\.[cm]?js$")
_SERVED_FROM = ("", "dist/", "build/", "out/", "public/")
_MOST_NAMESAKES = 20
_MOST_FOLDERS = 8  # of a printed path, tried as a path from the root


class BuildOutput:
    """Reads each built file and its map once, however many frames lie in it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._read = cache(workspace.read_excluded)
        self._map_of = cache(lambda path, source: find_map(path, source.text, workspace))

    def place(self, frame: PrintedFrame, key: PathKey, match: Match | None) -> Frame | None:
        """None when the frame is not in generated code."""
        if key.extension not in ("js", "mjs", "cjs"):
            return None
        if match and not _is_compiled_copy(match):
            source = self._workspace.source(match.file)
            return self._follow_map(frame, key, match.file, source) if source and map_url(source.text) else None
        looks_generated = bool(match or _OUTPUT_FOLDERS.intersection(key.segments) or _BUNDLE_NAME.search(key.name))
        for path in _paths_on_disk(key):
            if path not in self._workspace.files and (output := self._read(path)):
                if looks_generated or map_url(output.text):
                    return self._follow_map(frame, key, path, output)
                break
        origin = _compiled_from(frame, key, self._workspace)
        if looks_generated or (origin and not origin.file.endswith(key.name)):
            oversize = next(filter(None, map(self._workspace.oversize, _paths_on_disk(key))), None)
            return _unmapped(frame, origin, oversize or "it is not built here, so there is no source map to follow")
        return None

    def _follow_map(self, frame: PrintedFrame, key: PathKey, path: str, output: Source) -> Frame:
        try:
            source_map = self._map_of(path, output)
            original = source_map.original(frame.line, frame.column) if source_map and frame.line else None
        except BrokenMap:
            why_not = "its source map cannot be read"
        else:
            if original and (placed := _check(frame, original, path, self._workspace)):
                return placed
            if original:
                why_not = f"its source map leads to {original.source}:{original.line}, which does not match the project"
            elif source_map:
                why_not = "its source map has no entry for this position"
            else:
                why_not = self._workspace.oversize(f"{path}.map") or "it has no source map"
        return _unmapped(frame, _compiled_from(frame, key, self._workspace), why_not)


def _is_compiled_copy(match: Match) -> bool:
    """`dist/cart.js` and `lib/cart.js` have the name of `src/cart.js`, but not its lines."""
    printed, own = match.prefixes or ((), ())
    return own[-1:] == ("src",) and bool(printed) and (printed[-1] == "lib" or printed[-1] in _OUTPUT_FOLDERS)


def _paths_on_disk(key: PathKey) -> list[str]:
    segments = [".next" if segment == "_next" else segment for segment in key.segments[-_MOST_FOLDERS:]]
    return [folder + "/".join(segments[start:]) for start in range(len(segments)) for folder in _SERVED_FROM]


def _check(frame: PrintedFrame, original: Original, path: str, workspace: Workspace) -> Frame | None:
    key = read_path(original.source)
    if key.installer:
        return Frame(frame, Origin.DEPENDENCY, reason=f"{path} bundles {'/'.join(key.installed)}", generated=True)
    at_original = replace(frame, line=original.line, source=None)
    for match in by_suffix(key, workspace)[:5] if key.segments else ():
        source = workspace.source(match.file)
        if source is None or original.line > len(source.lines):
            continue
        found = anchor(at_original, match.file, workspace)
        if original.content is not None and _same_text(original.content, source.text):
            definition = found.definition if found.fit is Fit.LINE else workspace.outline(match.file).at(original.line)
            found = Anchor(Fit.ECHO, "its embedded source matches", original.line, definition)
        elif found.fit is not Fit.LINE or match.needs > Fit.UNKNOWN:
            continue
        elif original.content is not None:
            # The file was edited after the build, so the embedded line serves as an echo.
            echo = "".join(original.content.split("\n")[original.line - 1 : original.line])
            found = anchor(replace(at_original, source=echo), match.file, workspace)
        placed = found.as_frame(at_original, match.file, f"mapped from {path} by its source map")
        return replace(placed, printed=frame, moved=False, generated=True)
    return None


def _same_text(embedded: str, on_disk: str) -> bool:
    return embedded.lstrip("\ufeff").replace("\r\n", "\n").rstrip() == on_disk.replace("\r\n", "\n").rstrip()


def _compiled_from(frame: PrintedFrame, key: PathKey, workspace: Workspace) -> Definition | None:
    """The one function of the frame's name in a source file of the output's name."""
    name, stem = read_name(frame.function).simple, key.name.rpartition(".")[0]
    files = [file for ending in sorted(SCRIPT_EXTENSIONS) for file in workspace.files.named(f"{stem}.{ending}")]
    in_same_folder = f"{'/'.join(key.segments[-2:-1])}/{stem}."
    files = [file for file in files if in_same_folder in file] or files
    if not name or len(files) > _MOST_NAMESAKES:
        return None
    found = [
        definition
        for file in files
        if not is_side_folder(tuple(file.split("/")[:-1]))
        and (source := workspace.source(file))
        and name in source.text
        for definition in workspace.outline(file).named(name)
        if definition.kind is not DefinitionKind.VARIABLE
    ]
    return found[0] if len(found) == 1 else None


def _unmapped(frame: PrintedFrame, origin: Definition | None, why_not: str) -> Frame:
    reason = f"generated output: {why_not}"
    if origin is None:
        return Frame(frame, reason=reason, generated=True)
    reason += f"; the name suggests `{origin.qualified_name}` in {origin.file}, at an unknown line"
    return Frame(
        frame, Origin.IN_PROJECT, Resolution.NOT_FOUND, reason, definition=origin, line_is_certain=False, generated=True
    )
