"""Which project file a JavaScript or TypeScript module specifier means."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tracewhy.workspace.languages import is_test

if TYPE_CHECKING:
    from tracewhy.workspace.snapshot import Workspace

_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte", ".json")
_COMMENT_OR_LAST_COMMA = re.compile(r'("(?:\\.|[^"\\])*+")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)
_LONGEST_EXTENDS_CHAIN = 8
_MOST_PACKAGES = 500


class NodeResolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._tables: dict[str, dict[str, Any]] = {}

    def resolve(self, importer: str, specifier: str) -> str | None:
        specifier = specifier.partition("?")[0]
        if specifier.startswith("."):
            return self._file(posixpath.join(posixpath.dirname(importer), specifier))
        stems = (stem for way in (self._aliased, self._in_packages) for stem in way(importer, specifier))
        return next(filter(None, map(self._file, stems)), None)

    def package_name(self, manifest: str) -> str | None:
        name = self._table(manifest).get("name")
        return name if isinstance(name, str) else None

    def _file(self, stem: str) -> str | None:
        stem = posixpath.normpath(stem)
        folder = "" if stem == "." else f"{stem}/"
        # TypeScript sources import each other by the name that they will have once compiled.
        stems = [stem, re.sub(r"\.[cm]?jsx?$", "", stem)]
        if isinstance(main := self._table(f"{folder}package.json").get("main"), str):
            stems.append(posixpath.normpath(folder + main))
        options = (base + ending for base in (*stems, f"{folder}index") for ending in ("", *_ENDINGS))
        return next((path for path in options if path in self._workspace.files), None)

    def _aliased(self, importer: str, specifier: str) -> Iterator[str]:
        """By the `paths` and `baseUrl` of the nearest tsconfig.json or jsconfig.json."""
        folders = importer.split("/")[:-1]
        above = ("/".join([*folders[:count], ""]) for count in range(len(folders), -1, -1))
        configs = (folder + name for folder in above for name in ("tsconfig.json", "jsconfig.json"))
        options = self._options(next((path for path in configs if path in self._workspace.files), ""))
        url_folder, url = options.get("baseUrl", ("", None))
        base = posixpath.join(url_folder, url) if isinstance(url, str) else None
        paths_folder, paths = options.get("paths", ("", None))
        for pattern in sorted(paths, key=lambda p: -len(p.partition("*")[0])) if isinstance(paths, dict) else ():
            found = re.fullmatch(re.escape(pattern).replace(r"\*", "(.*)", 1), specifier)
            for target in _strings(paths[pattern]) if found else ():
                filled = target.replace("*", found[1]) if found and found.groups() else target
                yield posixpath.join(paths_folder if base is None else base, filled)
        if base is not None:
            yield posixpath.join(base, specifier)

    def _options(self, config: str) -> dict[str, tuple[str, Any]]:
        """Each compiler option with the folder of the config that set it."""
        options: dict[str, tuple[str, Any]] = {}
        chain = [config]
        for path in chain:
            table, folder = self._table(path), posixpath.dirname(path)
            if isinstance(own := table.get("compilerOptions"), dict):
                options = {name: (folder, value) for name, value in own.items()} | options
            if len(chain) < _LONGEST_EXTENDS_CHAIN:
                parents = (posixpath.normpath(posixpath.join(folder, p)) for p in _strings(table.get("extends")))
                chain += [parent.removesuffix(".json") + ".json" for parent in parents][::-1]
        return options

    def _in_packages(self, _importer: str, specifier: str) -> Iterator[str]:
        """A package of this repository, by its name."""
        parts = specifier.split("/")
        size = 2 if specifier.startswith("@") else 1
        if (folder := self._packages.get("/".join(parts[:size]))) is not None:
            yield from (posixpath.join(folder, inner, *parts[size:]) for inner in (".", "src"))

    @cached_property
    def _packages(self) -> dict[str | None, str]:
        manifests = [path for path in self._workspace.files.named("package.json") if not is_test(path)]
        nearest = sorted(manifests, key=len)[:_MOST_PACKAGES]
        return {self.package_name(path): posixpath.dirname(path) for path in reversed(nearest)}

    def _table(self, path: str) -> dict[str, Any]:
        """JSON that may have comments and trailing commas; empty when it is broken or missing."""
        if path not in self._tables:
            source = self._workspace.source(path)
            text = source.text if source else "{}"
            for _ in range(2):  # a comma is seen to be the last only once the comment after it has gone
                text = _COMMENT_OR_LAST_COMMA.sub(lambda found: found[1] or "", text)
            try:
                table = json.loads(text)
            except (ValueError, RecursionError):
                table = None
            self._tables[path] = table if isinstance(table, dict) else {}
        return self._tables[path]


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
