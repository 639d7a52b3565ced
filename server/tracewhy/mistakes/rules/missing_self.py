"""A method without `self`, which therefore gets one argument too many."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import insertion
from tracewhy.model import DefinitionKind, Diagnosis, Fix
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    symptom, call = case.symptom, case.frames[0].call if case.frames else None
    for method in case.miscalled[:1] if call and symptom.given and int(symptom.given) == int(symptom.takes) + 1 else ():
        body = case.workspace.body(method)
        names, used = [p.name for p in body.parameters], {e.parts[0].text for e in body.expressions if e.is_attribute}
        # With the instance under another name, as in `def add(this)`, it is the caller who passes too much.
        has_instance = {"self", "cls"} & set(names) or (used.intersection(names[:1]) and "self" not in used)
        if (
            call
            and method.kind is DefinitionKind.METHOD
            and not body.decorators
            and not has_instance
            and len(call.arguments) == len(names)
        ):
            for span in case.workspace.text(method.file).find(
                rf"\bdef ({re.escape(method.name)} *\()", method.line, method.line
            ):
                edit = insertion(method.file, span.line, span.end_column, "self, " if names else "self")
                claim = say(
                    "{} has no `self`, so the object that {} calls it on is one argument too many.",
                    method,
                    case.frames[0].location,
                )
                yield Diagnosis(
                    method.file,
                    span,
                    say("{} lacks `self`", method),
                    claim,
                    Fix("Make `self` its first parameter.", (edit,)),
                )
