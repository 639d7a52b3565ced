"""What several kinds of advice need to know about a suspect and the failing value."""

from __future__ import annotations

from collections.abc import Iterable

from tracewhy.localize.clues import Clue, code
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.patterns.match import Match
from tracewhy.localize.patterns.tracing import failing_subjects
from tracewhy.localize.symptom import Fault
from tracewhy.model import Suspect
from tracewhy.syntax.body import Body, Expression, ExprKind

_MAX_WATCHES = 3


def clue_of(inquiry: Inquiry, suspect: Suspect, *signals: str, least: float = 0.3) -> Clue | None:
    """The suspect's strongest clue whose signal starts with one of these."""
    clues = inquiry.board.clues.get(suspect.definition, ())
    found = (clue for clue in clues if clue.signal.startswith(signals) and clue.strength >= least and clue.text)
    return max(found, key=lambda clue: clue.strength, default=None)


def match_of(inquiry: Inquiry, suspect: Suspect) -> Match | None:
    clue = clue_of(inquiry, suspect, "pattern.")
    return clue if isinstance(clue, Match) else None


def bad_state(inquiry: Inquiry) -> str:
    """What is wrong with the failing value, to follow "is"; empty if the error does not say which value or what."""
    symptom, subjects = inquiry.symptom, failing_subjects(inquiry) if inquiry.traces else []
    if not subjects or not subjects[0][1].is_certain:
        return ""
    if symptom.fault is Fault.NULL:
        return inquiry.null
    if symptom.fault is Fault.MISSING_KEY and symptom.name:
        return f"without the key {code(symptom.name)}"
    return f"of type {code(symptom.type)}" if symptom.fault is Fault.WRONG_TYPE and symptom.type else ""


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
