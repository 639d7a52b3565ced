"""Picks the files that lie nearest to a failure, in a time that does not grow with the project."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cache
from itertools import groupby

from tracewhy.syntax.languages import is_peripheral, is_test
from tracewhy.text.grouping import grouped


class FileGroup:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_folder = grouped(paths, _folder)
        self._folders = sorted(self._by_folder, key=lambda folder: folder.count("/"))
        self._size = sum(map(len, self._by_folder.values()))
        self._shallowest = cache(self._find_shallowest)

    def __len__(self) -> int:
        return self._size

    def nearest(self, preferred: Collection[str], most: int) -> list[str]:
        """The preferred files, those in and above their folders, and then the shallowest. Tests come last."""
        homes = {"", *(path[: n + 1] for path in preferred for n, sign in enumerate(path) if sign == "/")}

        def distance(path: str) -> tuple[bool, bool, int, str]:
            return path not in preferred, _is_aside(path), 0 if _folder(path) in homes else 1 + path.count("/"), path

        near = (path for folder in homes for path in self._by_folder.get(folder, ()))
        return sorted({*near, *self._shallowest(most)}, key=distance)[:most]

    def _find_shallowest(self, most: int) -> list[str]:
        found: dict[bool, list[str]] = {False: [], True: []}
        for _, folders in groupby(self._folders, lambda folder: folder.count("/")):
            for path in sorted(path for folder in folders for path in self._by_folder[folder]):
                found[_is_aside(path)].append(path)
            if len(found[False]) >= most:
                break
        return (found[False] + found[True])[:most]


def _folder(path: str) -> str:
    return path[: path.rfind("/") + 1]


def _is_aside(path: str) -> bool:
    return is_test(path) or is_peripheral(path)
