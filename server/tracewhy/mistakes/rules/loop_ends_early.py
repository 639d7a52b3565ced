"""A loop that cannot reach its second round, because a `return` is indented into it."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import indentation, replacement
from tracewhy.model import Diagnosis, Fix, Location, Span
from tracewhy.syntax.body import Block, BlockKind, Body, Statement, StmtKind
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    on_path = [case.workspace.body(state.definition) for state in case.values.holders if state.hop.is_sure]
    for body in dict.fromkeys(case.tested or on_path):
        for leaving in body.returns:
            if (loop := leaving.inside(BlockKind.LOOP)) and _ends_every_round(body, loop, leaving):
                yield _diagnosis(case, body, loop, leaving)
                return


def _ends_every_round(body: Body, loop: Block, leaving: Statement) -> bool:
    """A loop with nothing but a `return` takes a first item on purpose, and a `while` may retry on an exception."""
    inside = [statement for statement in body.statements if loop in statement.blocks]
    is_over_items = any(s.kind is StmtKind.LOOP and s.line == loop.line for s in body.statements)
    if not is_over_items or len(inside) < 2 or leaving.last_line < inside[-1].last_line:
        return False
    if any(s.kind in (StmtKind.JUMP, StmtKind.CATCH, StmtKind.YIELD) for s in inside):
        return False
    *around, last = leaving.blocks
    if last is loop:
        return True
    is_otherwise = last.kind is BlockKind.ELSE and around[-1] is loop and last.subject is not None
    return is_otherwise and any(
        s is not leaving and s.blocks[-1].subject is last.subject for s in body.returns if s.blocks
    )


def _diagnosis(case: Case, body: Body, loop: Block, leaving: Statement) -> Diagnosis:
    file, source = body.definition.file, case.workspace.text(body.definition.file)
    template = "The `return` at {} stands inside the loop of line {}, so {} never looks past the first item of {}."
    claim = say(template, Location(file, leaving.line), loop.line, body.definition, loop.subject)
    margin = Span(leaving.line, 0, leaving.line, len(indentation(source.line(leaving.line))))
    is_a_dedent = file.endswith(".py") and leaving.blocks[-1] is loop and leaving.line == leaving.last_line
    edits = (replacement(case, file, margin, indentation(source.line(loop.line))),) * is_a_dedent
    is_settled = any(state.definition == body.definition and state.is_offending for state in case.values.states)
    fix = Fix("Move this `return` out of the loop.", edits)
    summary = "the loop returns in its first round"
    return Diagnosis(file, source.span_of(leaving.line), summary, claim, fix, is_settled=is_settled)
