"""Say what to do next, from the `Case` and its suspects alone. A sentence is about this failure, or there is none."""

from __future__ import annotations

from collections.abc import Sequence

from tracewhy.advise.breakpoints import breakpoints
from tracewhy.advise.hypotheses import hypotheses
from tracewhy.advise.regression_test import regression_test
from tracewhy.advise.related import related_code
from tracewhy.advise.rerun import rerun_command
from tracewhy.diagnose.case import Case
from tracewhy.diagnose.known_errors import read_gloss
from tracewhy.guard import Guard
from tracewhy.model import Advice, Suspect


def advise(case: Case, suspects: Sequence[Suspect], guard: Guard) -> Advice:
    """`suspects` are the case's own, and none if the report names no culprit."""
    rerun, found = rerun_command(case), suspects[0].diagnosis if suspects else None
    is_explained = found is not None and (found.is_settled or bool(found.entry))
    meaning = "" if is_explained else read_gloss(stack.error for stack in case.stacks)
    if not suspects:
        return Advice(rerun=rerun, meaning=meaning)
    first = suspects[0]
    return Advice(
        hypotheses=tuple(guard.run(hypotheses, case, suspects)),
        breakpoints=tuple(guard.run(breakpoints, case, first)),
        rerun=rerun,
        test_starter=next(iter(guard.run(regression_test, case, first)), None),
        related=tuple(guard.run(related_code, case, first)),
        meaning=meaning,
    )
