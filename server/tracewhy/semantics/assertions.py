"""What a test's assertion compares."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tracewhy.model import Definition
from tracewhy.syntax.body import Body, Expression, Statement, StmtKind
from tracewhy.syntax.outline import Outline

_COMPARES = re.compile(r"assert\w*Equals?|assertIs|(?:deep)?(?:[sS]trict)?[eE]qual|to(?:Be|BeCloseTo|(?:Strict)?Equal)")
_TOLERANCES = {"assertAlmostEqual": 5e-8, "toBeCloseTo": 5e-3}


@dataclass(frozen=True, slots=True)
class Assertion:
    body: Body
    statement: Statement
    sides: tuple[Expression, ...]  # one alone must be true
    tolerance: float = 0.0
    is_negated: bool = False


def is_test_helper(definition: Definition, outline: Outline) -> bool:
    """It checks results for the tests, although its file is not named like one of theirs."""
    bases = (base for cls in outline.enclosing(definition.line) for base in cls.bases)
    return definition.name.lstrip("_").startswith("assert") or any(base.endswith("TestCase") for base in bases)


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


def checked_values(statement: Statement) -> list[Expression]:
    """The values that any kind of assertion examines. What the test spells out as expected is left out."""
    value = statement.value
    if value is None:
        return []
    if statement.kind is StmtKind.ASSERT:
        sides = value.parts if value.is_binary else (value,)
    elif value.is_call and re.match("assert|(?:deep)?(?:[sS]trict)?[eE]qual", value.name):
        sides = value.arguments[:2]
    else:
        # In supertest's `request.get(url).expect(200)`, what is checked stands before the call.
        expects = (e for e in value.walk() if e.is_call and e.name == "expect")
        sides = next(((e.receiver,) if e.receiver else e.arguments[:1] for e in expects), ())
    return [side for side in sides if not side.is_keyword and not _is_spelled_out(side)]


def _is_spelled_out(value: Expression) -> bool:
    is_wrapped = value.is_call and value.receiver in (None, value.root) and bool(value.arguments)
    if is_wrapped and value.name in ("approx", "Decimal", "date", "datetime", "array"):
        return all(map(_is_spelled_out, value.arguments))
    return not any(e.is_call or e.is_name for e in value.walk())
