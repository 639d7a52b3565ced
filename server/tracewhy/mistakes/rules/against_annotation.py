"""The error names one type, and the parameter that held the value is declared as another."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.origins import literal_type
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.semantics.bindings import bindings, sole_value
from tracewhy.syntax.body import StmtKind
from tracewhy.text.sentences import say

_BUILT_IN = re.compile(r"(int|float|str|bytes|list|dict|set|tuple)(?:\[.*\])?")


def find(case: Case) -> Iterator[Diagnosis]:
    symptom = case.symptom
    for frame, operand in case.operands if symptom.fault in (Fault.WRONG_TYPE, Fault.MISSING_ATTRIBUTE) else ():
        parameter = frame.body.parameter(operand.value.text)
        declared = _BUILT_IN.fullmatch(parameter.annotation) if parameter else None
        is_rebound = any(
            statement.kind is not StmtKind.UPDATE for statement in bindings(frame.body, operand.value.text)
        )
        if parameter and declared and not is_rebound and (passed := case.stacks[0].passed_to(frame, parameter.name)):
            caller, argument = passed
            plain = literal_type(sole_value(caller.body, argument) or argument)
            actual = (
                plain if plain in symptom.types else symptom.type * (len(symptom.types) == 1 and operand.is_certain)
            )
            if actual and actual != declared[1] and {actual, declared[1]} != {"int", "float"}:
                written, at = f"{parameter.name}: {parameter.annotation}", Location(caller.file, argument.line)
                claim = say(
                    "{} declares {}, but {} at {} is of type {}.", frame.definition, written, argument, at, actual
                )
                fix = Fix(say("Convert {} to {} before passing it to {}.", argument, declared[1], frame.definition))
                summary = say("passes {} where {} is declared", actual, declared[1])
                yield Diagnosis(caller.file, argument.span, summary, claim, fix, is_settled=False)
                return
