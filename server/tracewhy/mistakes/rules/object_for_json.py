"""An object of one of the project's classes is handed to a library that writes it as JSON."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Use
from tracewhy.model import Diagnosis, Fix
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    kind = case.symptom.type
    if case.symptom.use is not Use.SERIALIZE or not case.offending_classes:
        return
    for state in (s for s in case.values.holders if s.hop.is_sure and s.value.is_call and s.value.root.name == kind):
        # It is put among plain data at the last step on which it is still the value itself.
        hop = next(hop for hop in state.hop.path if hop.access == () or hop is state.hop)
        if hop.value:
            template = "{} at {} holds a {} from {}, and JSON has no form for that."
            claim = say(template, hop.value, hop.location, kind, state.location)
            fix = Fix("Pass plain data in its place: its id, or a dict of its fields.")
            summary = say("a {} is to be written as JSON", kind)
            yield Diagnosis(hop.definition.file, hop.span, summary, claim, fix, state.hop.steps(), is_settled=False)
            return
