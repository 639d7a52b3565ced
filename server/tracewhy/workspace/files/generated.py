"""The folders that a framework's tools write."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cached_property

from tracewhy.knowledge.frameworks import FRAMEWORKS

_GENERATED = [(folder, row) for row in FRAMEWORKS for folder in row.generated.split()]
_GENERATED_NAMES = frozenset(folder.rpartition("/")[2] for folder, _ in _GENERATED)


class GeneratedFolders:
    """`folder in GeneratedFolders(paths)` when a framework's tools write it."""

    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths

    def __contains__(self, folder: str) -> bool:
        if folder.rpartition("/")[2] not in _GENERATED_NAMES:
            return False
        return any(
            ending.startswith(".") or any(self._has(folder.removesuffix(ending), m) for m in row.markers.split())
            for ending, row in _GENERATED
            if f"/{folder}".endswith(f"/{ending}")
        )

    def _has(self, base: str, marker: str) -> bool:
        return base + marker in (self._wildcards if marker.startswith("*") else self._paths)

    @cached_property
    def _wildcards(self) -> set[str]:
        endings = tuple(m[1:] for row in FRAMEWORKS for m in row.markers.split() if m.startswith("*"))
        return {re.sub(r"[^/]*(?=\.\w+$)", "*", path, count=1) for path in self._paths if path.endswith(endings)}
