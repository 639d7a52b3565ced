"""The small edits that fixes are made of."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import FlowState
from tracewhy.model import Diagnosis, Edit, Fix, Span, Step
from tracewhy.syntax.body import Expression
from tracewhy.text.sentences import say


def replacement(case: Case, file: str, span: Span, new_text: str) -> Edit:
    return Edit(file, span, case.workspace.text(file).at(span), new_text)


def wrapped(case: Case, file: str, expression: Expression, before: str, after: str = "") -> Edit:
    return replacement(case, file, expression.span, before + case.workspace.text(file).at(expression.span) + after)


def insertion(file: str, line: int, column: int, text: str) -> Edit:
    return Edit(file, Span(line, column, line, column), "", text)


def operator_span(case: Case, file: str, left: Expression, right: Expression, operator: str) -> Span | None:
    """Where the operator stands between its operands, among any brackets and comments."""
    for number in range(left.end_line, right.line + 1):
        line = case.workspace.line(file, number)
        start = left.end_column if number == left.end_line else 0
        end = right.column if number == right.line else len(line)
        if (at := line[start:end].partition("#")[0].find(operator)) >= 0:
            return Span(number, start + at, number, start + at + len(operator))
    return None


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def import_edit(case: Case, file: str, statement: str, before: int) -> Edit:
    """Put a statement among the imports at the top of the file: plain ones by the alphabet, the rest at the end."""
    source, outline = case.workspace.text(file), case.workspace.outline(file)
    top = sorted({e.line for e in outline.imports if e.line < before and not source.line(e.line)[:1].isspace()})
    plain = [n for n in top if source.line(n).startswith("import ")]
    ordinary = [n for n in top if "__future__" not in source.line(n)]
    if file.endswith(".py") and statement.startswith("import ") and ordinary:
        line = next((n for n in plain if source.line(n) > statement), plain[-1] + 1 if plain else ordinary[0])
        return insertion(file, line, 0, statement + "\n")
    if top:
        ending = re.match(r"(?:[^({\n\\]|\\\n|\([^)]*\)|\{[^}]*\})*", source.between(top[-1], top[-1] + 500))
        return insertion(file, top[-1] + 1 + (ending[0].count("\n") if ending else 0), 0, statement + "\n")
    preamble = r"""(?:(?:#|//).*\n|\s*\n)*(?:[ru]?(?:\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''|["']use strict["'];?).*\n)?"""
    found = re.match(preamble, source.text)
    line = (found[0].rstrip("\n").count("\n") + 2) if found and found[0].strip() else 1
    is_definition = source.line(line).startswith(("class ", "def ", "async def ", "@")) and file.endswith(".py")
    return insertion(file, line, 0, f"\n{statement}\n" if line > 1 else statement + "\n" * (3 if is_definition else 2))


def misspelling(
    case: Case, file: str, spans: Iterable[Span], meant: str, claim: str, facts: tuple[Step, ...] = ()
) -> Diagnosis:
    """The name at each of these places should be `meant`. The first is the one that failed."""
    edits = tuple(replacement(case, file, span, meant) for span in dict.fromkeys(spans))
    wrong = edits[0].old_text
    fix = Fix(say("Write {} for {}.", meant, wrong), edits)
    return Diagnosis(file, edits[0].span, say("{} should be {}", wrong, meant), claim, fix, facts)


def at_value(state: FlowState, summary: str, claim: str, title: str, *edits: Edit) -> Diagnosis:
    """The mistake is an expression on the failing value's path."""
    return Diagnosis(state.definition.file, state.value.span, summary, claim, Fix(title, edits), state.hop.steps())
