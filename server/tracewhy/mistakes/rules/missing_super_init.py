"""A constructor that does not call its base class's, which sets the missing attribute."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.semantics.references import attribute_writes
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    name, symbols = case.symptom.name, case.symbols
    for cls in case.offending_classes if case.symptom.fault is Fault.MISSING_ATTRIBUTE else ():
        for own in symbols.member(cls, "__init__")[:1]:
            body, owner = case.workspace.body(own), symbols.class_of(own) or cls
            bases = [
                written for written in owner.bases if written not in ("object", "ABC", "abc.ABC", "Generic", "Protocol")
            ]
            setters = [w for w, is_own in attribute_writes(symbols, name, [cls], case.near).items() if is_own]
            inherited = [w for w in setters if w.definition.name == "__init__" and w.definition != own]
            # Where the base is a library's, its own code has to be what missed the attribute.
            is_in_library = (
                not setters
                and len(symbols.lineage(owner)) == 1
                and any(frame.callee for frame in case.frames[:1])
                and name.startswith("_")
            )
            if bases and not any(call.name == "__init__" for call in body.calls) and (inherited or is_in_library):
                where = (
                    say(", which sets {} at {}", name, Location(inherited[0].definition.file, inherited[0].place.line))
                    if inherited
                    else ""
                )
                claim = say("{} replaces the constructor of {}{!s}, and never calls it.", own, bases[0], where)
                span = case.workspace.text(own.file).span_of(own.line)
                yield Diagnosis(
                    own.file,
                    span,
                    "`super().__init__` is never called",
                    claim,
                    Fix("Call `super().__init__(...)` at its start."),
                )
