"""The value that the error complains of, when it can have come from one place only: a call, a literal or a setting."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.origins import literal_type
from tracewhy.diagnose.value_graph import FlowState
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.complaints import quoted_complaint
from tracewhy.mistakes.edits import replacement, wrapped
from tracewhy.mistakes.references import References
from tracewhy.model import Diagnosis, Fix, Location, Span, Step
from tracewhy.syntax.body import Expression, StmtKind
from tracewhy.syntax.languages import TextKind, is_test, text_kind
from tracewhy.text.sentences import Phrase, say

_ABOUT_A_TYPE = (Fault.NULL, Fault.WRONG_TYPE, Fault.MISSING_ATTRIBUTE)
_RECORDS = ("Namespace", "SimpleNamespace", "Settings", "Row")  # the project chooses their attributes
# These make no value; they give what was stored.
_PASSES_ON = ("getattr", "setdefault", "pop", "next", "zip", "enumerate", "reversed", "iter")


def find(case: Case) -> Iterator[Diagnosis]:
    # An object of a class may be just what was wanted, and only lack the attribute.
    is_typed = case.symptom.fault in _ABOUT_A_TYPE and case.symptom.type and not _is_of_own_class(case)
    is_located = case.operands[0][1].is_certain if case.operands else bool(case.frames and case.frames[0].callee)
    if not (is_typed and is_located) and not _is_named(case):
        return
    sources = {s.location: s for s in case.values.sources if s.hop.is_sure and not s.value.is_self}
    if len(sources) != 1:
        return
    source = sources.popitem()[1]
    if setting := _setting(case, source):
        yield setting
        return
    if case.null == "undefined" and not source.is_offending:  # a record lacks a property; its maker is not at fault
        return
    holder = source.holder
    told = holder if source.access and holder and (holder.value.is_call or holder.value.is_index) else source
    is_made_here = _is_library_call(case, source) or (source.is_offending and _is_plainly(case, source.value))
    if is_made_here and told.hop.previous and not is_test(told.definition.file):
        rule = "" if case.operands or _is_named(case) else "handed_value"  # it is a guess which argument was meant
        yield replace(_diagnosis(case, told), facts=told.hop.steps(), rule=rule)


def _is_of_own_class(case: Case) -> bool:
    is_attribute = case.symptom.fault is Fault.MISSING_ATTRIBUTE
    return is_attribute and (bool(case.offending_classes) or case.symptom.type in _RECORDS)


def _is_named(case: Case) -> bool:
    return bool(case.stacks) and len(case.stacks[0].named_arguments) == 1


def _is_library_call(case: Case, state: FlowState) -> bool:
    return (
        state.value.is_call
        and state.value.name not in _PASSES_ON
        and not case.symbols.callees(state.value, state.definition)
    )


def _is_plainly(case: Case, value: Expression) -> bool:
    """A None that is spelled out was meant."""
    return case.symptom.fault is not Fault.NULL and literal_type(value) == case.symptom.type != ""


def _trouble(case: Case, state: FlowState) -> Phrase:
    start, symptom = state.hop.path[0], case.symptom
    if _is_named(case):
        said = quoted_complaint(case.stacks[0].error)
        return Phrase("{} passes {} to a library, which says {!s}", start.location, start.value, said)
    kind = Phrase(case.null) if symptom.fault is Fault.NULL else Phrase("a {}", symptom.type)
    if not case.operands:
        return Phrase("{} passes {} to a library, which fails on {}", start.location, start.value, kind)
    return Phrase("{} at {} fails because {} is {}", case.operands[0][1].operation, start.location, start.value, kind)


def _diagnosis(case: Case, state: FlowState) -> Diagnosis:
    value, file, symptom = state.value, state.definition.file, case.symptom
    source = "The value comes from {} at {}." if state.is_offending else "It is read from what {} at {} gives."
    claim = say("{}. " + source, _trouble(case, state), value, state.location)
    if _is_named(case):
        summary = say("{} comes from {}", state.hop.path[0].value, value)
        return Diagnosis(file, value.span, summary, claim, is_settled=False)
    if symptom.fault is Fault.NULL:
        return _null(case, state, claim)
    if state.is_offending and symptom.type == "str" and symptom.side:
        edit = wrapped(case, file, value, f"{symptom.other_type}(", ")")
        fix = Fix(say("Convert it where it is read: {}.", edit.new_text), (edit,))
        summary = say("{} is text, not a number", value)
        return Diagnosis(file, value.span, summary, claim, fix, is_settled=bool(case.operands))
    gives = "{} gives a {}" if state.is_offending else "the {1} comes from {0}"
    return Diagnosis(file, value.span, say(gives, value, symptom.type), claim, is_settled=False)


def _null(case: Case, state: FlowState, claim: str) -> Diagnosis:
    value, file = state.value, state.definition.file
    assigning = (s for s in case.workspace.body(state.definition).at(value.line) if s.kind is StmtKind.ASSIGN)
    target = next((s.targets[0] for s in assigning if s.value is value), None)
    if state.is_offending and value.is_call and target and value.receiver and target.text == value.receiver.text:
        summary = say("{} returns {!s}, which replaces {}", value.name, case.null, target)
        edit = replacement(case, file, Span(target.line, target.column, value.line, value.column), "")
        title = say("If {} changes {} in place, call it without assigning the result.", value.name, target)
        return Diagnosis(file, value.span, summary, claim, Fix(title, (edit,)))
    # A field of a stored record, or one that is declared as nullable, is meant to be empty at times.
    is_nullable = any((flag := value.keyword(name)) and flag.text == "True" for name in ("null", "nullable"))
    is_field = not state.is_offending and any(hop.value and hop.value.is_attribute for hop in state.hop.path[:2])
    if case.operands and (is_nullable or is_field):
        frame, operand = case.operands[0]
        summary = say("{} can be {!s}", operand.value, case.null)
        fix = Fix(say("Test {} before using it.", operand.value))
        return Diagnosis(frame.file, operand.value.span, summary, claim, fix, is_settled=False)
    fix = Fix(say("Give it a default, or handle {!s} there.", case.null))
    summary = say("the {!s} comes from {}", case.null, value)
    return Diagnosis(file, value.span, summary, claim, fix, is_settled=False)


def _setting(case: Case, source: FlowState) -> Diagnosis | None:
    """What a parser returned is read by keys, and one settings file has those keys."""
    keys = [key for key in source.access or () if isinstance(key, str)]
    if not keys or source.value.name not in ("load", "loads", "safe_load", "parse", "config", "settings"):
        return None
    if source.value.is_name and case.workspace.body(source.definition).parameter(source.value.name):
        return None
    references = case.view(References)
    groups = (group for group in references.groups_with(keys[-1]) if text_kind(group.file) is TextKind.SETTINGS)
    places = {
        Location(g.file, g.names[keys[-1]].line)
        for g in groups
        if all(k in references.source(g.file).text for k in keys)
    }
    if len(places) != 1:
        return None
    at, name = places.pop(), ".".join(keys)
    text = case.workspace.text(at.file)
    claim = say("{}. It comes from {} at {}.", _trouble(case, source), text.line(at.line).strip(), at)
    facts = (*source.hop.steps(), Step(at, say("sets {}", name)))
    fix = Fix(say("Correct {}, or convert it where it is read.", name))
    summary = say("the setting {} is refused", name)
    return Diagnosis(at.file, text.span_of(at.line), summary, claim, fix, facts, is_settled=False)
