"""Runs the steps of a ranking so that one which fails, or takes too long, loses only itself."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

from tracewhy.model import Cancelled, TracewhyError

P = ParamSpec("P")
T = TypeVar("T")

DEADLINE_SECONDS = 60  # a last resort: the limits on each search keep an ordinary ranking far below it

_log = logging.getLogger(__name__)


class Guard:
    def __init__(self, cancelled: Callable[[], bool] = bool) -> None:
        self.skipped: dict[str, None] = {}  # the steps that were not done, and why
        self._cancelled = cancelled
        self._deadline = time.monotonic() + DEADLINE_SECONDS

    def run(self, step: Callable[P, Iterable[T]], *args: P.args, **kwargs: P.kwargs) -> list[T]:
        """All that the step gives, or nothing."""
        if self._cancelled():
            raise Cancelled
        name = f"{step.__module__.rpartition('.')[2]}.{step.__name__}"
        if time.monotonic() > self._deadline:
            self.skipped[f"Some steps were skipped: ranking had taken over {DEADLINE_SECONDS} seconds."] = None
            return []
        try:
            return list(step(*args, **kwargs))
        except (Cancelled, TracewhyError):
            raise
        except Exception as error:
            _log.exception("The step %s failed.", name)
            self.skipped[f"The step {name} failed on a bug in tracewhy ({error!r:.200}); please report it."] = None
            return []
