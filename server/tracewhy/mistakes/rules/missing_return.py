"""A function whose result is needed, and whose last line computes one without returning it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import Birth
from tracewhy.knowledge.calls import CALLED_FOR_EFFECT
from tracewhy.knowledge.symptoms import NULLS, Fault
from tracewhy.mistakes.edits import indentation, insertion, wrapped
from tracewhy.model import Definition, Diagnosis, Edit, Fix, Location
from tracewhy.syntax.body import BlockKind, Body, Expression, ExprKind, Statement, StmtKind
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    for function in dict.fromkeys(_gave_nothing(case)):
        body = case.workspace.body(function)
        statements = [
            statement
            for statement in body.statements
            if not statement.scope and not statement.inside(BlockKind.CLOSURE)
        ]
        if not body.falls_through or body.is_generator or not statements:
            continue
        last = statements[-1]
        if last.value and last.kind is StmtKind.EVALUATE and not last.inside(BlockKind.LOOP):
            value = last.value.parts[0] if last.value.kind is ExprKind.AWAIT else last.value
            if _is_a_result(case, body, value):
                edit = wrapped(case, function.file, last.value, "return ")
                yield _diagnosis(case, function, last, say("computes {} but does not return it", value), edit)
                return
        written = (name for statement in reversed(statements) for name in _built(statement))
        built = next((name for name in written if name in body.locals and not body.parameter(name)), "")
        if built and not body.returns:
            margin = indentation(case.workspace.line(function.file, statements[0].line))
            end = len(case.workspace.line(function.file, function.last_line))
            edit = insertion(function.file, function.last_line, end, f"\n{margin}return {built}")
            edits = [edit] if function.file.endswith(".py") else []
            yield _diagnosis(case, function, last, say("builds {} but does not return it", built), *edits)
            return


def _is_a_result(case: Case, body: Body, value: Expression) -> bool:
    """Whether returning this would give the caller something."""
    if not value.is_call:
        return value.text != "..."
    callees = [case.workspace.body(callee) for callee, _ in case.symbols.callees(value, body.definition, guess=False)]
    if callees:
        return any(b.definition.is_class or b.is_generator or any(s.value for s in b.returns) for b in callees)
    text = case.workspace.text(body.definition.file).text
    is_returned_elsewhere = re.search(rf"return (?:await )?[\w.]*\b{re.escape(value.name)}\(", text)
    return bool(is_returned_elsewhere) or not (body.returns or value.name in CALLED_FOR_EFFECT)


def _gave_nothing(case: Case) -> Iterator[Definition]:
    yield from (
        o.hop.definition
        for o in case.values.origins
        if o.birth is Birth.NO_RETURN and o.hop.is_sure and o.hop.strength >= 0.3
    )
    # A library that refuses its arguments may have been given what such a function does not return.
    for frame in case.frames[:1] if case.symptom.fault in (Fault.WRONG_TYPE, Fault.NULL) else ():
        calls = (a for a in frame.call.arguments if a.is_call) if frame.call and frame.callee else ()
        yield from (
            d for a in calls for d, _ in case.symbols.callees(a, frame.definition, guess=False) if d.is_callable
        )
    if name := case.symptom.returned_nothing:
        named = [d for d in case.search.definitions(name.rpartition(".")[2], case.near) if d.is_callable]
        yield from named if len(named) == 1 else (d for d in named if d in case.reached)
    if case.test and case.symptom.fault is Fault.ASSERTION and case.test.actual in NULLS:
        asserted = (
            state for state in case.values.states if state.value.is_call and state.scope.frame and state.strength > 0.4
        )
        yield from (
            d
            for state in asserted
            for d, _ in case.symbols.callees(state.value, state.definition, guess=False)
            if d.is_callable
        )


def _built(statement: Statement) -> list[str]:
    call = statement.value
    return (
        sorted(statement.written_names) or [a.name for a in (call.receiver, *call.arguments) if a]
        if call and statement.kind is not StmtKind.LOOP
        else []
    )


def _diagnosis(case: Case, function: Definition, last: Statement, what: str, *edits: Edit) -> Diagnosis:
    at = Location(function.file, last.line)
    claim = say("{} {!s} at {}, so its caller gets {!s}.", function, what, at, case.null)
    return Diagnosis(
        at.file,
        case.workspace.text(at.file).span_of(at.line),
        say("{} lacks a `return`", function),
        claim,
        Fix("Add the `return`.", edits),
    )
