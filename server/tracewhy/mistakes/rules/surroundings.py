"""The error speaks of the program's surroundings, or of a package or a program that is not installed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.modules import DISTRIBUTIONS, STANDARD_MODULES
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.complaints import quoted_complaint
from tracewhy.model import Diagnosis, Fix, Location, Span
from tracewhy.text.sentences import say
from tracewhy.text.spelling import near_misses

_MANIFESTS = re.compile(r"(?:^|/)(?:requirements[\w/-]*\.txt|pyproject\.toml|Pipfile|setup\.(?:py|cfg)|package\.json)$")


def find(case: Case) -> Iterator[Diagnosis]:
    symptom = case.symptom
    if symptom.fault is Fault.IMPORT and symptom.module and not symptom.name:
        yield from _package(case, symptom.module)
    elif symptom.requirement and not (case.frames and case.frames[0].only_raises):
        cause = say("a library lacks an optional package, and says {!s}", quoted_complaint(case.stacks[0].error))
        yield _outside(cause, say("Install {}, and list it among the project's dependencies.", symptom.requirement))
    elif symptom.program and not case.workspace.files.named(symptom.program):
        yield _outside(say("the program {} is not installed, or is not on the PATH", symptom.program))
    elif symptom.surroundings:
        yield _outside(symptom.surroundings)


def _outside(cause: str, remedy: str = "") -> Diagnosis:
    return Diagnosis(None, Span(0, 0, 0, 0), cause, cause, Fix(remedy) if remedy else None)


def _package(case: Case, module: str) -> Iterator[Diagnosis]:
    """Only if the project did not cause it: the name is a whole package's, is imported as such, and is no typo."""
    workspace, is_python = case.workspace, case.failure is not None and case.failure.runtime == "python"
    own = {part.partition(".")[0] for path in case.search.project_files for part in path.split("/")}
    first = re.split("[./]" if is_python else "/", module)[0]
    is_own = first in own or any(path.split("/")[-2:-1] == [first] for path in workspace.files.named("__init__.py"))
    if module.startswith((".", "/", "@/", "~")) or is_own or (is_python and "." in module):
        return
    manifests = [path for path in case.search.project_files if _MANIFESTS.search(path)]
    package = "/".join(module.split("/")[:2]) if module.startswith("@") else first
    name = DISTRIBUTIONS.get(module, module.replace("_", "-")) if is_python else package
    spelled = r"(?i)(?<![\w/-])(" + re.escape(name).replace(r"\-", "[-_]") + r")(?![\w-])"
    listed = [Location(path, span.line) for path in manifests for span in workspace.text(path).find(spelled)]
    known = {word for path in manifests for word in re.findall(r"[\w-]+", workspace.text(path).text)}
    is_imported = any(
        re.search(rf"\b(?:import|from|require)\W+{re.escape(module)}\b", workspace.line(f.file, f.line))
        for f in case.frames[:1]
    )
    is_typo = near_misses([*own, *known, *(STANDARD_MODULES if is_python else ())], module)
    # A name that the project holds only as text may be one that it put together wrongly.
    is_named_as_text = (
        is_python and not is_imported and any(module in workspace.text(p).text for p in case.search.project_files)
    )
    if listed or not (is_typo or is_named_as_text):
        install = f"pip install {name}" if is_python else f"npm install {name}"
        remedy = (
            say("{} lists it, so install the project's dependencies.", listed[0])
            if listed
            else say("Install it ({}), and add it to the project's dependencies.", install)
        )
        if is_python and (version := workspace.environment.version(module)):
            remedy = say(
                "Version {!s} is in this project's environment, so run the program with that one's Python.", version
            )
        what = "the package {} is not installed" if is_python or module == package else "{} cannot be found"
        yield _outside(say(what + " where the program ran", module), remedy)
