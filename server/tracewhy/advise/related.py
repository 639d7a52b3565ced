"""Code to look at before changing the first suspect: the same mistake elsewhere, and its other callers."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.model import Location, Step, Suspect
from tracewhy.semantics.references import callers
from tracewhy.text.sentences import say

_MAX_OF_A_KIND = 4


def related_code(case: Case, suspect: Suspect) -> Iterator[Step]:
    function = suspect.definition
    found = dict(callers(case.symbols, function, guess=False)) if function.is_callable else {}
    others = ((caller, call) for caller, call in found.items() if caller != function and caller not in case.on_stack)
    calls = [Step(Location(caller.file, call.line), say("{} calls {}", caller, function)) for caller, call in others]
    for steps in (suspect.diagnosis.related if suspect.diagnosis else (), calls):
        for number, step in enumerate(steps[:_MAX_OF_A_KIND], 1):
            is_cut = number == _MAX_OF_A_KIND < len(steps)
            yield Step(step.location, step.text + f" (and {len(steps) - number} more found)" * is_cut)
