"""A call that returns a changed copy, on a line that throws the copy away."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import FlowState
from tracewhy.knowledge.calls import ACTS_ON_ONE_ARGUMENT, RETURNS_A_COPY
from tracewhy.mistakes.edits import wrapped
from tracewhy.model import Definition, Diagnosis, Fix, Location
from tracewhy.syntax.body import BlockKind, Expression, StmtKind
from tracewhy.text.sentences import say

_NAMESAKES = {*ACTS_ON_ONE_ARGUMENT, "drop", "assign", "query", "options", "limit", "title", "filter", "clip", "strip"}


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
    on_path = (found for state in used.values() for found in _discarded(case, pure, state.definition, state))
    # Off the value's path it is a slip all the same, but only maybe this failure's.
    run = [body.definition for body in case.tested]
    foreign = {name for name in pure - _NAMESAKES if run and not case.workspace.index.defining(name)}
    elsewhere = (replace(found, is_settled=False) for d in run for found in _discarded(case, foreign, d))
    yield from islice(chain(on_path, elsewhere), 1)


def _discarded(case: Case, pure: set[str], scope: Definition, state: FlowState | None = None) -> Iterator[Diagnosis]:
    body = case.workspace.body(scope)
    for statement in body.statements:
        call = statement.value
        if not call or not call.is_call or call.name not in pure or statement.kind is not StmtKind.EVALUATE:
            continue
        changed = _subject(call)
        held = (changed.root if changed.is_index else changed).text
        later = (e for e in ([state.value] if state else body.expressions) if e.line > statement.last_line)
        use = next((e for e in later if e.text == held), None)
        may_be_a_check = statement.inside(BlockKind.TRY) or statement.inside(BlockKind.WITH)
        if use and not may_be_a_check and not _may_have_an_effect(case, call, scope):
            found = _diagnosis(case, scope.file, call, changed, use)
            yield replace(found, facts=state.hop.steps()) if state else found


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


def _diagnosis(case: Case, file: str, call: Expression, changed: Expression, use: Expression) -> Diagnosis:
    template = (
        "{} at {} returns a new value and leaves {} as it was, but the result is thrown away, so {} gets the old one."
    )
    claim = say(template, call.name, Location(file, call.line), changed, Location(file, use.line))
    fix = Fix(
        say("Assign it: {}.", f"{changed.text} = {call.text}"), (wrapped(case, file, call, f"{changed.text} = "),)
    )
    fix = fix if file.endswith(".py") else Fix(say("Assign the result to {}.", changed))  # it may be a `const`
    return Diagnosis(file, call.span, say("the result of {} is not assigned", call.name), claim, fix)
