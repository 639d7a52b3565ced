"""Signals from an experiment: what edits of a function did to the failing test, and what the function returned."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from tracewhy.diagnose.case import Case
from tracewhy.model import Definition
from tracewhy.recording.trials import Change, Effect, Trial, named_test
from tracewhy.semantics.search import unit_at
from tracewhy.signals.catalog import Ran, Tried
from tracewhy.signals.signal import Observation, Observations, Signal
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import count

_TRIVIAL = ("None", "True", "False")  # too many functions return these for one to be told by them


def edits(case: Case) -> Observations:
    reruns = case.reruns
    by_unit: dict[Definition, list[tuple[Trial, Effect]]] = {}
    for trial in reruns.trials:
        if trial.change.is_mutation and (effect := reruns.effect(trial)):
            by_unit.setdefault(unit_at(case.workspace, trial.location.file, trial.location.line), []).append(
                (trial, effect)
            )
    cured = [unit for unit, own in by_unit.items() if any(reruns.is_cured_by(trial) for trial, _ in own)]
    spared = [u for u, own in by_unit.items() if any(e >= Effect.CHANGES and not trial.broken for trial, e in own)]
    for unit, own in by_unit.items():
        felt = [trial for trial, effect in own if effect >= Effect.CHANGES]
        if all(effect is Effect.NONE for _, effect in own):
            yield Observation(Tried.IDLE, unit, min(len(own) / 6, 1))
        yield Observation(Tried.BREAKS_NEIGHBOURS, unit, sum(bool(trial.broken) for trial in felt) / (len(felt) + 1))
        yield Observation(Tried.SENSITIVE, unit, len(felt) / (len(own) + 2))
        for trial in (trial for trial in felt if not trial.broken):
            yield Observation(Tried.SPARES_NEIGHBOURS, unit, 0.5 + trial.neighbours / 12, line=trial.location.line)
        for trial, effect in sorted(own, key=lambda pair: (not pair[0].broken, -[*Change].index(pair[0].change))):
            facts = (trial.told, _beside(trial))
            for signal, strength in _signs(trial, effect, len(cured), len(spared)):
                yield Observation(signal, unit, strength, facts, trial.location.line, trial.edits[0].span)


def _signs(trial: Trial, effect: Effect, cured: int, spared: int) -> list[tuple[Signal, float]]:
    """`cured` and `spared` count the functions in which some edit cures the test, or moves it and breaks no other."""
    signs: list[tuple[Signal, float]] = []
    if effect >= Effect.CHANGES:
        signs += [(Tried.CHANGES, 1), *[(Tried.CHANGES_ONLY_IT, max(spared, 1) ** -0.5)] * (not trial.broken)]
        signs.append((Tried.MOVES_ALL, sum(each >= Effect.CHANGES for each in trial.effects.values()) / 3))
    if effect is Effect.IMPROVES:
        signs.append((Tried.IMPROVES, 0.5 if trial.broken else 1))
    if effect is Effect.ADVANCES:
        signs.append((Tried.ADVANCES, 0.5 if trial.broken else 1))
    if effect is Effect.PASSES:
        passed = sum(each is Effect.PASSES for each in trial.effects.values())
        signs += [(Tried.PASSES, 1), (Tried.PASSES_ALL, passed / len(trial.effects))]
        if not trial.broken:
            signs += [(Tried.CURES, 1), (Tried.CURES_ALONE, 1 / cured), (Tried.CURES_CHECKED, trial.neighbours / 6)]
            signs += [(Tried.CURES_BY_FORCING, 1)] * (trial.change is Change.FORCE)
            signs += [(Tried.CURES_SIMPLY, 1)] * (trial.change in (Change.OPERATOR, Change.ORDER))
    return signs


def _beside(trial: Trial) -> str:
    if trial.broken:
        return f", but breaks {named_test(trial.broken)}"
    return f", and breaks none of {count(trial.neighbours, 'passing test')} on that line" * bool(trial.neighbours)


def course(case: Case, candidates: Sequence[Definition]) -> Observations:
    if not (own := case.reruns.course):
        return
    wanted, workspace, spectrum = set(candidates), case.workspace, case.spectrum
    places = [at for at in own.lines if at.file in workspace.files and not is_test(at.file)]
    units = {at: unit for at in places if (unit := unit_at(workspace, at.file, at.line)) in wanted}
    counts = {file: spectrum.lines(file) for file in {at.file for at in units}} if spectrum else {}
    for rank, unit in enumerate(dict.fromkeys(reversed(units.values()))):
        yield Observation(Ran.LATE, unit, (1 + rank) ** -0.5)
        passing = spectrum.between(unit.file, unit.line + 1, unit.last_line).passing if spectrum else 0
        yield Observation(Ran.ENTERED_ONLY_HERE, unit, 1 / (1 + passing))
    for unit, lines in Counter(units.values()).items():
        yield Observation(Ran.SHARE_OF_LINES, unit, min(math.log(1 + lines) / 3, 1))
    for at, unit in units.items():
        yield Observation(Ran.OFTEN, unit, min(math.log(own.lines[at]) / 4, 1), line=at.line)
        if (ran := counts.get(at.file, {}).get(at.line)) and not ran.passing and spectrum and spectrum.total.passing:
            yield Observation(Ran.ONLY_HERE, unit, line=at.line)
    actual = case.test.actual if case.test and case.test.actual not in _TRIVIAL else None
    makers = [call for call in own.calls if call.result == actual and actual not in call.arguments]
    for call in (call for call in own.calls if call.location in units and not call.result.startswith("<")):
        unit, at = units[call.location], call.location
        signal, strength = (Ran.RETURNS_IT, 1 / (1 + makers.index(call))) if call in makers else (Ran.RETURNED, 1)
        yield Observation(signal, unit, strength, (call.told(unit.name), at), at.line if call in makers else None)


FINDERS = (edits,)
DESCRIBERS = (course,)
