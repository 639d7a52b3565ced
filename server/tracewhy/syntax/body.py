"""Code in the few shapes that reasoning about values needs, the same for every language."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import cast

from tracewhy.model import Definition, Span
from tracewhy.syntax.source import Source

Selector = str | int | None  # a key, a position, or any item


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
    def name_span(self) -> Span:
        """The name alone: of an attribute, a keyword argument, or a key inside its quotes."""
        if self.is_attribute:
            return Span(self.end_line, self.end_column - len(self.name), self.end_line, self.end_column)
        start = self.column + (self.text.rfind(self.name) if self.is_string else 0)
        return Span(self.line, start, self.line, start + len(self.name))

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

    @property
    def is_optional(self) -> bool:
        """`a?.b`, which is `undefined` when `a` is."""
        return self.is_attribute and self.text.removesuffix(self.name).rstrip().endswith("?.")

    @property
    def root(self) -> Expression:
        """The `a` of `a.b[c].d()`."""
        return self.parts[0].root if self.is_attribute or self.is_call or self.is_index else self

    @property
    def selector(self) -> Selector:
        """The item that this picks as a key."""
        if self.kind is ExprKind.NUMBER and self.name.isdecimal() and len(self.name) < 4:
            return int(self.name)
        return self.name if self.is_string and not self.parts else None

    def keyword(self, name: str) -> Expression | None:
        """The value of a call's keyword argument."""
        return next((a.parts[0] for a in self.arguments if a.is_keyword and a.name == name), None)

    def walk(self) -> Iterator[Expression]:
        """This and everything in it, outer first."""
        return _walk([self])

    def bound_names(self) -> Iterator[Expression]:
        """The variables that this sets when it is the target of an assignment."""
        if self.is_name:
            yield self
        for part in self.parts[self.kind is ExprKind.PAIR :] if self.receiver is None else ():
            yield from part.bound_names()

    def holds(self, other: Expression) -> bool:
        start, end = (self.line, self.column), (self.end_line, self.end_column)
        return start <= (other.line, other.column) and (other.end_line, other.end_column) <= end

    def __repr__(self) -> str:
        return f"<{self.kind.name} {self.text}>"


def _walk(pending: list[Expression]) -> Iterator[Expression]:
    pending.reverse()
    while pending:
        yield (expression := pending.pop())
        if expression.parts:
            pending += expression.parts[::-1]


class StmtKind(Enum):
    ASSIGN = auto()
    UPDATE = auto()  # `+=` and its kin
    DECLARE = auto()  # an annotation with no value
    GLOBAL = auto()  # the targets belong to an outer scope
    RECEIVE = auto()  # the targets are a closure's parameters, and the value is the call that is given the closure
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


class BlockKind(Enum):
    IF = auto()
    ELSE = auto()
    LOOP = auto()
    TRY = auto()
    CATCH = auto()
    WITH = auto()
    CLOSURE = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    """A stretch of statements that may be skipped, repeated or guarded."""

    kind: BlockKind
    line: int
    last_line: int
    subject: Expression | None = None  # the condition, the iterable, the caught class, the manager or the closure


@dataclass(eq=False)  # it is never changed, but a frozen one takes three times as long to make
class Statement:
    kind: StmtKind
    line: int
    last_line: int
    value: Expression | None
    targets: tuple[Expression, ...] = ()
    operator: str = ""  # of an update, or the keyword of a jump
    blocks: tuple[Block, ...] = ()  # those around it, outermost first
    annotation: str = ""
    scope: Expression | None = None  # the closure or comprehension outside which its targets do not exist

    def walk(self) -> Iterator[Expression]:
        return _walk(
            [*self.targets, self.value] if self.value and self.kind is not StmtKind.RECEIVE else [*self.targets]
        )

    @cached_property
    def written_names(self) -> frozenset[str]:
        return frozenset(e.name for target in self.targets for e in target.walk() if e.is_name)

    def inside(self, kind: BlockKind) -> Block | None:
        return next((block for block in reversed(self.blocks) if block.kind is kind), None)


@dataclass(frozen=True, slots=True, eq=False)
class Parameter:
    name: str
    line: int
    position: int
    default: Expression | None = None
    annotation: str = ""
    stars: str = ""  # `*` or `**` for one that collects the rest
    taken: tuple[Selector, ...] = ()  # how it is destructured from the argument


@dataclass(frozen=True, eq=False)
class Body:
    definition: Definition
    statements: tuple[Statement, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    decorators: tuple[Expression, ...] = ()
    is_async: bool = False
    falls_through: bool = False  # some path reaches the end without returning or raising
    result: str = ""  # the annotation of what it returns

    @cached_property
    def expressions(self) -> list[Expression]:
        return [expression for statement in self.statements for expression in statement.walk()]

    @cached_property
    def calls(self) -> list[Expression]:
        return [expression for expression in self.expressions if expression.kind is ExprKind.CALL]

    @cached_property
    def returns(self) -> list[Statement]:
        return [s for s in self.statements if s.kind is StmtKind.RETURN and not s.inside(BlockKind.CLOSURE)]

    @cached_property
    def locals(self) -> frozenset[str]:
        """The parameters, and every name that a statement binds."""
        targets = (target for s in self.statements for target in s.targets if s.kind is not StmtKind.GLOBAL)
        bound = {name.name for target in targets for name in target.bound_names()}
        return frozenset({parameter.name for parameter in self.parameters} | bound) - self.globals

    @cached_property
    def globals(self) -> frozenset[str]:
        return frozenset(target.name for s in self.statements if s.kind is StmtKind.GLOBAL for target in s.targets)

    @cached_property
    def is_generator(self) -> bool:
        return any(statement.kind is StmtKind.YIELD for statement in self.statements)

    @property
    def value(self) -> Expression | None:
        """What a variable is defined as."""
        return self.statements[0].value if self.statements else None

    def at(self, line: int) -> list[Statement]:
        return [statement for statement in self.statements if statement.line <= line <= statement.last_line]

    def parameter(self, name: str) -> Parameter | None:
        return next((parameter for parameter in self.parameters if parameter.name == name), None)

    def is_decorated(self, *names: str) -> bool:
        return any(decorator.name in names for decorator in self.decorators)
