"""From a `Case` to diagnoses. Every module in `rules/` is a rule, and none reads another's result."""

from __future__ import annotations

import pkgutil
from dataclasses import replace
from functools import cache
from importlib import import_module
from types import ModuleType

from tracewhy.diagnose.case import Case
from tracewhy.guard import Guard
from tracewhy.mistakes import rules
from tracewhy.mistakes.diffs import unified_diff
from tracewhy.mistakes.further_facts import with_further_facts
from tracewhy.mistakes.precedence import reconciled
from tracewhy.mistakes.trials import tested, without_doubtful
from tracewhy.model import Diagnosis


@cache
def load_rules() -> dict[str, ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(rules.__path__))
    return {name: import_module(f"{rules.__name__}.{name}") for name in names}


def diagnose(case: Case, guard: Guard) -> list[Diagnosis]:
    found = []
    for rule, module in load_rules().items():
        for diagnosis in guard.run(module.find, case):
            fix = diagnosis.fix and replace(diagnosis.fix, diff=unified_diff(case.workspace, diagnosis.fix.edits))
            found.append(replace(diagnosis, rule=diagnosis.rule or rule, fix=fix))
    kept = without_doubtful(case, reconciled(case, list(tested(case, found))))
    return [with_further_facts(case, each) for each in kept]
