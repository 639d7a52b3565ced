"""A running result that each round overwrites, when the report says that only the last one counts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.report_phrases import KEEPS_ONLY_THE_LAST
from tracewhy.mistakes.edits import operator_span, replacement
from tracewhy.mistakes.reports import is_spoken_of, likely_bodies, wording
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.syntax.body import BlockKind, Body, Expression, ExprKind, Statement, StmtKind
from tracewhy.text.sentences import say

_NOTHING_YET = re.compile(
    r"0\.?0*|''|\"\"|\[\]|\{\}|(?:list|set|dict|timedelta)\(\)|(?:\w+\.)?Decimal\(['\"]?[0.]*['\"]?\)"
)
_ADDS = re.compile(r"_?(?:add|append|record|accumulate|incr)")


def find(case: Case) -> Iterator[Diagnosis]:
    said = wording(case, KEEPS_ONLY_THE_LAST)
    for body in likely_bodies(case) if said else ():
        for statement, start in (*_overwrites(body), *_overwritten_by_calls(case, body), *_resets(body)):
            name = statement.targets[0].text
            # A variable that is named for the last item is meant to be replaced.
            if is_spoken_of(case, name, body.definition.qualified_name, body.definition.file) and not re.search(
                "last|prev|latest", name
            ):
                yield _diagnosis(case, body, statement, start, said)


def _overwrites(body: Body) -> Iterator[tuple[Statement, Expression]]:
    """Each assignment in a loop that replaces a result which starts from nothing, with that start."""
    for statement in body.statements:
        loop = statement.inside(BlockKind.LOOP) or statement.inside(BlockKind.CLOSURE)
        if not loop or not _replaces(statement):
            continue
        target = statement.targets[0]
        inside = [other for other in body.statements if loop in other.blocks and other is not statement]
        leaves = any(s.kind in (StmtKind.JUMP, StmtKind.RETURN) and s.blocks == statement.blocks for s in inside)
        if leaves or any(e.text == target.text for other in inside for e in other.walk()):
            continue
        before = (s for s in reversed(body.statements) if s.line < loop.line and _sets(s, target.text))
        start = next((s.value for s in before), None)
        is_used = target.is_attribute or any(
            e.line > loop.last_line and e.text == target.text for e in body.expressions
        )
        if start and is_used and _NOTHING_YET.fullmatch(start.text):
            yield statement, start


def _overwritten_by_calls(case: Case, body: Body) -> Iterator[tuple[Statement, Expression]]:
    """`self.total = amount` in a method that is named for adding."""
    cls = case.symbols.class_of(body.definition) if _ADDS.match(body.definition.name) else None
    for statement in (s for s in body.statements if cls and _replaces(s) and not s.inside(BlockKind.LOOP)):
        target = statement.targets[0]
        if cls and target.is_attribute and sum(e.text == target.text for e in body.expressions) == 1:
            setups = (s for made in case.symbols.constructors(cls) for s in case.workspace.body(made).statements)
            start = next((s.value for s in setups if _sets(s, target.text)), None)
            if start and _NOTHING_YET.fullmatch(start.text):
                yield statement, start


def _resets(body: Body) -> Iterator[tuple[Statement, Expression]]:
    """The start itself stands in the loop, although the result is used only after it."""
    for statement in body.statements:
        loop, start = statement.inside(BlockKind.LOOP), statement.value
        if loop and start and statement.blocks[-1] is loop and statement.kind is StmtKind.ASSIGN:
            name = statement.targets[0].text
            uses = [s for s in body.statements if s is not statement and any(e.text == name for e in s.walk())]
            inside = [s for s in uses if loop in s.blocks]
            grows = [
                s for s in inside if (s.kind is StmtKind.UPDATE and s.targets[0].text == name) or _appends(s, name)
            ]
            if _NOTHING_YET.fullmatch(start.text) and grows and grows == inside and uses[-1].line > loop.last_line:
                yield statement, start


def _appends(statement: Statement, name: str) -> bool:
    call = statement.value
    return bool(call and call.name in ("append", "extend", "push") and call.receiver and call.receiver.text == name)


def _sets(statement: Statement, text: str) -> bool:
    return statement.kind is StmtKind.ASSIGN and any(target.text == text for target in statement.targets)


def _replaces(statement: Statement) -> bool:
    value, targets = statement.value, statement.targets
    if statement.kind is not StmtKind.ASSIGN or value is None or len(targets) != 1:
        return False
    is_constant = not any(e.is_name for e in value.walk())
    is_plain = targets[0].kind in (ExprKind.NAME, ExprKind.ATTRIBUTE)
    return is_plain and not is_constant and all(e.text != targets[0].text for e in value.walk())


def _diagnosis(case: Case, body: Body, statement: Statement, start: Expression, said: str) -> Diagnosis:
    file, target, value = body.definition.file, statement.targets[0], statement.value or start
    at, when = Location(file, statement.line), "round of the loop" if statement.blocks else "call"
    how = "is set back to {1}" if value is start else "starts as {1} and is replaced"
    claim = say("{0} " + how + " at {2} on every {3!s}; the report says {4}.", target, start, at, when, said)
    fix, span = (
        Fix(say("Add {} to {} instead of assigning it.", value, target)),
        operator_span(case, file, target, value, "="),
    )
    if value is start:
        fix = Fix(say("Move {} above the loop.", f"{target.text} = {start.text}"))
    elif span and (not re.match(r"[\[{]|list|set|dict", start.text) or (value.name == "list" and file.endswith(".py"))):
        fix = Fix(say("Add to {} with `+=`.", target), (replacement(case, file, span, "+="),))
    check = say("With two items, watch {} at {}: the second round should discard what the first left.", target, at)
    summary = say("{} is overwritten instead of added to", target)
    return Diagnosis(
        file, target.span, summary, claim, fix, (), False, check, (target.text, value.text) * (value is not start)
    )
