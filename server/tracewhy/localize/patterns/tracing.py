"""The expressions that are known to have held the offending value."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tracewhy.localize.inquiry import Inquiry, Site
from tracewhy.localize.subjects import Subject
from tracewhy.localize.writers import argument_for
from tracewhy.model import Definition, Span, Step
from tracewhy.syntax.body import Body, Expression, ExprKind, Statement, StmtKind

_LIKELY = 0.3  # a weaker path may well be about another value


@dataclass(frozen=True, slots=True)
class Held:
    definition: Definition
    value: Expression
    path: tuple[Step, ...] = ()


def failing_subjects(inquiry: Inquiry) -> list[tuple[Site, Subject]]:
    found = inquiry.traces[0].subjects
    return [(found[0], subject) for subject in found[1]] if found else []


def holders(inquiry: Inquiry) -> list[Held]:
    """Those on the failing line first, then each step of the value's way there."""
    held = [Held(site.definition, subject.value) for site, subject in failing_subjects(inquiry)]
    for definition, clues in inquiry.board.clues.items():
        for clue in clues:
            carries = clue.signal.startswith("flow.carries_offender") and clue.strength >= _LIKELY
            if carries and (value := expression_at(inquiry.workspace.body(definition), clue.span)):
                held.append(Held(definition, value, clue.path))
    return list({one.value: one for one in sorted(held, key=lambda one: len(one.path))}.values())


def expression_at(body: Body, span: Span | None) -> Expression | None:
    statements = body.at(span.line) if span else []
    return next((e for statement in statements for e in statement.walk() if e.span == span), None)


def bindings(body: Body, name: str) -> list[Statement]:
    """The statements that give the name a value."""
    return [
        statement
        for statement in body.statements
        for target in statement.targets
        if target.receiver is None and any(e.is_name and e.name == name for e in target.walk())
    ]


def sole_value(body: Body, name: Expression) -> Expression | None:
    """What a local is set to, when just one assignment sets it."""
    found = bindings(body, name.name) if name.is_name and not body.parameter(name.name) else []
    if len(found) == 1 and found[0].kind is StmtKind.ASSIGN and found[0].targets[0].is_name:
        return found[0].value if found[0].last_line <= name.line else None
    return None


def ingredients(body: Body, expression: Expression, depth: int = 0) -> Iterator[Expression]:
    """The expression, and the arithmetic and the locals that it is computed from."""
    yield expression
    if depth < 6 and (value := sole_value(body, expression)):
        yield from ingredients(body, value, depth + 1)
    elif depth < 6 and expression.kind in (ExprKind.BINARY, ExprKind.UNARY, ExprKind.SLICE):
        for part in expression.parts:
            yield from ingredients(body, part, depth + 1)


def passed_by_caller(inquiry: Inquiry, site: Site, parameter: str) -> tuple[Site, Expression] | None:
    """The frame that called this one directly, and what it passed."""
    following = inquiry.sites[inquiry.sites.index(site) + 1 :]
    if not following or following[0].callee is not site.frame or not (call := following[0].call):
        return None
    if call.name != site.definition.name and call.name != site.definition.owner.rpartition(".")[2]:
        return None
    argument = argument_for(call, site.body, parameter)
    return (following[0], argument) if argument and not argument.is_spread else None
