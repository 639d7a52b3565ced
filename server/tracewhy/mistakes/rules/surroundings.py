"""The error speaks of the program's surroundings, or of a package that is not installed."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Diagnosis, Span
from tracewhy.text.sentences import say
from tracewhy.text.spelling import near_misses


def find(case: Case) -> Iterator[Diagnosis]:
    symptom, cause = case.symptom, case.symptom.surroundings
    if symptom.fault is Fault.IMPORT and symptom.module and not symptom.name and _is_package(case, symptom.module):
        cause = say("the package {} is not installed where the program ran", symptom.module)
    if cause:
        yield Diagnosis(None, Span(0, 0, 0, 0), cause, cause)


def _is_package(case: Case, module: str) -> bool:
    """Neither the project's own module nor a misspelling of one."""
    first, files = module.partition(".")[0], case.workspace.files
    if (
        module.startswith((".", "/"))
        or case.symbols.imports.module_file(case.near, first)
        or files.named(f"{first}.py")
    ):
        return False
    folder = case.near.rpartition("/")[0]
    return not near_misses(
        (p.rpartition("/")[2].partition(".")[0] for p in files if p.rpartition("/")[0] == folder), first
    )
