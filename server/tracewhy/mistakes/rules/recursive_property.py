"""A property that reads or sets itself."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Use
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Diagnosis
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    for frame in case.frames[:3] if case.symptom.use is Use.RECURSION else ():
        name, header = frame.definition.name, case.workspace.line(frame.file, frame.definition.line)
        is_accessor = frame.body.is_decorated("property", "setter", "cached_property") or re.match(
            r"\s*[gs]et \w", header
        )
        uses = [e for e in frame.body.expressions if e.is_attribute and e.parts[0].is_self and e.name == name]
        # A setter may read the property, and a getter may set it: either calls the other accessor.
        is_setter = bool(frame.body.is_decorated("setter") or re.match(r"\s*set \w", header))
        assigned = {target.span for statement in frame.body.statements for target in statement.targets}
        recurs = any(use.line == frame.line and (use.span in assigned) == is_setter for use in uses)
        if is_accessor and recurs:
            claim = say(
                "{} is a property, so {} at {} calls the property itself, without end.",
                frame.definition,
                uses[0],
                frame.location,
            )
            found = misspelling(case, frame.file, (use.name_span for use in uses), f"_{name}", claim)
            yield replace(found, summary=say("the property {} calls itself", name))
            return
