"""What the user asked for, and how much of the time that they gave is left."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tracewhy.model import Cancelled

DEFAULT_SECONDS = 20.0

_POLL_SECONDS = 0.002
_PROGRESS_SECONDS = 0.1

Progress = Callable[[float, str], None]  # the share of the budget that is used, and what is being done


@dataclass(frozen=True, slots=True)
class Request:
    command: Sequence[str]
    folder: Path
    environment: Mapping[str, str]
    seconds: float = DEFAULT_SECONDS
    allow_services: bool = False
    with_values: bool = True
    progress: Progress = lambda share, doing: None
    cancelled: Callable[[], bool] = bool


class OutOfTime(Exception):
    """The budget is spent."""


class Budget:
    def __init__(self, request: Request) -> None:
        self.doing = ""
        self._request = request
        self._started = self._told = time.monotonic()

    @property
    def used(self) -> float:
        return time.monotonic() - self._started

    @property
    def left(self) -> float:
        return self._request.seconds - self.used

    def pause(self) -> None:
        """Every wait goes through here, so this is where an experiment is cancelled or runs out of time."""
        if self._request.cancelled():
            raise Cancelled
        if self.left <= 0:
            raise OutOfTime
        if time.monotonic() > self._told + _PROGRESS_SECONDS:
            self._told = time.monotonic()
            self._request.progress(self.used / self._request.seconds, self.doing)
        time.sleep(_POLL_SECONDS)


def cores() -> int:
    """At most four, since each may take a gigabyte more than the test does."""
    return min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 4)
