"""The small edits that can be tried in the functions of one Python file."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from tracewhy.experiment.workers import Patch
from tracewhy.knowledge.calls import OPPOSITES
from tracewhy.model import Edit, Span
from tracewhy.recording.trials import Change
from tracewhy.syntax.source import Source

Function = ast.FunctionDef | ast.AsyncFunctionDef
Node = ast.expr | ast.stmt | ast.keyword

_OPERATORS = {
    "<": ("<=", ">"), "<=": ("<", ">="), ">": (">=", "<"), ">=": (">", "<="), "==": ("!=",), "!=": ("==",),
    "is": ("is not",), "is not": ("is",), "in": ("not in",), "not in": ("in",), "and": ("or",), "or": ("and",),
    "+": ("-", "*"), "-": ("+",), "*": ("+", "/"), "/": ("//", "*"), "//": ("/", "%"), "%": ("//",), "**": ("*",),
    "|": ("&",), "&": ("|",), "+=": ("-=", "="), "-=": ("+=",), "*=": ("+=",), "=": ("+=",),
}  # fmt: skip
_OPERATOR = re.compile(r"is not|not in|[a-z]+|[-+*/%|&<>=!]+")
_SKIPPABLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.Raise, ast.Return, ast.Continue, ast.Break, ast.Delete)
_SIBLINGS = 2


@dataclass(frozen=True, slots=True)
class Mutant:
    change: Change
    edit: Edit
    lines: range  # of which one must have run
    around: tuple[Function | ast.ClassDef, ...]
    # What is run in place of the new text. It keeps the old, so that lines, variables and closures stay as they are.
    stand_in: str = ""

    def patch(self, source: Source) -> Patch:
        """The outermost function alone, on its own lines, since compiling a whole file takes longer than a test."""
        functions = [node for node in self.around if isinstance(node, Function)]
        classes, span = self.around[: self.around.index(functions[0])], self.edit.span
        first, last = _first_line(functions[0]), functions[0].end_lineno or 0
        before = source.at(Span(first, 0, span.line, span.column))
        after = source.at(Span(span.end_line, span.end_column, last, len(source.line(last))))
        # The class gives its methods `super()` and their private names.
        header = f"class {classes[-1].name}:" if classes else "if 1:" * bool(functions[0].col_offset)
        text = "\n" * (first - 2) + f"{header}\n" * (first > 1) + before + (self.stand_in or self.edit.new_text) + after
        return self.edit.file, text, [(_first_line(node), node.name) for node in functions]


def mutants(file: str, source: Source, runs: Callable[[int], int]) -> Iterator[Mutant]:
    """`runs` says how often a line ran. A file in a syntax that this Python cannot read gives none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
    except (SyntaxError, ValueError, RecursionError):
        return
    pending: list[tuple[ast.AST, tuple[Function | ast.ClassDef, ...]]] = [(tree, ())]
    for parent, around in pending:  # it grows
        for node in _own_nodes(parent):
            if isinstance(node, Function | ast.ClassDef) and any(map(runs, _lines(node))):
                pending.append((node, (*around, node)))
        if isinstance(parent, Function):
            yield from _Mutator(file, source, around, runs).mutants(parent)


