"""What a pattern yields, and the small edits that its fixes are made of."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tracewhy.localize.clues import Clue
from tracewhy.model import Definition, Edit, Location, Span, Step
from tracewhy.syntax.body import Expression
from tracewhy.syntax.source import Source
from tracewhy.workspace import Workspace


@dataclass(slots=True)
class Match(Clue):
    """A clue that also knows how it could be put to the test."""

    check: str = ""  # the observation that confirms or refutes it
    watch: tuple[str, ...] = ()  # expressions that have a value when its line is reached
    related: tuple[Step, ...] = ()  # the same mistake elsewhere


Matches = Iterator[tuple[Definition, Match]]


def source_of(workspace: Workspace, file: str) -> Source:
    return workspace.source(file) or Source("")


def place(definition: Definition, expression: Expression) -> Location:
    return Location(definition.file, expression.line)


def written(source: Source, span: Span) -> str:
    lines = [source.line(number) for number in range(span.line, span.end_line + 1)]
    lines[-1] = lines[-1][: span.end_column]
    return "\n".join(lines)[span.column :]


def replacement(workspace: Workspace, file: str, span: Span, new_text: str) -> Edit:
    return Edit(file, span, written(source_of(workspace, file), span), new_text)


def wrapped(workspace: Workspace, file: str, expression: Expression, before: str, after: str = "") -> Edit:
    old = written(source_of(workspace, file), expression.span)
    return Edit(file, expression.span, old, before + old + after)


def insertion(file: str, line: int, column: int, text: str) -> Edit:
    return Edit(file, Span(line, column, line, column), "", text)


def operator_span(source: Source, left: Expression, right: Expression, operator: str) -> Span | None:
    """Where the operator stands between its operands, among any brackets and comments."""
    for number in range(left.end_line, right.line + 1):
        line = source.line(number)
        start = left.end_column if number == left.end_line else 0
        end = right.column if number == right.line else len(line)
        if (at := line[start:end].partition("#")[0].find(operator)) >= 0:
            return Span(number, start + at, number, start + at + len(operator))
    return None


def name_span(expression: Expression) -> Span:
    """The name alone: of an attribute, a keyword argument, or a key inside its quotes."""
    length = len(expression.name)
    if expression.is_attribute:
        return Span(expression.end_line, expression.end_column - length, expression.end_line, expression.end_column)
    start = expression.column + (expression.text.rfind(expression.name) if expression.is_string else 0)
    return Span(expression.line, start, expression.line, start + length)


def find_spans(source: Source, pattern: str, first: int = 1, last: int | None = None) -> list[Span]:
    """Where the pattern's first group stands in those lines."""
    compiled = re.compile(pattern)
    return [
        Span(number, found.start(1), number, found.end(1))
        for number, line in enumerate(source.lines[first - 1 : last], first)
        for found in compiled.finditer(line)
    ]


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
