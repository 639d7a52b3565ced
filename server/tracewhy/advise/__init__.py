"""Say what to do next, from the `Case` and its suspects alone. A sentence is about this failure, or there is none."""

from __future__ import annotations

from collections.abc import Sequence

from tracewhy.advise.breakpoints import breakpoints
from tracewhy.advise.hypotheses import hypotheses
from tracewhy.advise.regression_test import regression_test
from tracewhy.advise.related import related_code
from tracewhy.advise.rerun import rerun_command
from tracewhy.diagnose.case import Case
from tracewhy.guard import Guard
from tracewhy.model import Advice, Suspect


def advise(case: Case, suspects: Sequence[Suspect], guard: Guard) -> Advice:
    """`suspects` are the case's own, and none if the report names no culprit."""
    rerun = rerun_command(case)
    if not suspects:
        return Advice(rerun=rerun)
    first = suspects[0]
    return Advice(
        hypotheses=tuple(guard.run(hypotheses, case, suspects)),
        breakpoints=tuple(guard.run(breakpoints, case, first)),
        rerun=rerun,
        test_starter=next(iter(guard.run(regression_test, case, first)), None),
        related=tuple(guard.run(related_code, case, first)),
    )
