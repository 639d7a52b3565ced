"""A running result that each round overwrites, when the report says that only the last one counts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.patterns import cues
from tracewhy.localize.patterns.match import Match, Matches, operator_span, replacement, source_of
from tracewhy.model import Definition, Fix
from tracewhy.syntax.body import Body, Expression, ExprKind, Statement, StmtKind

_NOTHING_YET = re.compile(
    r"0\.?0*|''|\"\"|\[\]|\{\}|(?:list|set|dict|timedelta)\(\)|(?:\w+\.)?Decimal\(['\"]?[0.]*['\"]?\)"
)
_ADDS = re.compile(r"_?(?:add|append|record|deposit|accumulate|incr|credit|charge|scan)")
_SHAPE = rf"\A.*\b{_ADDS.pattern}|= *(?:{_NOTHING_YET.pattern});? *(?:\n|#|//)"
_REPEATS = rf"\A.*\b{_ADDS.pattern}|\b(?:for|while|forEach)\b"


def lost_accumulation(inquiry: Inquiry, likely: Sequence[Definition]) -> Matches:
    if not (said := cues.wording(inquiry, cues.KEEPS_ONLY_THE_LAST)):
        return
    found = [
        (body, statement, start)
        for body in cues.suspicious_bodies(inquiry, likely, _SHAPE, _REPEATS)
        for statement, start in (*overwrites(body), *_overwritten_by_calls(inquiry, body), *_resets(body))
    ]
    named = [cues.is_spoken_of(inquiry, s.targets[0].text, body.definition.qualified_name) for body, s, _ in found]
    for number, (body, statement, start) in enumerate(found):
        if strength := cues.share(inquiry, named, number):
            yield body.definition, _match(inquiry, body, statement, start, strength, said)


def overwrites(body: Body) -> Iterator[tuple[Statement, Expression]]:
    """Each assignment in a loop that replaces a result which starts from nothing, with that start."""
    for statement in body.statements:
        loop = statement.inside("loop") or statement.inside("closure")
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


def _overwritten_by_calls(inquiry: Inquiry, body: Body) -> Iterator[tuple[Statement, Expression]]:
    """`self.total = amount` in a method that is named for adding."""
    cls = inquiry.symbols.class_of(body.definition) if _ADDS.match(body.definition.name) else None
    for statement in (s for s in body.statements if cls and _replaces(s) and not s.inside("loop")):
        target = statement.targets[0]
        if cls and target.is_attribute and sum(e.text == target.text for e in body.expressions) == 1:
            setups = (s for made in inquiry.symbols.constructors(cls) for s in inquiry.workspace.body(made).statements)
            start = next((s.value for s in setups if _sets(s, target.text)), None)
            if start and _NOTHING_YET.fullmatch(start.text) and "last" not in target.name:
                yield statement, start


def _resets(body: Body) -> Iterator[tuple[Statement, Expression]]:
    """The start itself stands in the loop, although the result is used only after it."""
    for statement in body.statements:
        loop, start = statement.inside("loop"), statement.value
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


def _match(inquiry: Inquiry, body: Body, statement: Statement, start: Expression, strength: float, said: str) -> Match:
    file, target, value = body.definition.file, statement.targets[0], statement.value
    assert value
    name, at = code(target.text), f"{file}:{statement.line}"
    when = "on every round of the loop" if statement.blocks else f"on every call of {name_of(body.definition)}"
    watch: tuple[str, ...] = (target.text, value.text)
    if value is start:
        text = f"{name} is set back to {code(start.text)} at {at} {when}, and the report says {code(said)}."
        fix, watch = Fix(f"Move {code(f'{target.text} = {start.text}')} above the loop."), ()
    else:
        text = f"{name} starts as {code(start.text)} and is replaced at {at} {when}; the report says {code(said)}."
        fix = Fix(f"Add {code(value.text)} to {name} instead of assigning it.")
        is_list = start.text == "[]" and value.name == "list" and file.endswith(".py")
        span = operator_span(source_of(inquiry.workspace, file), target, value, "=")
        if span and (is_list or not re.match(r"[\[{]|list|set|dict", start.text)):
            fix = Fix(f"Add to {name} with `+=`.", (replacement(inquiry.workspace, file, span, "+="),))
    check = (
        f"With two items, watch {name} at {at}: if the second round discards what the first left, this is the cause."
    )
    summary = f"{name} is overwritten instead of added to"
    return Match(
        "pattern.lost_accumulation", strength, text, summary, statement.line, target.span, (), fix, check, watch
    )
