"""A name that a module or a class of the project does not have: it was renamed, or it has moved."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.calls import COMMON_METHODS
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import misspelling
from tracewhy.mistakes.references import failed_import
from tracewhy.model import Definition, Diagnosis, Fix, Location, Span, Step
from tracewhy.semantics.references import attributes
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import Phrase, listed, say
from tracewhy.text.spelling import likeness

_LONGEST_IMPORT = 15  # lines
_GIVES_A_NAME = r"""\b(?:backref|related_name) *= *(?:[\w.]+\()?["'](\w+)"""


def find(case: Case) -> Iterator[Diagnosis]:
    file, entries = failed_import(case)
    wanted, (owner, use) = case.symptom.name, _imported(case, file, entries[0].line) if entries else _asked(case)
    if owner is None or use is None or wanted.startswith("__"):
        return
    has = {name: at for name, at in (attributes(case.symbols, owner) | _given(case, owner)).items() if name[0] != "_"}
    if wanted in has or wanted in case.workspace.file(owner.file).own_code(owner).split() or _is_set(case, owner):
        return
    file, who = file or case.near, Phrase("{!s}", owner.file) if owner.is_module else Phrase("{}", owner)
    lacks, at = say("{} has no {}", who, wanted), Location(file, use.line)
    homes = [d for d in case.search.definitions(wanted, file) if not d.owner and not is_test(d.file) and d.file != file]
    idle = [name for name in has if _is_idle(case, name, has[name])]
    alike = sorted(((likeness(name, wanted) + 0.3 * (name in idle), name) for name in has), reverse=True)
    if owner.is_module and len(homes) == 1:
        home = Location(homes[0].file, homes[0].line)
        claim, fix = say("{!s}: it is defined at {}.", lacks, home), Fix(say("Take {} from {!s}.", wanted, home.file))
        summary = say("{} is in {!s}, not {}", wanted, home.file, who)
        yield Diagnosis(file, use, summary, claim, fix, related=(Step(home, say("defines {}", wanted)),))
    elif alike and alike[0][0] > 0.3 and (not alike[1:] or alike[0][0] > alike[1][0]):
        meant = alike[0][1]
        unused = ", which no other code uses" * (meant in idle)
        claim = say("{} asks for {}, but {!s}. It has {} at {}{!s}.", at, wanted, lacks, meant, has[meant], unused)
        found = misspelling(case, file, _spans(case, file, use), meant, claim)
        yield replace(found, related=(Step(has[meant], say("defines {}", meant)),), is_settled=alike[0][0] >= 0.55)
    elif 0 < len(idle) <= 3:
        claim = say("{} asks for {}, but {!s}. No other code uses its {}.", at, wanted, lacks, listed(idle))
        related = tuple(Step(has[name], say("defines {}", name)) for name in idle)
        fix = Fix(say("If {} was renamed, use its new name; otherwise define it.", wanted))
        yield Diagnosis(file, use, lacks, claim, fix, is_settled=False, related=related)
    elif has and owner.is_class and _is_named_after(case, owner):
        claim = say("{} asks for {}, but {!s}. It declares {}.", at, wanted, lacks, listed(has))
        yield Diagnosis(file, use, lacks, claim, Fix(say("Use one of those, or define {}.", wanted)), is_settled=False)


def _is_named_after(case: Case, owner: Definition) -> bool:
    """The code expects an object of just that class, so it is the name that is at fault."""
    return any(operand.value.name.replace("_", "").lower() == owner.name.lower() for _, operand in case.operands[:1])


def _imported(case: Case, file: str, line: int) -> tuple[Definition | None, Span | None]:
    name, holder = case.symptom.name, case.symbols.imports.module_file(file, case.symptom.module)
    spans = case.workspace.text(file).find(rf"\b({re.escape(name)})\b", line, line + _LONGEST_IMPORT)
    is_loading = any(frame.file == holder for frame in case.frames)  # then it is a cycle
    return case.workspace.outline(holder).module if name and holder and not is_loading else None, next(
        iter(spans), None
    )


def _asked(case: Case) -> tuple[Definition | None, Span | None]:
    """What the name was asked of, and where."""
    symptom, symbols = case.symptom, case.symbols
    for frame, operand in case.operands[:1]:
        if symptom.fault is Fault.MISSING_ATTRIBUTE and frame is case.frames[0]:
            owners = case.offending_classes if symptom.type else symbols.types(operand.value, frame.definition)
            # A value of another class than the code expects lacks the name too, and then no name is at fault.
            is_elsewhere = any(d.owner for d in case.search.definitions(symptom.name, frame.file))
            is_sure = len(owners) == 1 and (owners[0].is_module or not is_elsewhere or _is_named_after(case, owners[0]))
            return owners[0] if is_sure else None, operand.operation.name_span
    return None, None


def _given(case: Case, owner: Definition) -> dict[str, Location]:
    """The names that relations give to the class which they point to."""
    files = case.search.nearest(case.workspace.index.mentioning(owner.name), owner.file) if owner.is_class else []
    return {
        source.at(span): Location(file, span.line)
        for file in files
        for source in [case.workspace.text(file)]
        for span in source.find(_GIVES_A_NAME)
        if re.search(rf"\(\W*{owner.name}\b", source.between(span.line - 2, span.line))
    }


def _is_set(case: Case, owner: Definition) -> bool:
    """Some code outside the class puts the attribute on its objects."""
    return owner.is_class and bool(case.workspace.index.writing(case.symptom.name))


def _is_idle(case: Case, name: str, at: Location) -> bool:
    """No other product code has the name. A class's nested class and its overrides are for a framework to find."""
    mentions = {path: count for path, count in case.workspace.index.mentioning(name).items() if not is_test(path)}
    line = case.workspace.line(at.file, at.line)
    if name in COMMON_METHODS:  # so only a read that is no call counts
        return not any(re.search(rf"\.{name}\b(?!\()", case.workspace.text(path).text) for path in list(mentions)[:50])
    return sum(mentions.values()) <= 1 and not re.match(r"\s+class ", line)


def _spans(case: Case, file: str, use: Span) -> list[Span]:
    """An imported name is written again wherever the file uses it."""
    is_import = case.symptom.fault is Fault.IMPORT
    return [use, *case.workspace.text(file).find(rf"(?<![\w.])({re.escape(case.symptom.name)})\b") * is_import]
