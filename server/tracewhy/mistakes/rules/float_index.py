"""`/` gives a float where an integer is needed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import FlowState
from tracewhy.mistakes.edits import at_value, operator_span, replacement
from tracewhy.model import Definition, Diagnosis, Location, Step
from tracewhy.semantics.bindings import ingredients
from tracewhy.syntax.body import Expression
from tracewhy.text.sentences import say

_DIVIDED_INDEX = r"[^\[\]'\"\n/]*\blen\([^\[\]'\"\n/]*\) */ *\d+ *[\]:]"


def find(case: Case) -> Iterator[Diagnosis]:
    if case.symptom.wants != "int" or case.symptom.type not in ("", "float"):
        return
    divisions: dict[Definition, dict[Expression, FlowState]] = {}
    for state in case.values.holders:
        for part in ingredients(case.workspace.body(state.definition), state.value):
            if part.is_binary and part.name == "/":
                divisions.setdefault(state.definition, {}).setdefault(part, replace(state, value=part))
    for definition, own in divisions.items():
        file, first = definition.file, next(iter(own.values()))
        spans = filter(None, (operator_span(case, file, part.parts[0], part.parts[1], "/") for part in own))
        claim = say(
            "{} at {} is a float even when it divides evenly, and {} needs an integer.",
            first.value,
            first.location,
            case.frames[0].location,
        )
        title, edits = (
            say("Divide with `//` in {}.", first.value),
            (replacement(case, file, span, "//") for span in spans),
        )
        others = ((d, line) for d, line in case.search.occurrences("[", [file], _DIVIDED_INDEX) if d != definition)
        related = tuple(Step(Location(file, line), say("{} also indexes with `/`", d)) for d, line in others)
        yield replace(
            at_value(first, "`/` gives a float where an integer is needed", claim, title, *edits), related=related
        )
