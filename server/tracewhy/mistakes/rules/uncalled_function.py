"""A function that is used in place of its result."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import at_value, wrapped
from tracewhy.model import Diagnosis, Fix
from tracewhy.syntax.body import Body
from tracewhy.text.sentences import say

_TAKES_NOTHING = (
    "items",
    "keys",
    "values",
    "lower",
    "upper",
    "strip",
    "split",
    "splitlines",
    "read",
    "readlines",
    "copy",
)


def find(case: Case) -> Iterator[Diagnosis]:
    yield from _printed(case)
    types = case.symptom.types
    for state in case.values.holders if types & {"method", "function", "builtin_function_or_method"} else ():
        value, meanings = state.value, case.symbols.meanings(state.value, state.definition)
        is_built_in = "builtin_function_or_method" in types and value.is_attribute and value.name in _TAKES_NOTHING
        if is_built_in or (
            meanings and all(d.is_callable and _needs_nothing(case.workspace.body(d)) for d, _ in meanings)
        ):
            claim = say("{} at {} is the function itself, not its result.", value, state.location)
            edit = wrapped(case, state.definition.file, value, "", "()")
            yield at_value(state, say("{} is not called", value), claim, say("Call it: {}.", edit.new_text), edit)
            return


def _printed(case: Case) -> Iterator[Diagnosis]:
    """The error shows a function where it wanted something else, and the failing line passes that very one."""
    for frame in case.frames[:1]:
        names = re.findall(r"<(?:bound method|function) (?:[\w.<>]+\.)?(\w+) ", case.stacks[0].error.message[:300])
        passed = (a for call in frame.expressions if call.is_call for a in call.arguments)
        for value in [a for a in passed if (a.is_name or a.is_attribute) and a.name in names][:1]:
            claim = say("{} passes the function {} itself, and the error refuses it.", frame.location, value)
            fix = Fix(say("If its result is meant, call it: {}.", f"{value.text}()"))
            yield Diagnosis(frame.file, value.span, say("{} is not called", value), claim, fix, is_settled=False)


def _needs_nothing(body: Body) -> bool:
    return not body.decorators and all(p.default or p.stars or p.name == "self" for p in body.parameters)
