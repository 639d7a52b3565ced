"""A function that assigns to an outer variable without declaring it, and so makes it local."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import indentation, insertion
from tracewhy.model import DefinitionKind, Diagnosis, Fix, Location
from tracewhy.semantics.bindings import bindings
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    name = case.symptom.name
    for frame in case.frames[:1] if case.symptom.fault is Fault.UNBOUND and case.near.endswith(".py") else ():
        setters, parent = bindings(frame.body, name), case.symbols.parent(frame.definition)
        is_enclosed = parent is not None and parent.is_callable and name in case.workspace.body(parent).locals
        outer = case.symbols.lookup(name, frame.definition)
        if not setters or setters[0].line < frame.line or name in frame.body.globals or not (outer or is_enclosed):
            return
        at, statement = Location(frame.file, setters[0].line), f"{'nonlocal' if is_enclosed else 'global'} {name}"
        claim = say(
            "{} assigns to {} at {}, which makes it a local variable that hides the outer one.",
            frame.definition,
            name,
            at,
        )
        fix = Fix(say("Give the local variable another name than {}.", name))
        if is_enclosed or outer[0].kind is DefinitionKind.VARIABLE:
            first = min(frame.body.statements[0].line, *(b.line for b in frame.body.statements[0].blocks), frame.line)
            edit = insertion(
                frame.file, first, 0, f"{indentation(case.workspace.line(frame.file, first))}{statement}\n"
            )
            fix = Fix(say("Declare {} at the start of the function.", statement), (edit,))
        yield Diagnosis(
            frame.file,
            case.workspace.text(at.file).span_of(at.line),
            say("the assignment makes {} local", name),
            claim,
            fix,
        )
