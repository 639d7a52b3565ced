"""A division by the length, count or sum of something that can be empty."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Use
from tracewhy.model import Diagnosis, Fix
from tracewhy.semantics.bindings import sole_value
from tracewhy.syntax.body import StmtKind
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    for frame, operand in case.operands[:1] if case.symptom.use is Use.DIVIDE else ():
        divisor, made = operand.value, sole_value(frame.body, operand.value) or operand.value
        tests = (s.value.text for s in frame.body.statements if s.kind is StmtKind.TEST and s.value)
        is_tested = any(re.search(rf"(?<![\w.]){re.escape(divisor.text)}(?!\w)", test) for test in tests)
        if operand.is_certain and made.is_call and made.name in ("len", "sum", "count") and not is_tested:
            summary = say("{} is 0, and nothing tests for that", divisor)
            claim = say(
                "{} divides by {}, which is 0. {} gives 0 when there is nothing to count.",
                frame.location,
                divisor,
                made,
            )
            fix = Fix("Handle the empty case before dividing, or find out why nothing was there.")
            yield Diagnosis(frame.file, divisor.span, summary, claim, fix, is_settled=False, watch=(divisor.text,))
