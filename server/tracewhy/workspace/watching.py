"""Facts about files that are worked out again only for those which a watcher has reported."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

_MOST_TOUCHED = 100  # after more than these, as on a change of branch, everything is looked at again


class WatchedFacts(Generic[T]):
    def __init__(self) -> None:
        self._facts: dict[str, T] | None = None
        self._basis: Hashable = None
        self._touched: list[str] = []
        self._lock = threading.Lock()

    def touch(self, paths: Iterable[str]) -> None:
        """It never waits for a reader."""
        self._touched.extend(paths)

    def get(self, read: Callable[[Collection[str] | None], dict[str, T]], basis: Hashable = None) -> dict[str, T]:
        """`read` gives the facts of some files, or for None those of all. With another basis, none is kept."""
        with self._lock:
            touched = {self._touched.pop() for _ in range(len(self._touched))}
            facts, self._facts = self._facts, None
            if facts is None or basis != self._basis or len(touched) > _MOST_TOUCHED:
                facts = read(None)
            elif touched:
                for path in touched:
                    facts.pop(path, None)
                facts |= read(touched)
            self._facts, self._basis = facts, basis
            return dict(facts)


class Watch:
    """What is kept while the list of files stays the same."""

    def __init__(self) -> None:
        self.digests = WatchedFacts[str]()
        self.edited = WatchedFacts[None]()

    def touch(self, paths: Collection[str]) -> None:
        self.digests.touch(paths)
        self.edited.touch(paths)