class _Mutator:
    def __init__(
        self, file: str, source: Source, around: tuple[Function | ast.ClassDef, ...], runs: Callable[[int], int]
    ) -> None:
        self._file, self._source, self._around, self._runs = file, source, around, runs
        self._lines = range(0)
        self._bound: dict[str, int] = {}  # the function's variables, and where each is first set
        self._members: dict[str, dict[str, None]] = {}  # the attributes that it reads on each expression

    def mutants(self, function: Function) -> Iterator[Mutant]:
        nodes = list(_own_nodes(function))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        self._bound = {node.arg: 0 for node in ast.walk(function.args) if isinstance(node, ast.arg)}
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._bound.setdefault(node.id, node.lineno)
            elif isinstance(node, ast.Attribute) and node not in called:
                self._members.setdefault(self._text(node.value), {})[node.attr] = None
        looped = {n for loop in nodes if isinstance(loop, ast.For | ast.While) for n in ast.walk(loop)}
        for statement in (node for node in nodes if isinstance(node, ast.stmt)):
            parts = list(_expressions(statement))
            self._lines = range(statement.lineno, max((p.end_lineno or 0 for p in parts), default=statement.lineno) + 1)
            if any(map(self._runs, self._lines)) and not isinstance(statement, Function | ast.ClassDef):
                yield from self._of_statement(statement, statement in looped)
                receivers = {part.value for part in parts if isinstance(part, ast.Attribute)}
                for part in parts:
                    yield from self._of_expression(part, is_operand=part not in called and part not in receivers)

    def _of_statement(self, node: ast.stmt, in_loop: bool) -> Iterator[Mutant]:
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_first_binding = isinstance(node, ast.Assign) and self._bound.get(self._text(node.targets[0])) == node.lineno
        if isinstance(node, _SKIPPABLE) and not (is_docstring or is_first_binding):
            yield self._mutant(Change.SKIP, self._span(node), "pass", f"if 0: {self._text(node)}")
        match node:
            case ast.If(test=test, body=[first, *_]):
                taken = max(map(self._runs, _lines(first)))
                # A branch that always went one way can only be forced the other.
                is_mixed = taken and (self._runs(node.lineno) > 1 or first.lineno in self._lines)
                yield from self._forced(test, *((True, False) if is_mixed else (not taken,)))
            case ast.While(test=test):
                yield from self._forced(test, False)
            case ast.For(iter=items):
                yield self._mutant(Change.SKIP, self._span(items), "()", f"(({self._text(items)}) if 0 else ())")
            case ast.AugAssign(target=target, value=value):
                yield from self._swapped(target, value)
            case ast.Assign(targets=[target], value=value) if in_loop and not is_first_binding:
                yield from self._swapped(target, value) if not isinstance(target, ast.Tuple) else ()
            case ast.Break() | ast.Continue():
                yield self._mutant(Change.OPERATOR, self._span(node), OPPOSITES[self._text(node)])

    def _of_expression(self, node: ast.expr, *, is_operand: bool) -> Iterator[Mutant]:
        match node:
            case ast.Compare(left=left, comparators=others):
                for pair in pairwise([left, *others]):
                    yield from self._swapped(*pair)
            case ast.BoolOp(values=values):
                yield from self._swapped(*values[:2]) if len(values) == 2 else ()
                for value in values:
                    yield from self._forced(value, isinstance(node.op, ast.And))
            case ast.BinOp(left=left, right=right):
                if not any(isinstance(getattr(side, "value", None), str) for side in (left, right)):
                    yield from self._swapped(left, right)
                yield from self._exchanged(left, right) if isinstance(node.op, ast.Sub | ast.Div | ast.FloorDiv) else ()
                yield from (self._unwrapped(node, side) for side in (left, right) if not isinstance(side, ast.Constant))
            case ast.UnaryOp(op=ast.Not() | ast.USub()):
                yield self._mutant(Change.OPERATOR, self._span(node), re.sub(r"^(?:not|-) *", "", self._text(node)))
            case ast.IfExp(test=test):
                yield from self._forced(test, True, False)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                for test in (test for generator in node.generators for test in generator.ifs):
                    yield from self._forced(test, True, False)
            case ast.Constant(value=bool(value)):
                yield self._mutant(Change.CONSTANT, self._span(node), str(not value))
            case ast.Constant(value=int(value)):
                yield from (self._mutant(Change.CONSTANT, self._span(node), str(value + step)) for step in (1, -1))
            case ast.Call():
                yield from self._of_call(node)
            case ast.Name(id=name, ctx=ast.Load()) if is_operand and name in self._bound:
                known = (other for other, line in self._bound.items() if line < self._lines[0])
                yield from self._renamed(node, name, known)
            case ast.Attribute(attr=name, ctx=ast.Load()) if is_operand:
                yield from self._renamed(node, name, iter(self._members.get(self._text(node.value), ())))

    def _of_call(self, call: ast.Call) -> Iterator[Mutant]:
        name = call.func.attr if isinstance(call.func, ast.Attribute) else self._text(call.func)
        plain = [argument for argument in call.args if not isinstance(argument, ast.Starred)]
        if name in OPPOSITES:
            yield self._mutant(Change.OPERATOR, self._name_span(call.func, name), OPPOSITES[name])
        if name in ("sorted", "sort", "sort_values") and (call.args or call.keywords):
            keyword, value = ("ascending", "False") if name == "sort_values" else ("reverse", "True")
            if keyword not in (each.arg for each in call.keywords):
                last = max([*map(self._span, call.args), *map(self._span, call.keywords)])
                end = Span(last.end_line, last.end_column, last.end_line, last.end_column)
                yield self._mutant(Change.ORDER, end, f", {keyword}={value}")
        for axis in (
            each.value for each in call.keywords if each.arg == "axis" and self._text(each.value) in ("0", "1")
        ):
            yield self._mutant(Change.OPERATOR, self._span(axis), str(1 - int(self._text(axis))))
        for pair in pairwise(plain[:4] if name not in ("isinstance", "getattr", "hasattr", "min", "max") else ()):
            yield from self._exchanged(*pair)
        if isinstance(call.func, ast.Attribute) and self._text(call.func.value) not in ("self", "cls", "super()"):
            yield self._unwrapped(call, call.func.value)
        yield from (self._unwrapped(call, argument) for argument in plain[:1] if not isinstance(argument, ast.Constant))

    def _forced(self, test: ast.expr, *values: bool) -> Iterator[Mutant]:
        for value in values:
            yield self._mutant(Change.FORCE, self._span(test), str(value), f"(({self._text(test)}) if 0 else {value})")

    def _unwrapped(self, whole: ast.expr, part: ast.expr) -> Mutant:
        kept = self._text(part).replace("\n", " ")
        return self._mutant(Change.UNWRAP, self._span(whole), kept, f"(({self._text(whole)}) if 0 else ({kept}))")

    def _swapped(self, left: ast.expr, right: ast.expr) -> Iterator[Mutant]:
        before, after = self._span(left), self._span(right)
        for number in range(before.end_line, after.line + 1):
            line = self._source.line(number)
            start = before.end_column if number == before.end_line else 0
            between = line[start : after.column if number == after.line else None].partition("#")[0]
            if found := _OPERATOR.search(between):
                span = Span(number, start + found.start(), number, start + found.end())
                yield from (self._mutant(Change.OPERATOR, span, other) for other in _OPERATORS.get(found[0], ()))
                return

    def _exchanged(self, left: ast.expr, right: ast.expr) -> Iterator[Mutant]:
        first, second = self._span(left), self._span(right)
        between = self._source.at(Span(first.end_line, first.end_column, second.line, second.column))
        if not {"(", ")"} & set(between) and not all(isinstance(side, ast.Constant) for side in (left, right)):
            whole = Span(first.line, first.column, second.end_line, second.end_column)
            yield self._mutant(Change.ORDER, whole, self._text(right) + between + self._text(left))

    def _renamed(self, node: ast.expr, name: str, known: Iterator[str]) -> Iterator[Mutant]:
        others = [other for other in known if other not in (name, "self", "cls", "_") and name not in ("self", "cls")]
        for other in sorted(others, key=lambda other: -SequenceMatcher(None, name, other).ratio())[:_SIBLINGS]:
            yield self._mutant(Change.SIBLING, self._name_span(node, name), other)

    def _mutant(self, change: Change, span: Span, new_text: str, stand_in: str = "") -> Mutant:
        edit = Edit(self._file, span, self._source.at(span), new_text)
        return Mutant(change, edit, self._lines, self._around, stand_in)

    def _span(self, node: Node) -> Span:
        def column(line: int, offset: int | None) -> int:  # `ast` counts bytes
            return len(self._source.line(line).encode(errors="replace")[:offset].decode(errors="replace"))

        last = node.end_lineno or node.lineno
        return Span(node.lineno, column(node.lineno, node.col_offset), last, column(last, node.end_col_offset))

    def _name_span(self, node: ast.expr, name: str) -> Span:
        whole = self._span(node)
        return Span(whole.end_line, whole.end_column - len(name), whole.end_line, whole.end_column)

    def _text(self, node: Node) -> str:
        return self._source.at(self._span(node))


def _own_nodes(parent: ast.AST) -> Iterator[ast.AST]:
    """Those of its body, in order, and of a nested definition only its own node."""
    pending = list(reversed(getattr(parent, "body", [])))
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, Function | ast.ClassDef):
            pending += reversed(list(ast.iter_child_nodes(node)))


def _expressions(statement: ast.stmt) -> Iterator[ast.expr]:
    """Its own, without annotations. Before Python 3.12 the parts of an f-string have no sound positions."""
    annotation = getattr(statement, "annotation", None)
    pending = [
        n for n in ast.iter_child_nodes(statement) if isinstance(n, ast.expr | ast.withitem) and n is not annotation
    ]
    for node in pending:  # it grows
        if isinstance(node, ast.expr):
            yield node
        if not isinstance(node, ast.JoinedStr):
            pending += ast.iter_child_nodes(node)  # type: ignore[arg-type]


def _lines(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _first_line(function: Function) -> int:
    return min(node.lineno for node in (function, *function.decorator_list))
