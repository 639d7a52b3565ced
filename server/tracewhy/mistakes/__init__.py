"""From a `Case` to diagnoses. Every module in `rules/` is a rule, and none reads another's result."""

from __future__ import annotations

import pkgutil
from dataclasses import replace
from importlib import import_module

from tracewhy.diagnose.case import Case
from tracewhy.guard import Guard
from tracewhy.mistakes import rules
from tracewhy.mistakes.diffs import unified_diff
from tracewhy.mistakes.precedence import reconciled
from tracewhy.mistakes.trials import tested, without_doubtful
from tracewhy.model import Diagnosis
from tracewhy.text.sentences import say
from tracewhy.text.spelling import likeness

RULES = sorted(module.name for module in pkgutil.iter_modules(rules.__path__))


def diagnose(case: Case, guard: Guard) -> list[Diagnosis]:
    found = []
    for rule in RULES:
        for diagnosis in guard.run(import_module(f"{rules.__name__}.{rule}").find, case):
            fix = diagnosis.fix and replace(diagnosis.fix, diff=unified_diff(case.workspace, diagnosis.fix.edits))
            found.append(replace(diagnosis, rule=diagnosis.rule or rule, fix=fix))
    kept = without_doubtful(case, reconciled(case, list(tested(case, found))))
    return [_with_suggestion(case, each) for each in kept]


def _with_suggestion(case: Case, diagnosis: Diagnosis) -> Diagnosis:
    """Where a name is missed and no edit is known, a like one that the error offers is worth passing on."""
    name, has_edits = case.symptom.suggestion, diagnosis.fix and diagnosis.fix.edits
    is_missed = any(likeness(name.rpartition(".")[2], missed) for missed in case.symptom.missed)
    if name and is_missed and not has_edits and name.rpartition(".")[2] not in diagnosis.claim:
        return replace(diagnosis, claim=say("{!s} The error offers {}.", diagnosis.claim, name))
    return diagnosis
