"""A line unpacks another number of values than the tuple that it is given has."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.model import Diagnosis, Fix, Step
from tracewhy.syntax.body import ExprKind, StmtKind
from tracewhy.text.sentences import count, say


def find(case: Case) -> Iterator[Diagnosis]:
    if (case.symptom.fault, case.symptom.use) != (Fault.OUT_OF_RANGE, Use.UNPACK) or not case.operands:
        return
    frame = case.operands[0][0]
    unpacking = [s for s in frame.statements if s.targets and s.targets[0].kind is ExprKind.SEQUENCE]
    for statement in (s for s in unpacking[:1] if s.kind is StmtKind.ASSIGN):
        target = statement.targets[0]
        made = [s for s in case.values.holders if s.value.kind is ExprKind.SEQUENCE and s.hop.is_sure and s.value.parts]
        odd = [state for state in made if len(state.value.parts) != len(target.parts)]
        if len(odd) == 1 and not any(part.is_spread for part in (*target.parts, *odd[0].value.parts)):
            state, names = odd[0], count(len(target.parts), "name")
            values = count(len(state.value.parts), "value")
            claim = say(
                "{} gives {!s}, {}, but {} unpacks them into {!s}.",
                state.location,
                values,
                state.value,
                frame.location,
                names,
            )
            summary, facts = say("unpacks {!s} into {!s}", values, names), state.hop.steps()
            if len(made) > 1:  # its other results fit
                fix = Fix(say("Give {!s} here too.", count(len(target.parts), "value")))
                yield Diagnosis(state.definition.file, state.value.span, summary, claim, fix, facts)
            else:
                fix, related = (
                    Fix("Name each value, with `_` for one that is not needed."),
                    Step(state.location, f"gives {values}"),
                )
                yield Diagnosis(frame.file, target.span, summary, claim, fix, is_settled=False, related=(related,))
