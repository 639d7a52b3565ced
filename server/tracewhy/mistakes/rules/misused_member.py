"""A member of one of the project's classes, used as what it is not: a property is called, or a method on its class."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.mistakes.edits import replacement
from tracewhy.model import Definition, Diagnosis, Fix, Location
from tracewhy.semantics.bindings import sole_value
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    if (case.symptom.fault, case.symptom.use) == (Fault.WRONG_TYPE, Use.CALL):
        yield from _called_property(case)
    elif case.symptom.use is Use.MISSING_ARGUMENT and case.symptom.takes == "1" and case.frames:
        yield from _class_for_instance(case, case.frames[0])


def _called_property(case: Case) -> Iterator[Diagnosis]:
    for frame, operand in (pair for pair in case.operands[:1] if pair[1].is_certain and pair[1].value.is_attribute):
        value, call = operand.value, operand.operation
        found = [meant for meant, _ in case.symbols.meanings(value, frame.definition)]
        if found and not call.arguments and all(_is_a_property(case, meant) for meant in found):
            there = Location(found[0].file, found[0].line)
            claim = say(
                "{} is a property ({}), so {} is already its value, and {} calls that.",
                found[0],
                there,
                value,
                frame.location,
            )
            fix = Fix("Remove the parentheses.", (replacement(case, frame.file, call.span, value.text),))
            yield Diagnosis(frame.file, call.span, say("the property {} is called", value.name), claim, fix)


def _is_a_property(case: Case, member: Definition) -> bool:
    return member.is_callable and any("property" in each.name for each in case.workspace.body(member).decorators)


def _class_for_instance(case: Case, frame: ProjectFrame) -> Iterator[Diagnosis]:
    """The first argument then stands in for `self`, and the last one is missed."""
    method = case.symptom.function.rpartition(".")[2]
    call = next((e for e in frame.expressions if e.is_call and e.name == method), None)
    if frame.callee or call is None or call.receiver is None or any(argument.is_self for argument in call.arguments):
        return
    named = sole_value(frame.body, call.receiver) or call.receiver
    found = [meant for meant, _ in case.symbols.meanings(named, frame.definition, guess=False)]
    members = [member for cls in found if cls.is_class for member in case.symbols.member(cls, method)]
    if len(found) == 1 and found[0].is_class and not any(case.workspace.body(each).decorators for each in members):
        template = "{} at {} is the class itself. {} needs an object of it as `self`, so it is one argument short."
        claim, fix = (
            say(template, named, Location(frame.file, named.line), method),
            Fix(say("Make one: {}.", f"{named.text}(...)")),
        )
        yield Diagnosis(frame.file, named.span, say("{} is not instantiated", named), claim, fix)
