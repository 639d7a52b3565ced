"""What a test's assertion compares, and how that comes out when it is evaluated."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass, replace
from typing import Any

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.evaluation.interpreter import FAILURES, Evaluation, Variables
from tracewhy.mistakes.evaluation.operations import Instance, are_equal
from tracewhy.syntax.body import Body, Expression, Statement, StmtKind

_COMPARES = re.compile(r"assert\w*Equals?|assertIs|(?:deep)?(?:[sS]trict)?[eE]qual|to(?:Be|BeCloseTo|(?:Strict)?Equal)")
_TOLERANCES = {"assertAlmostEqual": 5e-8, "toBeCloseTo": 5e-3}


@dataclass(frozen=True, slots=True)
class Assertion:
    body: Body
    statement: Statement
    sides: tuple[Expression, ...]  # one alone must be true
    tolerance: float = 0.0
    is_negated: bool = False


def read_assertion(body: Body, statement: Statement) -> Assertion | None:
    value = statement.value
    if value is None:
        return None
    if statement.kind is StmtKind.ASSERT or (value.name in ("assertTrue", "ok", "assert") and value.arguments):
        value = value if statement.kind is StmtKind.ASSERT else value.arguments[0]
        is_equality = value.is_binary and value.name in ("==", "===", "is") and len(value.parts) == 2
        return Assertion(body, statement, value.parts if is_equality else (value,))
    if value.name == "assertFalse" and value.arguments:
        return Assertion(body, statement, value.arguments[:1], is_negated=True)
    if not value.is_call or not _COMPARES.fullmatch(value.name):
        return None
    is_fluent = value.name.startswith("to")
    if is_fluent and not (value.receiver and value.receiver.name == "expect"):
        return None
    sides = (*(value.receiver.arguments[:1] if is_fluent and value.receiver else ()), *value.arguments)[:2]
    return Assertion(body, statement, sides, _TOLERANCES.get(value.name, 0.0)) if len(sides) == 2 else None


def outcome(
    case: Case, assertion: Assertion, evaluation: Evaluation, given: dict[str, Any]
) -> tuple[bool, list[Any]] | None:
    """Whether it holds, and the values of its sides; None when they cannot be worked out."""
    body, statement, symbols = assertion.body, assertion.statement, case.symbols
    scope = Variables(body, dict(given))
    with contextlib.suppress(*FAILURES):
        if cls := symbols.class_of(body.definition):
            scope.names["self"] = Instance(cls)
            for setup in symbols.member(cls, "setUp") + symbols.member(cls, "setup_method"):
                evaluation.call(setup, [], {}, scope.names["self"])
        for parameter in body.parameters:
            for fixture in symbols.fixtures(parameter.name, body.definition)[:1]:
                scope.names[parameter.name] = evaluation.call(fixture, [], {})
    for earlier in body.statements[: body.statements.index(statement)]:
        is_on_the_way = earlier.blocks == statement.blocks[: len(earlier.blocks)]
        is_call_around = earlier.last_line >= statement.line
        if is_on_the_way and not is_call_around and not read_assertion(body, earlier):
            evaluation.attempt(replace(earlier, blocks=()), scope)
    try:
        values = [evaluation.value(side, scope) for side in assertion.sides]
        if len(values) == 1:
            return bool(values[0]) != assertion.is_negated, values
        return are_equal(values[0], values[1], assertion.tolerance), values
    except FAILURES:
        return None
