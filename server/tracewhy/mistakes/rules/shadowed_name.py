"""A variable that hides the function, class or module of the same name which the failing line wants."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.semantics.bindings import bindings
from tracewhy.semantics.names import BUILTINS
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    symptom = case.symptom
    is_misused = (
        symptom.fault is Fault.WRONG_TYPE and symptom.use is Use.CALL
    ) or symptom.fault is Fault.MISSING_ATTRIBUTE
    for frame, operand in case.operands if is_misused and symptom.type else ():
        name, outline = operand.value.name, case.workspace.outline(frame.file)
        imported = case.symbols.import_of(name, frame.file)
        defined = [d for d in outline.qualified(name) if d.is_callable or d.is_class]
        is_built_in = name in BUILTINS and symptom.use is Use.CALL
        if not operand.value.is_name or not (imported or is_built_in or (defined and symptom.use is Use.CALL)):
            continue
        hidden = "the import" if imported else "the built-in" if is_built_in else "the definition"
        for body in (frame.body, case.workspace.body(outline.module)):
            lines = [p.line for p in body.parameters if p.name == name] + [
                s.line for s in bindings(body, name) if not s.scope
            ]
            lines += [
                d.line
                for d in outline.qualified(name)
                if imported and symptom.type == "function" and body.definition.is_module
            ]
            for line in lines[:1]:
                span = next(
                    iter(case.workspace.text(frame.file).find(rf"\b({re.escape(name)})\b", line, line)),
                    operand.value.span,
                )
                template = "{} binds {} anew, which hides {!s} of that name, so {} gets a {} in its place."
                claim = say(template, Location(frame.file, line), name, hidden, frame.location, symptom.type)
                yield Diagnosis(
                    frame.file,
                    span,
                    say("{} hides {!s} of the same name", name, hidden),
                    claim,
                    Fix(say("Rename this {}.", name)),
                )
                return
