"""A call that returns a changed copy, on a line that throws the copy away."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import FlowState
from tracewhy.knowledge.calls import ACTS_ON_ONE_ARGUMENT, RETURNS_A_COPY
from tracewhy.mistakes.edits import at_value, wrapped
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
            if not call or not call.is_call or call.name not in pure or statement.kind is not StmtKind.EVALUATE:
                continue
            changed = _subject(call)
            is_used_later = (
                statement.last_line < state.value.line and (changed.root if changed.is_index else changed).text == text
            )
            may_be_a_check = statement.inside(BlockKind.TRY) or statement.inside(BlockKind.WITH)
            if is_used_later and not may_be_a_check and not _may_have_an_effect(case, call, definition):
                yield _diagnosis(case, replace(state, value=call), changed, state.location)
                return


def _subject(call: Expression) -> Expression:
    """The value that a call, or a chain of calls, makes a copy of."""
    subject = call.receiver or next(iter(call.arguments), call)
    while subject.is_call and subject.receiver:
        subject = subject.receiver
    return subject


def _may_have_an_effect(case: Case, call: Expression, scope: Definition) -> bool:
    has_keywords = any(argument.is_keyword for argument in call.arguments)
    is_namesake = call.name in ACTS_ON_ONE_ARGUMENT and len(call.arguments) <= 1 and not has_keywords
    is_of_a_module = call.receiver and case.symbols.import_of(call.receiver.text, scope.file)
    is_own = case.symbols.callees(call, scope, guess=False)
    return bool(is_namesake or is_of_a_module or is_own or call.keyword("inplace"))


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
