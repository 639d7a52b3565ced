"""An async function whose call is used without `await`."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import FlowState
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import at_value, wrapped
from tracewhy.model import Diagnosis
from tracewhy.syntax.body import ExprKind
from tracewhy.syntax.languages import PYTHON
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    for state in _maybe_pending(case):
        call, body, file = state.value, case.workspace.body(state.definition), state.definition.file
        if not call.is_call or any(e.kind is ExprKind.AWAIT and e.holds(call) for e in body.expressions):
            continue
        callees, is_python = case.symbols.callees(call, state.definition), case.workspace.language(file) is PYTHON
        is_async = bool(callees) and all(case.workspace.body(callee).is_async for callee, _ in callees)
        # In JavaScript, an async function's promise takes on the one that it returns.
        is_chained = any(e.receiver is call and e.name in ("then", "catch", "finally") for e in body.expressions)
        if not is_async or (
            not is_python and (is_chained or any(statement.value is call for statement in body.returns))
        ):
            continue
        is_operand = any(e.receiver is call for e in body.expressions)
        title, edits = (
            say("Await {}.", call),
            [wrapped(case, file, call, "(" * is_operand + "await ", ")" * is_operand)],
        )
        closures = [e for e in body.expressions if e.kind is ExprKind.CLOSURE and e.holds(call)]
        if not (closures[-1].text.startswith("async") if closures else body.is_async):
            title, edits = say("Await {}; for that, the function around it has to be async.", call), []
        template = "{} is async, so without `await` the call at {} gives a {!s} and not its result."
        claim = say(template, callees[0][0], state.location, "coroutine" if is_python else "promise")
        yield at_value(state, say("{} is not awaited", call), claim, title, *edits)
        return


def _maybe_pending(case: Case) -> list[FlowState]:
    symptom, language = case.symptom, case.workspace.language(case.near)
    if symptom.types & {"coroutine", "Promise"}:
        return list(case.values.states) if symptom.fault is Fault.ASSERTION else case.values.holders
    if (
        not language
        or not language.is_script
        or symptom.fault not in (Fault.NULL, Fault.MISSING_ATTRIBUTE, Fault.WRONG_TYPE)
    ):
        return []
    # In `user.address.city` it is `address` that is undefined: a promise has no such property.
    return [s for s in case.values.states if s.access is not None and len(s.access) == (symptom.fault is Fault.NULL)]
