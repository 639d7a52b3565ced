"""Carry out orders: in forks of one started test runner where that is safe, and else in a fresh runner each."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from tracewhy.experiment.lab import Json, Lab, Run

T = TypeVar("T")

Patch = tuple[str, str, Sequence[tuple[int, str]]]  # the arguments of `Functions.patch` in the hook


@dataclass(frozen=True, slots=True)
class Order:
    tests: Sequence[str]
    neighbours: Sequence[str] = ()
    seconds: float = 0
    record: bool = False
    guarded: bool = True
    patch: Patch | None = None
    before: Mapping[str, Any] = field(default_factory=dict)  # how each test fails with no edit


class Workers:
    def __init__(self, lab: Lab, tests: Sequence[str], *, fork: bool) -> None:
        self._lab, self._tests = lab, tests
        self._numbers = itertools.count()
        self._imports: list[str] = []
        self._first: Run | None = lab.start(tests, record=True, fork=fork)
        self.greeting = self._greeting(self._first)  # empty if the command never came to its tests
        self.start_up_seconds = time.monotonic() - self._first.started
        self.forks = bool(self.greeting.get("forks"))

    def prepare(self, imports: Iterable[str]) -> None:
        self._imports = list(imports)
        if self.forks and self._first:
            self._first.send({"imports": self._imports})

    def close(self) -> None:
        if self._first:
            self._lab.end(self._first, gently=bool(self._lab.service))
        self._first = None

    def run(self, orders: Iterable[tuple[T, Order]], at_once: int) -> Iterator[tuple[T, Json]]:
        """Each result as it comes. The next order is taken only when a place is free, so it may depend on them."""
        pending: dict[int, tuple[T, Order, Run]] = {}
        waiting = iter(orders)
        try:
            while True:
                for tag, order in itertools.islice(waiting, at_once - len(pending)):
                    run, number = self._worker(), next(self._numbers)
                    run.send({"id": number, **asdict(order)})
                    pending[number] = (tag, order, run)
                if not pending:
                    return
                if not (results := self._results(pending)):
                    self._lab.budget.pause()
                for number, result in results.items():
                    tag, _, run = pending.pop(number)
                    self._release(run)
                    yield tag, result
        finally:
            for _, _, run in pending.values():
                self._release(run)

    def run_edited(self, order: Order, files: Sequence[str]) -> tuple[Json, Run]:
        """In a fresh runner, which imports the files as they now are in the copy."""
        run = self._lab.start(self._tests, edited=files)
        run.send({"id": 0, **asdict(order)})
        try:
            while not (results := self._results({0: (None, order, run)})):
                self._lab.budget.pause()
        finally:
            self._release(run)
        return results[0], run

    def _worker(self) -> Run:
        if first := self._first:
            self._first = first if self.forks else None
            return first
        run = self._lab.start(self._tests)
        run.send({"imports": self._imports})
        return run

    def _release(self, run: Run) -> None:
        if run is not self._first:
            self._lab.end(run, gently=bool(self._lab.service))

    def _results(self, pending: Mapping[int, tuple[Any, Order, Run]]) -> dict[int, Json]:
        results: dict[int, Json] = {}
        runs = {run: run.process.poll() is not None for _, _, run in pending.values()}
        for result in (result for run in runs for result in run.news() if result.get("id") in pending):
            results.setdefault(result["id"], result)
        for number, (_, order, run) in pending.items():
            # A runner that forks keeps the time itself.
            deadline = run.started + 3 * self.start_up_seconds + 2 + order.seconds
            if number not in results and (runs[run] or (run is not self._first and time.monotonic() > deadline)):
                ended = "stopped" if any(run.effects("stopped")) else "died" if runs[run] else "late"
                results[number] = {"ended": ended}
        return results

    def _greeting(self, run: Run) -> Json:
        while True:
            has_ended = run.process.poll() is not None
            if (news := run.news()) or has_ended:
                return news[0] if news else {}
            self._lab.budget.pause()
