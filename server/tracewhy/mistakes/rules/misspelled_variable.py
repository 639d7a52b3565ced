"""A variable that is almost spelled like one in scope, or is an attribute without its `self.`."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.modules import STANDARD_MODULES
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import DefinitionKind, Diagnosis
from tracewhy.semantics.names import BUILTINS
from tracewhy.semantics.references import attributes
from tracewhy.syntax.languages import PYTHON
from tracewhy.text.sentences import say
from tracewhy.text.spelling import the_near_miss


def find(case: Case) -> Iterator[Diagnosis]:
    for frame, operand in case.operands[:1] if case.symptom.fault is Fault.UNDEFINED else ():
        name, outline = operand.value.name, case.workspace.outline(frame.file)
        if name in frame.body.locals or outline.qualified(name):
            return
        is_python, cls = case.workspace.language(frame.file) is PYTHON, case.symbols.class_of(frame.definition)
        uses = [operand.value, *(e for e in frame.body.expressions if e.is_name and e.name == name)]
        has_self = frame.body.parameter("self") or (not is_python and frame.definition.kind is DefinitionKind.METHOD)
        visible = [
            *(d.name for d in outline.children("")),
            *(e.alias or "" for e in outline.imports),
            *(BUILTINS if is_python else ()),
        ]
        exists = name in STANDARD_MODULES or case.workspace.index.defining(name)  # then it only needs importing
        if cls and has_self and name in attributes(case.symbols, cls):
            meant = ("self." if is_python else "this.") + name
            claim = say("{} is not a variable at {}, but it is an attribute of {}.", name, frame.location, cls)
        else:
            meant = the_near_miss(frame.body.locals, name) or (
                "" if exists else the_near_miss(visible, name, case.symptom.suggestion)
            )
            claim = say("Nothing is called {} at {}, but {} is in scope.", name, frame.location, meant)
        if meant:
            yield misspelling(case, frame.file, (e.name_span for e in uses), meant, claim)
