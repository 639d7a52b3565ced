"""A default list, dict or set that a function changes, when a value comes out wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Diagnosis, Fix
from tracewhy.semantics.bindings import writes_to
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    for function in case.reached if case.symptom.fault is Fault.ASSERTION else ():
        body = case.workspace.body(function)
        for parameter in body.parameters if function.file.endswith(".py") else ():
            default, changes = parameter.default, writes_to(body, parameter.name)
            is_kept = any(
                s.value and s.value.text == parameter.name and any(t.is_attribute for t in s.targets)
                for s in body.statements
            )
            if (
                default
                and default.text in ("[]", "{}", "set()", "list()", "dict()")
                and (is_kept or changes)
                and all(w.is_change for w in changes)
            ):
                if re.search("cache|memo", parameter.name):
                    continue
                how = f"line {changes[0].place.line} changes it" if changes else "each object keeps it"
                template = "The default {} of {} is made once and shared between calls, and {!s}."
                fix = Fix(
                    say("Default to {}, and make a new {} inside the function.", f"{parameter.name}=None", default)
                )
                summary = say("the mutable default of {} is shared between calls", parameter.name)
                yield Diagnosis(
                    function.file,
                    default.span,
                    summary,
                    say(template, default, function, how),
                    fix,
                    is_settled=bool(changes),
                )
