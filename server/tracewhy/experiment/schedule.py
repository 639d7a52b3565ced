"""Choose the next edit to try: the best suspects get most, and every function that the test ran gets a few."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tracewhy.experiment.mutants import Mutant, mutants
from tracewhy.model import Definition, Location, Suspect
from tracewhy.recording.trials import Change, Course, Effect, Trial
from tracewhy.semantics.assertions import is_test_helper
from tracewhy.semantics.search import unit_at
from tracewhy.syntax.languages import is_test
from tracewhy.workspace import Workspace

MOST_TRIALS = 500
_ENOUGH_AFTER_A_CURE = 150  # rivals of the edit that cured the test get this many trials in all
_FILES = 40
# How many trials of the first kind come before one of each other. A forced branch tells most about a real bug.
_COST = {
    Change.FORCE: 1.0, Change.OPERATOR: 1.2, Change.SKIP: 1.3, Change.UNWRAP: 2.0, Change.CONSTANT: 2.0,
    Change.ORDER: 2.0, Change.SIBLING: 3.0,
}  # fmt: skip


class Schedule:
    def __init__(
        self,
        workspace: Workspace,
        suspects: Sequence[Suspect],
        courses: Sequence[Course],
        neighbours: Sequence[Course],
    ) -> None:
        runs = sum((Counter(course.lines) for course in courses), Counter[Location]())
        passing = Counter(location for course in neighbours for location in course.lines if location in runs)
        confidences = {suspect.definition: suspect.confidence for suspect in suspects}
        self._worth: dict[Definition, float] = {}
        self._queues: dict[Definition, list[Mutant]] = {}
        by_unit: dict[Definition, list[Mutant]] = {}
        rarest = (location.file for location in sorted(runs, key=lambda location: passing[location]))
        files = dict.fromkeys([*(s.file for s in suspects if any(at.file == s.file for at in runs)), *rarest])
        for file in [file for file in files if not is_test(file) and file in workspace.files][:_FILES]:
            own = Counter({location.line: count for location, count in runs.items() if location.file == file})
            for mutant in mutants(file, workspace.text(file), own.__getitem__):
                unit = unit_at(workspace, file, mutant.edit.span.line)
                if not is_test_helper(unit, workspace.outline(file)):  # to silence a check proves nothing
                    by_unit.setdefault(unit, []).append(mutant)
        for unit, found in by_unit.items():
            rarity = {id(mutant): _rarity(mutant, runs, passing) for mutant in found}
            self._queues[unit] = _in_turn(found, rarity)
            self._worth[unit] = confidences.get(unit, 0) ** 0.5 + 0.25 * max(rarity.values()) + 0.03
        self.total = sum(map(len, by_unit.values()))
        self._most = MOST_TRIALS

    def __iter__(self) -> Iterator[Mutant]:
        turns = (
            ((number + 1) / self._worth[unit], order, number, mutant)
            for order, (unit, queue) in enumerate(self._queues.items())
            for number, mutant in enumerate(queue)
        )
        for taken, (*_, mutant) in enumerate(heapq.nsmallest(MOST_TRIALS, turns, key=lambda turn: turn[:3])):
            if taken >= self._most:
                return
            yield mutant

    def learn(self, trial: Trial) -> None:
        """An edit that could be the fix, and that cures every test which ran it, is a clear result."""
        if trial.change.can_be_a_fix and not trial.broken and {*trial.effects.values()} == {Effect.PASSES}:
            self._most = _ENOUGH_AFTER_A_CURE


def _rarity(mutant: Mutant, runs: Mapping[Location, int], passing: Counter[Location]) -> float:
    """1 for a statement that no passing neighbour ran."""
    places = (Location(mutant.edit.file, line) for line in mutant.lines)
    return float((1 + min(passing[place] for place in places if place in runs)) ** -0.5)


def _in_turn(found: list[Mutant], rarity: Mapping[int, float]) -> list[Mutant]:
    """One function's, so that its statements and the kinds of edit take turns."""
    taken, keys = Counter[range](), {}
    for mutant in sorted(found, key=lambda mutant: _COST[mutant.change]):
        taken[mutant.lines] += 1
        keys[id(mutant)] = _COST[mutant.change] * taken[mutant.lines] ** 0.5 / rarity[id(mutant)] ** 0.5
    return sorted(found, key=lambda mutant: keys[id(mutant)])
