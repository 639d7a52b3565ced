"""A generator or another iterator that is read to its end, and then read again."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.calls import READS_TO_THE_END, RETURNS_AN_ITERATOR
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.mistakes.edits import wrapped
from tracewhy.model import Definition, Diagnosis, Fix, Location
from tracewhy.semantics.bindings import sole_value
from tracewhy.syntax.body import BlockKind, Body, Expression, ExprKind, Statement, StmtKind
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    is_empty = case.symptom.fault in (Fault.ASSERTION, Fault.OUT_OF_RANGE) or case.symptom.use is Use.DIVIDE
    for function in case.reached if is_empty or case.symptom.error == "StopIteration" else ():
        body = case.workspace.body(function)
        for name in (e for e in body.expressions if e.is_name and function.file.endswith(".py")):
            made = sole_value(body, name)
            if made is None or not _is_iterator(case, made, function) or not (used := _consumer(body, name)):
                continue
            later = [e for e in body.expressions if e.is_name and e.name == name.name and e.line > used.last_line]
            # Code that calls `next` on it takes it piece by piece on purpose.
            is_stepped = any(
                call.name == "next" and call.arguments[:1] and call.arguments[0].name == name.name
                for call in body.calls
            )
            if (
                later
                and not is_stepped
                and all(block.kind not in (BlockKind.IF, BlockKind.ELSE) for block in used.blocks)
            ):
                at = Location(function.file, name.line)
                claim = say(
                    "{} is an iterator that can be read only once. {} uses it up, so it is empty on line {}.",
                    name,
                    at,
                    later[0].line,
                )
                fix = Fix(
                    say("Keep its items in a list: {}.", f"list({made.text})"),
                    (wrapped(case, at.file, made, "list(", ")"),),
                )
                yield Diagnosis(at.file, name.span, say("{} is used up here", name), claim, fix)
                return


def _is_iterator(case: Case, value: Expression, scope: Definition) -> bool:
    if not value.is_call:
        return value.kind is ExprKind.COMPREHENSION and value.name == "generator"
    bodies = [case.workspace.body(callee) for callee, _ in case.symbols.callees(value, scope, guess=False)]
    gives_one = (
        b.is_generator or any(s.value and s.value.name == "generator" for s in b.returns)
        for b in bodies
        if not b.decorators
    )
    return (
        any(gives_one)
        if bodies
        else value.name in RETURNS_AN_ITERATOR and (value.name not in ("map", "filter") or not value.receiver)
    )


def _consumer(body: Body, name: Expression) -> Statement | None:
    """The statement that reads this use of the name to its end."""
    leaves_early = any(statement.operator == "break" for statement in body.statements)
    for statement in body.at(name.line):
        is_looped = (
            statement.kind is StmtKind.LOOP
            and statement.value
            and statement.value.span == name.span
            and not leaves_early
        )
        if is_looped or any(e.is_call and e.name in READS_TO_THE_END and name in e.arguments for e in statement.walk()):
            return statement
    return None
