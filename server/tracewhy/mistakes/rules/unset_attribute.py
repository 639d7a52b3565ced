"""An attribute that only some later method sets, and no constructor."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.semantics.references import attribute_writes
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    name, symbols = case.symptom.name, case.symbols
    for cls in case.offending_classes if case.symptom.fault is Fault.MISSING_ATTRIBUTE and case.frames else ():
        writes = [w for w, is_own in attribute_writes(symbols, name, [cls], case.near).items() if is_own and w.is_whole]
        constructors = [made for owner in symbols.lineage(cls) for made in symbols.constructors(owner)]
        if (
            writes
            and constructors
            and all(w.definition.is_callable and w.definition not in constructors for w in writes)
        ):
            made, setter, failing = constructors[0], writes[0].definition, case.frames[0].location
            at = Location(setter.file, writes[0].place.line)
            claim = say(
                "{} does not set {}. {} does, at {}, but that had not run on this object.", made, name, setter, at
            )
            fix = Fix(say("Give {} its first value in {}; it is set only later, as in {}.", name, made, setter))
            check = say("Break at {} and at {}: the second should be reached first for the same object.", at, failing)
            span = case.workspace.text(made.file).span_of(made.last_line)
            yield Diagnosis(made.file, span, say("does not set {}", name), claim, fix, is_settled=False, check=check)
