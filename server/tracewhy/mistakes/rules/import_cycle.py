"""Modules that import each other. The stack shows it; only some versions of Python say so in the message."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.model import Diagnosis, Fix
from tracewhy.text.sentences import say


def find(case: Case) -> Iterator[Diagnosis]:
    symptom = case.symptom
    for frame in case.frames[:1] if symptom.module and symptom.name else ():
        unfinished = case.symbols.imports.module_file(frame.file, symptom.module)
        waiting = next((outer for outer in case.frames[1:] if outer.file == unfinished != frame.file), None)
        defined = case.workspace.outline(waiting.file).qualified(symptom.name) if waiting else []
        if waiting and defined and defined[0].line >= waiting.line:
            claim = say(
                "The imports are circular: {} leads to {}, which needs {} before line {} of {!s} has defined it.",
                waiting.location, frame.location, symptom.name, defined[0].line, unfinished,
            )  # fmt: skip
            fix = Fix(
                say(
                    "Move {} to a module that both can import, or import it in the function that uses it.", symptom.name
                )
            )
            summary = f"{frame.file} and {unfinished} import each other"
            yield Diagnosis(
                frame.file, case.workspace.text(frame.file).span_of(frame.line), summary, claim, fix, is_settled=False
            )
