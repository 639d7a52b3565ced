"""An attribute that is almost spelled like one that the object or the module has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Definition, Diagnosis, Location, Step
from tracewhy.semantics.references import attributes
from tracewhy.text.sentences import Phrase, say
from tracewhy.text.spelling import the_near_miss

_BUILT_IN_TYPES = {kind.__name__: kind for kind in (str, bytes, int, float, list, tuple, dict, set)}


def find(case: Case) -> Iterator[Diagnosis]:
    symptom, wanted, index = case.symptom, case.symptom.name, case.workspace.index
    if (
        symptom.fault is not Fault.MISSING_ATTRIBUTE
        or not case.operands
        or case.operands[0][1].operation.name != wanted
    ):
        return
    frame, operand = case.operands[0]
    owners = (case.offending_classes if symptom.type else case.symbols.types(operand.value, frame.definition))[:1]
    has = attributes(case.symbols, owners[0]) if owners else {}
    built_in = _BUILT_IN_TYPES.get(symptom.type)
    if wanted in has or not (meant := the_near_miss(dir(built_in) if built_in else has, wanted, symptom.suggestion)):
        return
    # `_size` beside `size` is a convention, and `item` beside `items` another thing, unless nothing has that name.
    is_deliberate = meant.strip("_") == wanted.strip("_") or wanted in (meant + "s", meant.removesuffix("s"))
    if is_deliberate and (index.defining(wanted) or index.writing(wanted)):
        return
    owner = (
        Phrase("{!s}", owners[0].file)
        if owners and owners[0].is_module
        else next(iter(owners), symptom.type or symptom.module or operand.value)
    )
    elsewhere = [at for d, at in _uses(case, wanted) if d != frame.definition]
    related = tuple(Step(at, say("also uses {}", wanted)) for at in elsewhere if not built_in)
    if (at := has.get(meant)) and elsewhere and all(use == at for _, use in _uses(case, meant)):
        spans = case.workspace.text(at.file).find(rf"\b({re.escape(meant)})\b", at.line, at.line)[:1]
        claim = say("{} spells it {} at {} and nowhere else; {} reads {}.", owner, meant, at, frame.location, wanted)
        yield replace(misspelling(case, at.file, spans, wanted, claim), related=related)
    else:
        uses = [
            operand.operation,
            *(e for e in frame.body.expressions if e.is_attribute and e.text == operand.operation.text),
        ]
        claim = say("{} has {}{!s}, but no {}.", owner, meant, f" ({at})" if at else "", wanted)
        yield replace(misspelling(case, frame.file, (e.name_span for e in uses), meant, claim), related=related)


def _uses(case: Case, name: str) -> list[tuple[Definition, Location]]:
    return [(d, Location(d.file, e.end_line)) for d, e in case.search.expressions(name, case.near) if e.is_attribute]
