"""A keyword, attribute or import that the installed version of a library does not have. jedi reads what it has."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.knowledge.modules import STANDARD_MODULES
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Diagnosis, Fix
from tracewhy.text.sentences import listed, say
from tracewhy.text.spelling import likeness

_LONGEST_IMPORT = 10  # lines


def find(case: Case) -> Iterator[Diagnosis]:
    symptom = case.symptom
    for frame in case.frames[:1] if symptom.name and case.near.endswith(".py") else ():
        if symptom.use is Use.EXTRA_KEYWORD and not case.miscalled:
            yield from _keyword(case, frame)
        elif symptom.fault in (Fault.MISSING_ATTRIBUTE, Fault.IMPORT) and not case.offending_classes:
            yield from _member(case, frame)


def _keyword(case: Case, frame: ProjectFrame) -> Iterator[Diagnosis]:
    wrong, workspace = case.symptom.name, case.workspace
    for call, keyword in frame.passing(wrong)[:1]:
        taken = workspace.library.parameters(frame.file, workspace.text(frame.file).text, keyword.line, keyword.column)
        # A library may pass its keywords on, and then it is the call in its own innermost frame that was refused.
        inner = case.stacks[0].error.frames[0].printed
        if not _likest(taken, wrong) and inner.file and inner.line:
            taken = (
                workspace.library.parameters_in(inner.file, inner.line, case.symptom.function.rpartition(".")[2])
                or taken
            )
        name = call.name if case.symptom.function.endswith("__init__") else case.symptom.function.rpartition(".")[2]
        if wrong in taken:
            return
        if (meant := _likest(taken, wrong) or case.symptom.suggestion) and not call.keyword(meant):
            yield misspelling(
                case, frame.file, [keyword.name_span], meant, say("{} takes {}, not {}.", name, meant, wrong)
            )
        else:
            public = [parameter for parameter in taken if not parameter.startswith("_")]
            offer = say("takes {}.", listed(public)) if public else "has no such parameter."
            claim = say("{} passes {}, but {} {!s}", frame.location, wrong, name, offer)
            fix = Fix(say("Remove {}, or use the parameter that is meant for it.", wrong))
            yield Diagnosis(
                frame.file, keyword.span, say("{} does not take {}", name, wrong), claim, fix, is_settled=bool(taken)
            )


def _member(case: Case, frame: ProjectFrame) -> Iterator[Diagnosis]:
    symptom, wrong, library = case.symptom, case.symptom.name, case.workspace.library
    if symptom.module and case.symbols.imports.module_file(frame.file, symptom.module):
        return
    imported = (e.module for file in case.files_reached[:10] for e in case.workspace.outline(file).imports)
    packages = dict.fromkeys(name.partition(".")[0] for name in imported)
    owners = (
        [symptom.module]
        if symptom.module
        else [f"{p}.{symptom.type}" for p in packages if library.exports(p, symptom.type)]
    )
    last_line = frame.line + _LONGEST_IMPORT if symptom.fault is Fault.IMPORT else frame.line
    spans = case.workspace.text(frame.file).find(rf"\b({re.escape(wrong)})\b", frame.line, last_line)
    for owner in owners[:1] if spans else ():
        package = owner.partition(".")[0]
        version = case.workspace.environment.version(package)
        members = library.members(symptom.module or package, owner) if version or package in STANDARD_MODULES else []
        if not members or wrong in members:
            return
        where = f"{package} {version}, which is installed" if version else "the standard library"
        claim = say("In {!s}, {} has no {}", where, owner, wrong)
        if (meant := _likest(members, wrong)) and likeness(meant, wrong) >= 0.9:
            yield misspelling(case, frame.file, spans[:1], meant, say("{!s}, but it has {}.", claim, meant))
        elif symptom.module and (home := library.home_of(package, wrong)) not in ("", symptom.module):
            summary = say("{} is in {}, not {}", wrong, home, symptom.module)
            fix = Fix(say("Import {} from {}.", wrong, home))
            yield Diagnosis(frame.file, spans[0], summary, say("{!s}; {} defines it.", claim, home), fix)
        elif version and (symptom.module or _is_called(frame, wrong) or f"_{wrong}" in members):
            # On an object it may be the type that is wrong, unless the method is seen to have been made private.
            is_settled = bool(symptom.module) or f"_{wrong}" in members
            missing = f"{symptom.module or symptom.type}.{wrong}"
            summary = say("this version of {!s} has no {}", package, missing)
            fix = Fix(say("If {} was removed, use what this version offers in its place.", wrong))
            rule = "" if is_settled else "library_member"
            yield Diagnosis(frame.file, spans[0], summary, f"{claim}.", fix, is_settled=is_settled, rule=rule)


def _is_called(frame: ProjectFrame, name: str) -> bool:
    """An attribute that is only read may be data, such as a table's column, which no version declares."""
    return any(expression.is_call and expression.name == name for expression in frame.expressions)


def _likest(names: list[str], wanted: str) -> str:
    """Never a private name."""
    ranked = sorted(((likeness(name, wanted), name) for name in names if not name.startswith("_")), reverse=True)
    return ranked[0][1] if ranked and ranked[0][0] and (not ranked[1:] or ranked[0][0] > ranked[1][0]) else ""
