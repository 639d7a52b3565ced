"""A default list, dict or set that a function changes, when a value comes out wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Definition, Diagnosis, Fix
from tracewhy.semantics.bindings import writes_to
from tracewhy.semantics.references import callers
from tracewhy.syntax.body import Parameter
from tracewhy.text.sentences import say

_EMPTY_CONTAINERS = ("[]", "{}", "set()", "list()", "dict()")


def find(case: Case) -> Iterator[Diagnosis]:
    for function in case.reached if case.symptom.fault is Fault.ASSERTION else ():
        body = case.workspace.body(function)
        for parameter in body.parameters if function.file.endswith(".py") else ():
            default, changes = parameter.default, writes_to(body, parameter.name)
            is_kept = any(
                s.value and s.value.text == parameter.name and any(t.is_attribute for t in s.targets)
                for s in body.statements
            )
            if not default or default.text not in _EMPTY_CONTAINERS or not (is_kept or changes):
                continue
            is_replaced = not all(write.is_change for write in changes)
            is_shared_on_purpose = re.search("cache|memo(?!r)", parameter.name)
            if is_replaced or is_shared_on_purpose or _is_always_given(case, function, parameter):
                continue
            how = f"line {changes[0].place.line} changes it" if changes else "each object keeps it"
            claim = say("The default {} of {} is made once and shared between calls, and {!s}.", default, function, how)
            fix = Fix(say("Default to {}, and make a new {} inside the function.", f"{parameter.name}=None", default))
            summary = say("the mutable default of {} is shared between calls", parameter.name)
            yield Diagnosis(function.file, default.span, summary, claim, fix, is_settled=bool(changes))


def _is_always_given(case: Case, function: Definition, parameter: Parameter) -> bool:
    """A default that no call falls back on cannot have caused anything."""
    names = [each.name for each in case.workspace.body(function).parameters if each.name not in ("self", "cls")]
    earlier = names.index(parameter.name)
    cls = case.symbols.class_of(function)
    called_as = cls.name if cls and function.name == "__init__" else function.name
    calls = [call for _, call in callers(case.symbols, function) if call.is_call]
    # Tests are not among a function's callers, and an earlier test of the same file may have filled the default.
    for file in {frame.file for frame in case.frames if frame.is_test}:
        bodies = (case.workspace.body(test) for test in case.workspace.outline(file).definitions)
        calls += [call for body in bodies for call in body.calls if call.name == called_as]
    return bool(calls) and all(
        call.keyword(parameter.name) or sum(not argument.is_keyword for argument in call.arguments) > earlier
        for call in calls
    )
