"""A trailing comma that turns a value into a tuple."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import at_value, replacement
from tracewhy.model import Diagnosis, Location, Span
from tracewhy.syntax.body import ExprKind
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    for state in case.values.holders if "tuple" in case.symptom.types else ():
        value, file = state.value, state.definition.file
        if value.kind is ExprKind.SEQUENCE and len(value.parts) == 1 and value.text.endswith(","):
            comma = Span(value.end_line, value.end_column - 1, value.end_line, value.end_column)
            claim = say("The comma at the end of {} makes {} a tuple.", Location(file, comma.line), value.parts[0])
            yield at_value(
                state, "a trailing comma makes a tuple", claim, "Remove it.", replacement(case, file, comma, "")
            )
