"""A condition in the tested code that has the same outcome whatever the data are."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import wrapped
from tracewhy.model import DefinitionKind, Diagnosis, Fix, Location
from tracewhy.syntax.body import Body, Expression, ExprKind, StmtKind
from tracewhy.text.sentences import say

_LOGIC = ("and", "or", "&&", "||")


def find(case: Case) -> Iterator[Diagnosis]:
    yield from islice((found for body in case.tested for found in _constant(case, body)), 1)


def _constant(case: Case, body: Body) -> Iterator[Diagnosis]:
    file = body.definition.file
    for e in (e for e in body.expressions if e.is_binary and len(e.parts) == 2):
        (left, right), at = e.parts, Location(file, e.line)
        is_literal = right.kind is ExprKind.NUMBER or (right.is_string and right.name and not right.parts)
        if e.name in ("or", "||") and left.is_binary and left.name in ("==", "===", "!=", "!==") and is_literal:
            claim = say("In {} at {}, {} is compared with nothing, and counts as true by itself.", e, at, right)
            edit = wrapped(case, file, right, f"{left.parts[0].text} {left.name} ")
            fix = Fix(say("Compare {} with each value.", left.parts[0]), (edit,) * left.name.startswith("="))
            yield Diagnosis(file, e.span, "this condition is always true", claim, fix)
    conditions = [s.value for s in body.statements if s.kind is StmtKind.TEST and s.value]
    conditions += [e.parts[2] for e in body.expressions if e.kind is ExprKind.CHOICE]
    for term in (term for condition in conditions for term in _terms(condition)):
        if term.is_attribute and _is_a_method(case, body, term):
            claim = say(
                "{} is a method, and {} tests it without calling it. That is always true.",
                term,
                Location(file, term.line),
            )
            fix = Fix(say("Call it: {}.", f"{term.text}()"), (wrapped(case, file, term, "", "()"),))
            yield Diagnosis(file, term.span, say("{} is never called", term), claim, fix)


def _terms(condition: Expression) -> Iterator[Expression]:
    if (condition.is_binary and condition.name in _LOGIC) or condition.kind is ExprKind.UNARY:
        yield from (term for part in condition.parts for term in _terms(part))
    else:
        yield condition


def _is_a_method(case: Case, body: Body, term: Expression) -> bool:
    """Every definition of that name is a plain method that takes no argument, and nothing stores anything under it."""
    if not body.definition.file.endswith(".py") or case.symbols.is_external(term, body.definition):
        return False
    found = case.search.definitions(term.name, body.definition.file)
    bodies = [case.workspace.body(d) for d in found]
    are_plain = all(
        b.definition.kind is DefinitionKind.METHOD and not (b.decorators or b.parameters[1:]) for b in bodies
    )
    is_called = any(call.parts[0].text == term.text for call in body.calls)  # then the test asks whether it exists
    is_resolved = bool(case.symbols.meanings(term, body.definition, guess=False)) or term.name.startswith(
        ("is_", "has_")
    )
    return bool(found) and are_plain and is_resolved and not is_called and not case.workspace.index.writing(term.name)
