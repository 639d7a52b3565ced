"""Facts that are worth adding to any diagnosis of a missing name, when its rule knows no edit."""

from __future__ import annotations

import re
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.model import Diagnosis
from tracewhy.syntax.languages import TextKind, text_kind
from tracewhy.text.sentences import say
from tracewhy.text.spelling import likeness

_KEYWORD = re.compile(r"(?<![\w.-])([a-zA-Z]\w+)=(?!=)")
_FOR_THE_FRAMEWORK = ("key", "ref", "status", "context", "request", "className")


def with_further_facts(case: Case, diagnosis: Diagnosis) -> Diagnosis:
    if diagnosis.fix and diagnosis.fix.edits:
        return diagnosis
    facts = filter(None, (_suggestion(case, diagnosis), _unread_keyword(case, diagnosis)))
    return replace(diagnosis, claim=" ".join((diagnosis.claim, *facts)))


def _suggestion(case: Case, diagnosis: Diagnosis) -> str:
    """A name that the error offers, and that is like the one which it misses."""
    name, last = case.symptom.suggestion, case.symptom.suggestion.rpartition(".")[2]
    is_missed = any(likeness(last, missed) for missed in case.symptom.missed)
    return say("The error offers {}.", name) * bool(name and is_missed and last not in diagnosis.claim)


def _unread_keyword(case: Case, diagnosis: Diagnosis) -> str:
    """The place fails to pass a name to a template or a component, and passes one other that does not occur there."""
    wanted = case.symptom.name or case.symptom.expression or "".join(case.symptom.missed[:1])
    others = {step.location.file for step in diagnosis.related} - {diagnosis.file}
    readers = {file for file in others if text_kind(file) is TextKind.TEMPLATE or file.endswith("sx")}
    if not (diagnosis.file and wanted and len(readers) == 1 and f"`{wanted}`" in diagnosis.summary):
        return ""
    reader, span = readers.pop(), diagnosis.span
    passing = case.workspace.text(diagnosis.file).between(span.line, span.end_line)
    words = set(re.findall(r"\w+", case.workspace.text(reader).text))
    passed = set(_KEYWORD.findall(passing))
    unread = passed - words - {*_FOR_THE_FRAMEWORK}
    is_in_its_place = wanted in words and wanted not in passed and len(unread) == 1
    return say("It passes {}, which {!s} never mentions.", min(unread), reader) if is_in_its_place else ""
