"""How a test's assertion comes out when it is evaluated."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from typing import Any

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.evaluation.interpreter import FAILURES, Evaluation, Variables
from tracewhy.mistakes.evaluation.operations import Instance, are_equal
from tracewhy.semantics.assertions import Assertion, read_assertion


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
