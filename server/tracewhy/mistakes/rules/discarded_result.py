"""A call that returns a changed copy, on a line that throws the copy away."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import FlowState
from tracewhy.knowledge.calls import RETURNS_A_COPY
from tracewhy.mistakes.edits import (
    at_value,
    wrapped,
)
from tracewhy.model import Definition, Diagnosis, Fix, Location
from tracewhy.syntax.body import BlockKind, Expression, StmtKind
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    pure = {
        name
        for package, names in RETURNS_A_COPY.items()
        if not package or case.uses_package(package)
        for name in names.split()
    }
    used: dict[tuple[Definition, str], FlowState] = {}
    for state in (state for state in case.values.states if state.hop.is_sure):
        used.setdefault((state.definition, state.value.text), state)
    for (definition, text), state in used.items():
        for statement in case.workspace.body(definition).statements:
            call = statement.value
            if (
                call
                and statement.kind is StmtKind.EVALUATE
                and call.is_call
                and call.name in pure
                and statement.last_line < state.value.line
            ):
                changed = call.receiver or next(iter(call.arguments), call)
                while changed.is_call and changed.receiver:
                    changed = changed.receiver
                is_own = case.symbols.callees(call, definition, guess=False) or re.search(
                    "(?i)path|file|session|^os$", text
                )
                is_meant = (
                    call.keyword("inplace") or statement.inside(BlockKind.TRY) or statement.inside(BlockKind.WITH)
                )
                if (changed.root.text if changed.is_index else changed.text) == text and not is_own and not is_meant:
                    yield _diagnosis(case, replace(state, value=call), changed, state.location)
                    return


def _diagnosis(case: Case, state: FlowState, changed: Expression, use: Location) -> Diagnosis:
    template = (
        "{} at {} returns a new value and leaves {} as it was, but the result is thrown away, so {} gets the old one."
    )
    claim, edit = (
        say(template, state.value.name, state.location, changed, use),
        wrapped(case, state.definition.file, state.value, f"{changed.text} = "),
    )
    found = at_value(
        state,
        say("the result of {} is not assigned", state.value.name),
        claim,
        say("Assign it: {}.", f"{changed.text} = {state.value.text}"),
        edit,
    )
    return (
        found
        if state.definition.file.endswith(".py")
        else replace(found, fix=Fix(say("Assign the result to {}.", changed)))
    )
