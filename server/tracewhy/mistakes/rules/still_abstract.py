"""A class of the project that cannot be made, since it lacks a method which its base declares as abstract."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    symptom, symbols = case.symptom, case.symbols
    is_abstract = (symptom.fault, symptom.use) == (Fault.MISSING_ATTRIBUTE, Use.CALL)
    for cls in case.offending_classes if is_abstract and len(case.offending_classes) == 1 else ():
        declared = symbols.member(cls, symptom.name, inherited_only=True)
        if not declared or any(member.name == symptom.name for member in symbols.members(cls)):
            return  # it is the abstract class itself that is made, or its base is a library's
        own = [m for m in symbols.members(cls) if m.is_callable and not m.name.startswith("_")]
        unused = [m for m in own if sum(case.workspace.index.mentioning(m.name).values()) <= 1]
        at = Location(declared[0].file, declared[0].line)
        claim = say("{} declares {} as abstract, and {} does not define it.", at, symptom.name, cls)
        place, fix = cls, Fix(say("Define {} in {}.", symptom.name, cls))
        if len(unused) == 1:
            claim += say(" It has {}, which no other code uses.", unused[0].name)
            place, fix = unused[0], Fix(say("If {} is that method, name it {}.", unused[0].name, symptom.name))
        span = case.workspace.text(cls.file).span_of(place.line)
        yield Diagnosis(cls.file, span, say("{} lacks {}", cls, symptom.name), claim, fix)
