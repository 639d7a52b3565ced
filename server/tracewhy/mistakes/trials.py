"""Verify or withdraw the fixes that an experiment tried, and offer those that it found."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.diffs import unified_diff
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.recording.trials import COMMAND, Change, Effect, Trial, named_test
from tracewhy.semantics.search import unit_at
from tracewhy.text.sentences import capitalized, count, say


def tested(case: Case, found: list[Diagnosis]) -> Iterator[Diagnosis]:
    reruns = case.reruns
    offered = {trial.edits: trial for trial in reruns.trials if trial.change is Change.OFFERED}
    for each in found:
        trial = offered.get(each.fix.edits) if each.fix else None
        if not (trial and each.fix and (effect := reruns.effect(trial))):
            yield each
        elif reruns.is_cured_by(trial):
            yield replace(each, is_settled=True, fix=replace(each.fix, verified=_what_passed(trial)))
        elif effect is not Effect.NONE:  # an edit that changes nothing refutes the diagnosis with it
            why = f"breaks {named_test(trial.broken)}" if effect is Effect.PASSES else "only leads to another failure"
            claim = f"{each.claim} The edit that this suggests was tried, and {why}."
            yield replace(each, claim=claim, fix=None, is_settled=each.is_settled and effect is Effect.ADVANCES)
    for trial in (t for t in _cures(case) if t.change is Change.RESTORE):
        claim = f"Undoing the uncommitted change at {trial.location} makes the failure pass."
        span = case.workspace.text(trial.location.file).span_of(trial.location.line)
        fix = _fix(case, trial, "Undo the uncommitted change.")
        yield Diagnosis(
            trial.location.file, span, "it passes without this uncommitted change", claim, fix, rule="undone_edit"
        )


def without_doubtful(case: Case, found: list[Diagnosis]) -> list[Diagnosis]:
    """Beside an edit that gives the right result, an open question about another place is no longer worth asking."""
    cures = [trial.location for trial in _cures(case) if case.is_failed_check]
    cured = {unit_at(case.workspace, at.file, at.line) for at in cures}
    return [
        each
        for each in found
        if each.is_settled or not cured or (each.file and unit_at(case.workspace, each.file, each.span.line) in cured)
    ]


def passing_edit(case: Case, at: Location) -> Diagnosis | None:
    """An edit of that line which cures the failure, and which a programmer could have meant."""
    # Almost any other value can steer a program round its crash.
    cures = [
        t for t in _cures(case) if t.change.can_be_a_fix and (case.is_failed_check or t.change is not Change.SIBLING)
    ]
    if not (here := [trial for trial in cures if trial.location == at]):
        return None
    trial = min(here, key=lambda trial: [*Change].index(trial.change))
    edit, rivals = trial.edits[0], len(cures) - 1
    claim = f"{capitalized(trial.told)} makes the test pass."
    claim += f" So {'does' if rivals == 1 else 'do'} {count(rivals, 'other small edit')}." * bool(rivals)
    old, new = edit.old_text, edit.new_text.removeprefix(", ")
    fix = _fix(case, trial, say("Write {1} for {0}." if old else "Add {1}.", old, new))
    summary = say("the test passes with {1}" + " in place of {0}" * bool(old), old, new)
    span = edit.span if old else case.workspace.text(edit.file).span_of(at.line)
    return Diagnosis(edit.file, span, summary, claim, fix, is_settled=False, rule="passing_edit")


def _cures(case: Case) -> list[Trial]:
    return list(filter(case.reruns.is_cured_by, case.reruns.trials))


def _fix(case: Case, trial: Trial, title: str) -> Fix:
    return Fix(title, trial.edits, unified_diff(case.workspace, trial.edits), _what_passed(trial))


def _what_passed(trial: Trial) -> str:
    if trial.cures(COMMAND):
        return "With this edit the command passes."
    passed = [test for test in trial.effects if trial.cures(test)]
    subject = f"{named_test(passed[0])} passes" if len(passed) == 1 else f"{len(passed)} of the failing tests pass"
    text = f"With this edit {subject}"
    if COMMAND in trial.effects:
        return f"{text}, and no other test of the command starts to fail."
    if not trial.neighbours:
        return f"{text}. No neighbouring test checks it."
    return (
        f"{text}, and {count(trial.neighbours, 'neighbouring test')} still {'does' if trial.neighbours == 1 else 'do'}."
    )
