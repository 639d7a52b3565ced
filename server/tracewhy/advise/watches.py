"""What to look at in a debugger, and what will be wrong with it."""

from __future__ import annotations

from collections.abc import Iterable

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.syntax.body import Body, Expression, ExprKind
from tracewhy.text.sentences import say

_MAX_WATCHES = 3


def bad_state(case: Case) -> str:
    """What is wrong with the failing value, to follow "is"; empty if the error does not say which value or what."""
    symptom = case.symptom
    if not case.operands or not case.operands[0][1].is_certain:
        return ""
    if symptom.fault is Fault.MISSING_KEY and symptom.name:
        return say("without the key {}", symptom.name)
    is_mistyped = symptom.fault is Fault.WRONG_TYPE and len(symptom.types) == 1
    return case.null if symptom.fault is Fault.NULL else say("of type {}", symptom.type) * is_mistyped


def watchable(body: Body, expressions: Iterable[Expression | None]) -> tuple[str, ...]:
    """The variables and attributes in them that a debugger can show without calling anything."""
    found: list[str] = []
    pending = [expression for expression in expressions if expression]
    while pending:
        expression = root = pending.pop(0)
        while root.is_attribute:
            root = root.parts[0]
        if root.is_name:
            if not expression.is_self and (root.is_self or root.name in body.locals):
                found.append(expression.text)
        elif expression.is_call:
            pending[:0] = filter(None, (expression.receiver, *expression.arguments))
        elif expression.kind is ExprKind.COMPREHENSION:  # its own variables do not exist yet
            pending[:0] = expression.parts[1:2]
        elif expression.kind is not ExprKind.CLOSURE:
            pending[:0] = expression.parts
    return tuple(dict.fromkeys(found))[:_MAX_WATCHES]
