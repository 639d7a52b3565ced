"""An iterator or a view that is used as a list."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.origins import literal_type
from tracewhy.knowledge.symptoms import Use
from tracewhy.mistakes.edits import at_value, wrapped
from tracewhy.model import Diagnosis
from tracewhy.text.sentences import say

_LAZY = frozenset({"map", "filter", "zip", "reversed", "dict_keys", "dict_values", "dict_items"})


def find(case: Case) -> Iterator[Diagnosis]:
    symptom = case.symptom
    as_list = (
        symptom.use in (Use.SUBSCRIPT, Use.OPERATOR, Use.SERIALIZE)
        or symptom.function == "len"
        or hasattr([], symptom.name)
    )
    made = [
        s for s in case.values.holders if as_list and s.value.is_call and literal_type(s.value) in symptom.types & _LAZY
    ]
    for state in made[:1]:
        call, edit = f"{state.value.name}()", wrapped(case, state.definition.file, state.value, "list(", ")")
        claim = say("{} at {} gives no list, but {} needs one.", call, state.location, case.frames[0].location)
        yield at_value(
            state, say("the result of {} is used as a list", call), claim, say("Wrap {} in `list()`.", call), edit
        )
