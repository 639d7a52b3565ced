"""Code in the few shapes that reasoning about values needs, the same for every language."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import cast

from tracewhy.model import Definition, Span
from tracewhy.syntax.source import Source


class ExprKind(Enum):
    """The comments say what `name` and `parts` hold."""

    NAME = auto()  # the name
    ATTRIBUTE = auto()  # the attribute; (object,)
    CALL = auto()  # the last name of what is called; (callee, *arguments)
    KEYWORD = auto()  # the keyword; (value,)
    SPREAD = auto()  # `*` or `**`; (value,)
    INDEX = auto()  # (container, key)
    SLICE = auto()
    NULL = auto()
    STRING = auto()  # its content, with `{}` for each interpolation; the interpolated expressions
    NUMBER = auto()  # as written
    BOOLEAN = auto()  # as written
    DICT = auto()  # its pairs and spreads
    PAIR = auto()  # (key, value)
    SEQUENCE = auto()  # `list`, `tuple` or `set`; its items
    COMPREHENSION = auto()  # `list`, `dict`, `set` or `generator`; (item, *clauses)
    BINARY = auto()  # the operator; its operands
    UNARY = auto()  # the operator; (operand,)
    CHOICE = auto()  # (if true, if false, condition)
    AWAIT = auto()  # (value,)
    CLOSURE = auto()  # (result,) when that is one expression
    OTHER = auto()


def _is(kind: ExprKind) -> bool:
    """A property that tests an expression's kind."""
    return cast(bool, property(lambda expression: expression.kind is kind))


class Expression:
    __slots__ = ("_source", "column", "end_column", "end_line", "kind", "line", "name", "parts")

    is_name, is_attribute, is_call = _is(ExprKind.NAME), _is(ExprKind.ATTRIBUTE), _is(ExprKind.CALL)
    is_index, is_string, is_binary = _is(ExprKind.INDEX), _is(ExprKind.STRING), _is(ExprKind.BINARY)
    is_keyword, is_spread = _is(ExprKind.KEYWORD), _is(ExprKind.SPREAD)

    def __init__(
        self, kind: ExprKind, name: str, parts: tuple[Expression, ...], place: tuple[int, int, int, int], source: Source
    ) -> None:
        self.kind = kind
        self.name = name
        self.parts = parts
        self.line, self.column, self.end_line, self.end_column = place
        self._source = source

    @property
    def span(self) -> Span:
        return Span(self.line, self.column, self.end_line, self.end_column)

    @property
    def text(self) -> str:
        """As written, on one line."""
        if self.line == self.end_line:
            return self._source.line(self.line)[self.column : self.end_column]
        first, *middle, last = self._source.between(self.line, self.end_line).split("\n") + [""] * (
            self.end_line > len(self._source.lines)
        )
        return " ".join(piece.strip() for piece in (first[self.column :], *middle, last[: self.end_column]))

    @property
    def arguments(self) -> tuple[Expression, ...]:
        return self.parts[1:]

    @property
    def receiver(self) -> Expression | None:
        """The `a` of `a.b`, `a[b]` or `a.b()`."""
        if self.kind is ExprKind.CALL:
            return self.parts[0].parts[0] if self.parts[0].kind is ExprKind.ATTRIBUTE else None
        return self.parts[0] if self.kind in (ExprKind.ATTRIBUTE, ExprKind.INDEX) else None

    @property
    def is_self(self) -> bool:
        return self.kind is ExprKind.NAME and self.name in ("self", "cls", "this")

    def walk(self) -> Iterator[Expression]:
        """This and everything in it, outer first."""
        pending = [self]
        while pending:
            expression = pending.pop()
            yield expression
            pending += expression.parts[::-1]

    def __repr__(self) -> str:
        return f"<{self.kind.name} {self.text}>"


class StmtKind(Enum):
    ASSIGN = auto()
    UPDATE = auto()  # `+=` and its kin
    LOOP = auto()  # the targets take each item of the value
    ENTER = auto()  # `with value as target`
    CATCH = auto()  # the value is the exception's class
    TEST = auto()  # the condition of an `if` or `while`
    RETURN = auto()
    YIELD = auto()
    RAISE = auto()
    ASSERT = auto()
    DELETE = auto()
    JUMP = auto()  # `break` and `continue`
    EVALUATE = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    """A stretch of statements that may be skipped, repeated or guarded."""

    kind: str  # if, else, loop, try, catch, with, closure
    line: int
    last_line: int
    subject: Expression | None = None  # the condition, the iterable, the caught class or the context manager


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    kind: StmtKind
    line: int
    last_line: int
    value: Expression | None
    targets: tuple[Expression, ...] = ()
    operator: str = ""  # of an update
    blocks: tuple[Block, ...] = ()  # those around it, outermost first

    def walk(self) -> Iterator[Expression]:
        for expression in (*self.targets, self.value):
            if expression is not None:
                yield from expression.walk()

    def inside(self, kind: str) -> Block | None:
        return next((block for block in reversed(self.blocks) if block.kind == kind), None)


@dataclass(frozen=True, slots=True, eq=False)
class Parameter:
    name: str
    line: int
    default: Expression | None = None
    annotation: str = ""
    stars: str = ""  # `*` or `**` for one that collects the rest


@dataclass(frozen=True, eq=False)
class Body:
    definition: Definition
    statements: tuple[Statement, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    decorators: tuple[Expression, ...] = ()
    is_async: bool = False
    falls_through: bool = False  # some path reaches the end without returning or raising
    docstring: tuple[int, int] | None = None  # its first and last line

    @cached_property
    def expressions(self) -> list[Expression]:
        return [expression for statement in self.statements for expression in statement.walk()]

    @cached_property
    def calls(self) -> list[Expression]:
        return [expression for expression in self.expressions if expression.kind is ExprKind.CALL]

    @cached_property
    def returns(self) -> list[Statement]:
        return [s for s in self.statements if s.kind is StmtKind.RETURN and not s.inside("closure")]

    @cached_property
    def locals(self) -> frozenset[str]:
        """The parameters, and every name that a statement binds."""
        targets = (target for statement in self.statements for target in statement.targets)
        bound = (e for target in targets if target.receiver is None for e in target.walk() if e.kind is ExprKind.NAME)
        return frozenset({parameter.name for parameter in self.parameters} | {name.name for name in bound})

    @cached_property
    def is_generator(self) -> bool:
        return any(statement.kind is StmtKind.YIELD for statement in self.statements)

    def at(self, line: int) -> list[Statement]:
        return [statement for statement in self.statements if statement.line <= line <= statement.last_line]

    def parameter(self, name: str) -> Parameter | None:
        return next((parameter for parameter in self.parameters if parameter.name == name), None)

    def is_decorated(self, *names: str) -> bool:
        return any(decorator.name in names for decorator in self.decorators)
