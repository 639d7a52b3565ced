"""Several rules may see one mistake. This keeps the account that knows most, so that they do not split its weight."""

from __future__ import annotations

from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.model import Diagnosis
from tracewhy.semantics.search import unit_at

# Each of these knows less than any other rule, and than those before it.
LAST_RESORTS = (
    "absent_export",
    "still_abstract",
    "missing_member",
    "misspelled_name",
    "renamed_fixture",
    "dangling_property",
    "absent_property",
    "mismatched_record",
    "refused_field",
    "misplaced_token",
    "refused_entry",
    "rejected_value",
    "object_for_json",
    "sole_source",
    "library_member",
    "library_meaning",
    "handed_value",
    "empty_divisor",
    "unknown_name",
    "spoken_of",
    "wrong_handler",
    "misspelled_override",
    "library_slip",
    "unused_value",
)
LONE_EDIT = "lone_edit"


def reconciled(case: Case, found: list[Diagnosis]) -> list[Diagnosis]:
    edit = next((each for each in found if each.rule == LONE_EDIT), None)
    verified = [each for each in found if each.fix and each.fix.verified]
    kept = verified[:1] or [each for each in found if each.rule not in (*LAST_RESORTS, LONE_EDIT)]
    if any(each.is_settled and each.file for each in kept):
        kept = [each for each in kept if each.is_settled]
    for rule in LAST_RESORTS:
        if not any(each.is_settled and each.file for each in kept):
            kept += [each for each in found if each.rule == rule and (each.is_settled or not kept)]
    if meaning := next((each for each in found if each.rule == "library_meaning"), None):
        kept = [_with_meaning(each, meaning) if each.rule == "sole_source" else each for each in kept]
    if edit is None or any(each.file is None and each.is_settled for each in kept):
        return kept
    # History says which end of a disagreement moved, and another rule may say why that matters.
    here = [each for each in kept if _is_at(case, each, edit)]
    # The edit may be innocent: a settled account of its own, in which the edit's file plays no part, then stands.
    apart = [each for each in kept if each.is_settled and each.file and not _involves(each, edit)]
    if apart and not here and not any(state.location.file == edit.file for state in case.values.states):
        return [*kept, replace(edit, is_settled=False)]
    others = [replace(each, is_settled=False) for each in kept if each not in here]
    if best := min(here, key=lambda each: (not each.is_settled, not each.entry), default=None):
        span = best.span if best.span.line == edit.span.line else edit.span
        edit = replace(best, span=span, claim=f"{best.claim} {edit.claim}", is_settled=True, rule=LONE_EDIT)
    return [edit, *others]


def _with_meaning(source: Diagnosis, meaning: Diagnosis) -> Diagnosis:
    """One knows where the value was made, and the other what the error means and what to do about it."""
    fix = source.fix if source.fix and source.fix.edits else meaning.fix or source.fix
    claim = f"{meaning.claim} At {source.file}:{source.span.line}, {source.summary}."
    return replace(source, summary=meaning.summary, claim=claim, fix=fix, entry=meaning.entry)


def _is_at(case: Case, diagnosis: Diagnosis, edit: Diagnosis) -> bool:
    if diagnosis.file is None or diagnosis.file != edit.file:
        return False
    units = {unit_at(case.workspace, diagnosis.file, each.span.line) for each in (diagnosis, edit)}
    return len(units) == 1 or abs(diagnosis.span.line - edit.span.line) <= 1


def _involves(diagnosis: Diagnosis, edit: Diagnosis) -> bool:
    return edit.file in (diagnosis.file, *(step.location.file for step in (*diagnosis.facts, *diagnosis.related)))
