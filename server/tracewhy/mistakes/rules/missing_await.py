"""An async function whose call is used without `await`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import FlowState
from tracewhy.knowledge.calls import RUNS_A_COROUTINE
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import wrapped
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.semantics.bindings import sole_value
from tracewhy.syntax.body import BlockKind, Body, Expression, ExprKind, StmtKind
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    # The error says that the value is a coroutine, so a library's call that it comes from is async.
    sources = [s for s in case.values.sources if s.is_offending]
    known = sources if len(sources) == 1 and case.symptom.type == "coroutine" else []
    for state in _maybe_pending(case):
        body = case.workspace.body(state.definition)
        if state.value.is_call and _is_left_pending(case, body, state.value, is_async=state in known):
            yield replace(_diagnosis(case, body, state.value), facts=state.hop.steps())
            return
    # Python names the coroutine that it dropped.
    errors = (*(stack.error for stack in case.stacks), *case.warnings)
    said = " ".join([*(error.message[:2000] for error in errors), case.prose[-4000:]])
    names = {name.rpartition(".")[2] for name in re.findall(r"coroutine '([\w.<>]+)' was never awaited", said)}
    warned = (frame.definition for warning in case.warnings for frame in warning.frames if frame.definition)
    bodies = [case.workspace.body(d) for d in dict.fromkeys((*case.reached, *warned) if names else ()) if d.is_callable]
    named = ((b, call) for b in bodies for call in b.calls if call.text.partition("(")[0].rpartition(".")[2] in names)
    pending = [(body, call) for body, call in named if _is_left_pending(case, body, call, is_async=True)]
    if len(pending) == 1:
        yield _diagnosis(case, *pending[0])
        return
    # Nothing fails on it, but the work is not done in time, or a comparison is made with the promise itself.
    for body in [*case.tested, *(frame.body for frame in case.frames[:1] if case.is_failed_check)]:
        is_asynchronous = body.is_async or "async " in case.workspace.text(body.definition.file).text
        calls = (call for call in body.calls if is_asynchronous and _is_left_pending(case, body, call))
        for call in (call for call in calls if _is_needed_now(body, call)):
            yield replace(_diagnosis(case, body, call), is_settled=not _is_dropped(body, call) or _is_python(body))
            return


def _is_python(body: Body) -> bool:
    return body.definition.file.endswith(".py")


def _is_left_pending(case: Case, body: Body, call: Expression, *, is_async: bool = False) -> bool:
    if any(
        (e.kind is ExprKind.AWAIT or (e.is_call and e.name in RUNS_A_COROUTINE)) and e is not call and e.holds(call)
        for e in body.expressions
    ):
        return False
    bodies = [case.workspace.body(callee) for callee, _ in case.symbols.callees(call, body.definition)]
    is_async = is_async or (bool(bodies) and all(each.is_async and not each.is_generator for each in bodies))
    # In JavaScript, an async function's promise takes on the one that it returns.
    is_chained = any(e.receiver is call and e.name in ("then", "catch", "finally") for e in body.expressions)
    return is_async and (_is_python(body) or not (is_chained or any(s.value is call for s in body.returns)))


def _is_dropped(body: Body, call: Expression) -> bool:
    return any(s.kind is StmtKind.EVALUATE and s.value is call for s in body.at(call.line))


def _is_needed_now(body: Body, call: Expression) -> bool:
    """An async function drops it, or it is computed with or tested, itself or under a name."""
    holders = [call, *(e for e in body.expressions if e.is_name and sole_value(body, e) is call)]
    operands = [part for e in body.expressions if e.is_binary or e.kind is ExprKind.UNARY for part in e.parts]
    operands += [s.value for s in body.statements if s.kind is StmtKind.TEST and s.value]
    is_awaited = any(e.kind is ExprKind.AWAIT and e.holds(holder) for e in body.expressions for holder in holders)
    is_inside_closure = any(s.inside(BlockKind.CLOSURE) for s in body.at(call.line))
    is_dropped = body.is_async and _is_dropped(body, call) and not is_inside_closure
    return is_dropped or (not is_awaited and any(holder in operands for holder in holders))


def _diagnosis(case: Case, body: Body, call: Expression) -> Diagnosis:
    file, is_operand = body.definition.file, any(e.receiver is call for e in body.expressions)
    fix = Fix(say("Await {}.", call), (wrapped(case, file, call, "(" * is_operand + "await ", ")" * is_operand),))
    closures = [e for e in body.expressions if e.kind is ExprKind.CLOSURE and e.holds(call)]
    if not (closures[-1].text.startswith("async") if closures else body.is_async):
        fix = Fix(say("Await {}; for that, the function around it has to be async.", call))
    template = "{} is async, so without `await` the call at {} gives a {!s} and not its result."
    claim = say(template, call.name, Location(file, call.line), "coroutine" if _is_python(body) else "promise")
    return Diagnosis(file, call.span, say("{} is not awaited", call), claim, fix)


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
