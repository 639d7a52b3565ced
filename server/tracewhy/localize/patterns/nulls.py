"""A None that travels from where it was made to where it is used, with no test on the way."""

from __future__ import annotations

import re

from tracewhy.localize.clues import Clue, code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.patterns.match import Match, Matches, replacement
from tracewhy.localize.patterns.tracing import bindings, expression_at, failing_subjects, holders
from tracewhy.localize.symptom import Fault
from tracewhy.model import Definition, Fix
from tracewhy.syntax.body import Expression, StmtKind
from tracewhy.syntax.languages import is_test

_SURE_FROM = 0.35


def unguarded_null(inquiry: Inquiry) -> Matches:
    subjects = failing_subjects(inquiry)
    if inquiry.symptom.fault is not Fault.NULL or not subjects or not subjects[0][1].is_certain:
        return
    origins = {
        (definition, clue.line): clue
        for definition, clues in inquiry.board.clues.items()
        for clue in clues
        if clue.signal.startswith("origin.") and clue.strength >= _SURE_FROM and clue.path
    }
    if len(origins) != 1:
        return
    ((definition, line), origin), (site, subject) = origins.popitem(), subjects[0]
    on_path = {step.location for step in origin.path}
    held = [h for h in holders(inquiry) if not h.path or h.path[-1].location in on_path]
    if is_test(definition.file) or any(_is_tested(inquiry, one.definition, one.value) for one in held):
        return
    value = expression_at(inquiry.workspace.body(definition), origin.span)
    if not (told := _account(inquiry, definition, value, origin)):
        return
    signal, what, check, fix = told
    is_here = origin.path[-1].location == site.location
    use = "it is used" if is_here else f"{code(subject.operation.text)} at {site.location}"
    text = f"{what}, and nothing tests for it before {use}."
    watch = (value.receiver.text,) if value and value.receiver else ()
    summary = f"the {inquiry.null} starts here, and is never checked"
    yield definition, Match(signal, 1, text, summary, line, origin.span, origin.path, fix, check, watch)
    for one in held:
        body = inquiry.workspace.body(one.definition)
        is_parameter = body.parameter(one.value.text) and not bindings(body, one.value.text)
        if is_parameter and one.path and one.definition not in (definition, site.definition):
            yield one.definition, Match("pattern.only_hands_on")


def _is_tested(inquiry: Inquiry, definition: Definition, value: Expression) -> bool:
    body = inquiry.workspace.body(definition)
    conditions = [s.value for s in body.statements if s.kind in (StmtKind.TEST, StmtKind.ASSERT) and s.value]
    tested = re.compile(rf"(?<![\w.]){re.escape(value.text)}(?![\w.\[(])")
    return any(condition.line < value.line and tested.search(condition.text) for condition in conditions)


def _account(
    inquiry: Inquiry, definition: Definition, value: Expression | None, origin: Clue
) -> tuple[str, str, str, Fix | None] | None:
    """The signal, how the None comes about, the check and the fix. A None that is spelled out was meant."""
    null, who, at = inquiry.null, name_of(definition), origin.path[-1].location
    if value is None:
        body = inquiry.workspace.body(definition)
        if not body.falls_through or origin.line != definition.last_line or not body.statements:
            return None
        title = (
            f"Return a value, or raise, on every path through {who}."
            if body.returns
            else f"Make {who} return its result."
        )
        check = f"Step through {who} with the failing input: if it reaches no `return`, this is the cause."
        return "pattern.missing_return", f"{who} can end without a `return`, which gives {null}", check, Fix(title)
    if not value.is_call:
        return None
    call, receiver = code(value.text), value.receiver
    if "always" in origin.path[-1].text:
        fix = Fix(f"Call {call} on a line of its own, and go on with {code(receiver.text)}.") if receiver else None
        if receiver and value.name == "sort":
            new = f"sorted({', '.join(part.text for part in (receiver, *value.arguments))})"
            fix = Fix(f"Use {code(new)}.", (replacement(inquiry.workspace, definition.file, value.span, new),))
        return "pattern.void_result", f"{call} at {at} always gives {null}", "", fix
    if value.name == "get" and receiver and value.arguments:
        key, container = code(value.arguments[0].text), code(receiver.text)
        check = f"At {at}, see whether {container} has a value under {key}; if it has, the {null} comes from elsewhere."
        fix = Fix(f"Supply {key} in {container}, or give {call} a default if it is optional.")
        return "pattern.unguarded_null", f"{call} at {at} gives {null} when {key} is missing", check, fix
    check = f"At {at}, see whether {call} finds anything for the failing input."
    return "pattern.unguarded_null", f"{call} at {at} gives {null} when it finds nothing", check, None
