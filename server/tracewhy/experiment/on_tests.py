"""The experiment on failing tests of pytest, unittest or Django: rerun them, record them, and try edits."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tracewhy.experiment.file_edits import contents, offered_fixes, restorations
from tracewhy.experiment.findings import Findings
from tracewhy.experiment.lab import Json, Lab
from tracewhy.experiment.mutants import Mutant
from tracewhy.experiment.request import cores
from tracewhy.experiment.schedule import Schedule
from tracewhy.experiment.workers import Order, Workers
from tracewhy.model import Location, Report
from tracewhy.recording.coverage_formats import NO_TEST, Measurement
from tracewhy.recording.trials import Course, Effect, Trial, named_test
from tracewhy.text.sentences import count
from tracewhy.workspace import Workspace

_RECORDING_SECONDS = 1.0  # for the neighbours, on each core
_NEIGHBOURS_OF_A_MUTANT = 6
_NEIGHBOURS_OF_A_FIX = 30
_TESTS_OF_A_MUTANT = 3


def failing_tests(report: Report) -> list[str]:
    """Those that were ranked, or whose logged error was."""
    tests = [failure for failure in report.failures if failure.test and failure.test.runner in ("pytest", "unittest")]
    ranked = [failure for failure in tests if failure.suspects] or tests[:1]
    return list(dict.fromkeys(failure.test.name for failure in ranked if failure.test))


class OnTests:
    def __init__(self, lab: Lab, report: Report, workspace: Workspace, findings: Findings) -> None:
        self._lab, self._report, self._workspace, self._findings = lab, report, workspace, findings
        self._failures: dict[str, list[Any]] = {}  # how each test fails with no edit
        self._likeness: dict[str, float | None] = {}  # of the values that it then compares
        self._unsteady: set[str] = set()  # those whose failure differs from run to run
        self._neighbours: dict[str, Course] = {}
        self._seconds: dict[str, float] = {}
        self._at_once = 1

    def run(self) -> bool:
        """False if the command does not come to the tests, as when it fails while it collects them."""
        for fork in (True, False):
            self._lab.budget.doing = "collecting the tests"
            self._workers = Workers(self._lab, failing_tests(self._report), fork=fork)
            try:
                if not self._workers.greeting.get("failing"):
                    return False
                # A library that does not survive a fork shows itself at once.
                if self._rerun() or not self._workers.forks:
                    self._experiment()
                    break
            finally:
                self._workers.close()
        return True

    def _rerun(self) -> bool:
        """Each test alone, twice. False if a run gave no result."""
        self._lab.budget.doing = "rerunning the failing tests"
        tests, findings = self._workers.greeting["failing"], self._findings
        tests = tests if self._workers.forks else tests[:2]  # each run then pays for starting up
        findings.subject = named_test(tests[0]) if len(tests) == 1 else count(len(tests), "failing test")
        seconds = self._lab.budget.left / 3 if self._workers.forks else self._lab.budget.left
        orders = ((t, Order([t], (), seconds, record=record, guarded=False)) for t in tests for record in (True, False))
        results = list(self._workers.run(orders, 1))
        if any(result["ended"] for _, result in results):
            if not self._workers.forks:
                findings.notes.append(f"No edit was tried, since {findings.subject} gave no result when run alone.")
            return False
        self._workers.prepare(dict.fromkeys(name for _, result in results for name in result["imported"]))
        runs = {test: [result["outcomes"][test] for name, result in results if name == test] for test in tests}
        for test, (first, second) in list(runs.items()):
            if second["skipped"] or not self._is_as_reported(test, second["failure"]):
                findings.notes.append(f"In the copy of the project, {named_test(test)} did not fail as it did before.")
                del runs[test]
            elif first["failure"] and second["failure"]:
                self._failures[test], self._seconds[test] = second["failure"], second["seconds"]
                self._likeness[test] = second["likeness"]
                self._unsteady |= {test} if first["failure"] != second["failure"] else set()
                findings.courses[test] = findings.course(first)
        findings.finding = _inconstancy({t: [bool(run["failure"]) for run in own] for t, own in runs.items()})
        return True

    def _is_as_reported(self, test: str, failure: list[Any] | None) -> bool:
        """A test that fails of something else in the copy would fail with any fix."""
        errors = (e for each in self._report.failures if each.test and each.test.name == test for e in each.errors)
        types = {(error.type or "").rpartition(".")[2] for error in errors}
        return failure is None or "" in types or failure[0] in types

    def _experiment(self) -> None:
        if not self._failures:
            return
        fixes, hunks = offered_fixes(self._report), restorations(self._report, self._workspace)
        self._findings.possible = len(fixes) + len(hunks)
        if not self._findings.may_edit(self._lab):
            return
        self._at_once = 1 if self._lab.shares_state else cores()
        self._record_neighbours()
        for trial in (*fixes, *hunks):
            if self._uncured():
                self._try_on_files(trial)
        if tests := self._uncured():
            self._try_mutants(tests)

    def _uncured(self) -> list[str]:
        return [test for test in self._failures if not any(trial.cures(test) for trial in self._findings.trials)]

    def _record_neighbours(self) -> None:
        """Under the guard, since the user's command may have left them out."""
        self._lab.budget.doing = "recording the tests near them"
        failed = {failure.test.name for failure in self._report.failures if failure.test}
        nearest = [name for name in self._workers.greeting["neighbours"] if name not in failed]
        # A fork is ended after twice the time in which it may start tests, and a slow test then costs only its share.
        shares = [nearest[start::4] for start in range(4)] if self._workers.forks else [nearest]
        orders = ((None, Order([], share, _RECORDING_SECONDS, record=True)) for share in shares if share)
        results = self._workers.run(orders, self._at_once)
        outcomes = {name: own for _, result in results for name, own in result.get("outcomes", {}).items()}
        for name in (name for name in nearest if name in outcomes):
            if not (outcomes[name]["failure"] or outcomes[name]["skipped"]):
                self._neighbours[name] = self._findings.course(outcomes[name])
                self._seconds[name] = outcomes[name]["seconds"]
        lines = self._findings.lines = Measurement("the recording", time.time())
        for name, course in {**self._neighbours, **self._findings.courses}.items():
            lines.outcomes[name] = "failed" if name in self._failures else "passed"
            for location in course.lines:
                lines.file(location.file).add(name, 1 << location.line)
        for file, line in self._workers.greeting["started"]:
            for definition in (d for d in self._workspace.outline(file).enclosing(line)[:1] if d.is_callable):
                lines.file(file).add(NO_TEST, 1 << definition.last_line)

    def _try_on_files(self, trial: Trial) -> None:
        self._lab.budget.doing = f"trying an edit of {trial.location}"
        if not (files := contents(self._lab, self._workspace, trial.edits)):
            return
        order = self._order(list(self._failures), list(self._neighbours)[:_NEIGHBOURS_OF_A_FIX])
        with self._lab.copy.edited(files):
            result, run = self._workers.run_edited(order, list(files))
        tried = self._judged(trial, order, result)
        # The tests may import an installed copy of the project, and would then fail whatever is edited here.
        if any(run.effects("read")) or {*tried.effects.values()} != {Effect.NONE}:
            self._findings.trials.append(tried)

    def _try_mutants(self, tests: Sequence[str]) -> None:
        courses = [self._findings.courses[test] for test in tests]
        schedule = Schedule(self._workspace, self._report.suspects, courses, list(self._neighbours.values()))
        self._findings.possible += schedule.total

        def orders() -> Iterator[tuple[tuple[Trial, Order], Order]]:
            for mutant in schedule:
                near = [name for name, course in self._neighbours.items() if _runs(course, mutant)]
                own = [test for test in tests if _runs(self._findings.courses[test], mutant)]
                order = self._order(own[:_TESTS_OF_A_MUTANT], near[:_NEIGHBOURS_OF_A_MUTANT])
                order = replace(order, patch=mutant.patch(self._workspace.text(mutant.edit.file)))
                yield (Trial(mutant.change, (mutant.edit,)), order), order

        for (trial, order), result in self._workers.run(orders(), self._at_once):
            self._lab.budget.doing = f"{count(len(self._findings.trials), 'edit')} tried"
            if result["ended"] != "unfit":
                self._findings.trials.append(self._judged(trial, order, result))
                schedule.learn(self._findings.trials[-1])

    def _order(self, tests: Sequence[str], neighbours: Sequence[str]) -> Order:
        seconds = 0.5 + 4 * sum(self._seconds[name] for name in (*tests, *neighbours))
        return Order(tests, neighbours, seconds, before={test: self._failures[test] for test in tests})

    def _judged(self, trial: Trial, order: Order, result: Json) -> Trial:
        outcomes = result.get("outcomes", {})
        is_greedy = any((outcome["failure"] or [""])[0] == "MemoryError" for outcome in outcomes.values())
        self._findings.endings[ending := "memory" if is_greedy else result["ended"]] += 1
        if ending not in ("", "died"):
            return trial
        effects = {test: self._effect(test, outcomes.get(test)) for test in order.tests}
        near = [name for name in order.neighbours if name in outcomes]
        broken = next((name for name in near if outcomes[name]["failure"]), "")
        return replace(trial, effects=effects, neighbours=len(near) - bool(broken), broken=broken)

    def _effect(self, test: str, outcome: Json | None) -> Effect:
        if outcome is None or outcome["skipped"]:
            return Effect.CRASHES
        before, now = self._failures[test], outcome["failure"]
        if now is None:
            return Effect.PASSES
        if now == before or test in self._unsteady:
            return Effect.NONE
        if now[:3] == before[:3]:
            is_closer = (outcome["likeness"] or 0) > (self._likeness[test] or 0) and self._likeness[test] is not None
            return Effect.IMPROVES if is_closer else Effect.CHANGES
        return Effect.ADVANCES if now[1][0] == before[1][0] and now[1][1] > before[1][1] else Effect.CRASHES


def _runs(course: Course, mutant: Mutant) -> bool:
    return any(Location(mutant.edit.file, line) in course.lines for line in mutant.lines)


def _inconstancy(failed: dict[str, list[bool]]) -> str:
    flaky = [test for test, runs in failed.items() if any(runs) and not all(runs)]
    passing = [test for test, runs in failed.items() if not any(runs)]
    sentences = []
    if flaky:
        sentences.append(f"Flaky: {_listed(flaky)} failed once and passed once when run again, with nothing changed.")
    if passing:
        cause = "so the failure depends on the tests before it, on chance, or on something outside the project"
        sentences.append(f"Run alone in a copy of the project, {_listed(passing)} passed twice, {cause}.")
    return " ".join(sentences)


def _listed(tests: Sequence[str]) -> str:
    return " and ".join(map(named_test, tests))
