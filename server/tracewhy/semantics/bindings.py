"""What one function writes, and which of its writes can reach a read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tracewhy.knowledge.calls import ADDS_ONE_ITEM, CALLS_BACK_WITH_ITEMS, MUTATORS
from tracewhy.model import Definition, Span
from tracewhy.syntax.body import BlockKind, Body, Expression, ExprKind, Selector, Statement, StmtKind

_MAX_DEPTH = 6


@dataclass(frozen=True, slots=True)
class Write:
    definition: Definition
    statement: Statement
    place: Expression  # the target, or the key
    value: Expression | None
    taken: tuple[Selector, ...] = ()  # how the place is taken out of the value, by a loop or by unpacking
    is_change: bool = False  # it only changes what the place holds
    stored: tuple[Selector, ...] = ()  # under what a change puts the value into the place

    @property
    def is_whole(self) -> bool:
        return not self.is_change and not self.taken

    @property
    def span(self) -> Span:
        return self.value.span if self.value and self.value.line == self.place.line else self.place.span


def writes(body: Body, statements: list[Statement] | None = None) -> Iterator[Write]:
    """Each name or attribute that the statements bind or change."""
    for statement in body.statements if statements is None else statements:
        value, kind, at = statement.value, statement.kind, (body.definition, statement)
        for position, target in enumerate(statement.targets):
            if kind in (StmtKind.ASSIGN, StmtKind.ENTER, StmtKind.LOOP):
                yield from _bindings(at, target, value, (None,) if kind is StmtKind.LOOP else ())
            elif kind is StmtKind.RECEIVE:
                has_items = value is not None and CALLS_BACK_WITH_ITEMS.get(value.name) == position
                given = value.receiver if value and (has_items or value.name == "then") else None
                yield from _bindings(at, target, given, (None,) if has_items else ())
            elif kind not in (StmtKind.DECLARE, StmtKind.GLOBAL):
                yield Write(*at, target.parts[0] if target.is_index else target, value, is_change=True)
        if value and kind is StmtKind.EVALUATE and value.name in MUTATORS and value.receiver:
            item = value.parts[-1] if value.arguments else None
            yield Write(*at, value.receiver, item, is_change=True, stored=(None,) * (value.name in ADDS_ONE_ITEM))


def _bindings(
    at: tuple[Definition, Statement], target: Expression, value: Expression | None, taken: tuple[Selector, ...]
) -> Iterator[Write]:
    if target.is_index:
        yield Write(*at, target.parts[0], value, is_change=True, stored=(target.parts[1].selector,))
    elif target.kind not in (ExprKind.SEQUENCE, ExprKind.DICT, ExprKind.SPREAD, ExprKind.OTHER):
        yield Write(*at, target, value, taken)
    elif (
        value and not taken and value.kind is target.kind is ExprKind.SEQUENCE and len(value.parts) == len(target.parts)
    ):
        for part, its_value in zip(target.parts, value.parts, strict=True):
            yield from _bindings(at, part, its_value, ())
    else:
        for position, part in enumerate(target.parts):
            if part.kind is ExprKind.PAIR:
                yield from _bindings(at, part.parts[1], value, (*taken, part.parts[0].name))
            else:
                yield from _bindings(at, part, value, (*taken, position if target.kind is ExprKind.SEQUENCE else None))


def writes_to(body: Body, name: str) -> list[Write]:
    mentions = [s for s in body.statements if s.kind is StmtKind.EVALUATE or name in s.written_names]
    return [write for write in writes(body, mentions) if write.place.is_name and write.place.name == name]


def bindings(body: Body, name: str) -> list[Statement]:
    """The statements that give the name a value."""
    return [s for s in body.statements if any(e.name == name for target in s.targets for e in target.bound_names())]


def reaching(body: Body, name: Expression) -> tuple[list[Write], bool]:
    """The writes whose value the name can have here, latest first, and whether one of them must have run."""
    around = next((s.blocks for s in body.at(name.line) if not s.scope), ())
    found = []
    for write in reversed(writes_to(body, name.name)):
        statement = write.statement
        if statement.scope and statement.scope.holds(name) and not (statement.value and name in statement.value.parts):
            if statement.kind is StmtKind.RECEIVE or not (statement.value and statement.value.holds(name)):
                return [write], True
        elif not statement.scope and write.place is not name:
            is_before = statement.last_line < name.line or (
                statement.kind is StmtKind.LOOP and statement.line <= name.line
            )
            if is_before or any(block.kind is BlockKind.LOOP and block in around for block in statement.blocks):
                found.append(write)
            if is_before and not write.is_change and all(block in around for block in statement.blocks):
                return found, True
    return found, False


def sole_value(body: Body, name: Expression) -> Expression | None:
    """What a local is set to, when just one assignment sets it."""
    found = bindings(body, name.name) if name.is_name and not body.parameter(name.name) else []
    is_plain = len(found) == 1 and found[0].kind is StmtKind.ASSIGN and found[0].targets[0].is_name
    return found[0].value if is_plain and found[0].last_line <= name.line else None


def ingredients(body: Body, expression: Expression, depth: int = 0) -> Iterator[Expression]:
    """The expression, and the arithmetic and the locals that it is computed from."""
    yield expression
    value = sole_value(body, expression)
    is_arithmetic = expression.kind in (ExprKind.BINARY, ExprKind.UNARY, ExprKind.SLICE)
    for part in ([value] if value else expression.parts * is_arithmetic) if depth < _MAX_DEPTH else ():
        yield from ingredients(body, part, depth + 1)


def stored_keys(body: Body) -> Iterator[Write]:
    """Each literal key under which the body stores something."""
    has_bare_keys = not body.definition.file.endswith(".py")
    for statement in body.statements:
        at = (body.definition, statement)
        for target in statement.targets:
            if target.is_index and target.parts[1].is_string:
                yield Write(*at, target.parts[1], statement.value)
        for e in statement.value.walk() if statement.value and not statement.scope else ():
            if e.kind is ExprKind.PAIR and (e.parts[0].is_string or has_bare_keys):
                yield Write(*at, e.parts[0], e.parts[1])
            elif e.is_call and e.name in ("dict", "update"):
                yield from (Write(*at, a, a.parts[0]) for a in e.arguments if a.is_keyword)
            elif e.is_call and e.name in ("setdefault", "put") and len(e.parts) == 3:
                yield Write(*at, e.parts[1], e.parts[2])


def argument_for(call: Expression, body: Body, name: str) -> Expression | None:
    """What a call passes for a parameter: the argument, or a `*` or `**` that may hold it."""
    arguments, parameter = call.arguments, body.parameter(name)
    if parameter is None or (keyword := call.keyword(name)):
        return keyword if parameter else None
    positional = [argument for argument in arguments if not argument.is_keyword and not argument.is_spread]
    is_explicit = bool(positional) and positional[0].is_self and call.name == "__init__"
    position = parameter.position - (body.parameters[0].name in ("self", "cls") and not is_explicit)
    if position < len(positional):
        return call.receiver if position < 0 else positional[position]
    return next((argument for argument in arguments if argument.is_spread), None)
