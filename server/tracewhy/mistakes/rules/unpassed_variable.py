"""A template reads a variable that the code which renders it does not pass. Many engines then print nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import misspelling
from tracewhy.model import Definition, Diagnosis, Fix, Location, Span, Step
from tracewhy.semantics.bindings import stored_keys
from tracewhy.syntax.languages import TextKind, is_test, text_kind
from tracewhy.text.sentences import say
from tracewhy.text.spelling import likeness

_READ = r"(?:\{\{-? *(?:#(?:each|if) )?|\{%-? *(?:for [\w, ]+ in|if(?: not)?) +|<%[=-] *)([a-z_]\w*)\b(?![(\w])"
_BOUND = r"\bfor [\w, ]*\b{0}\b[\w, ]* in |\b(?:as|import|const|let|var) +{0}\b|\b{0} *=(?!=)|[(,|] *{0} *[,)|]"
# Frameworks pass these by themselves.
_IMPLIED = (
    r"object|\w+_list|page_obj|is_paginated|view|form|user|request|messages|perms|forloop|loop|g|config|session|this"
)


def find(case: Case) -> Iterator[Diagnosis]:
    missing = case.symptom.name if case.symptom.fault is Fault.UNDEFINED else _passed_on(case)
    is_named = bool(missing)
    if not is_named and not case.is_failed_check:
        return
    templates = [file for file in case.files_reached if text_kind(file) is TextKind.TEMPLATE]
    texts = "\n".join(case.workspace.text(file).text for file in templates)
    if is_named:
        yield from _refused(case, missing)
    for file in () if is_named else templates:
        for span in case.workspace.text(file).find(_READ):
            name = case.workspace.text(file).at(span)
            is_bound = re.search(_BOUND.format(name), texts) or re.fullmatch(_IMPLIED, name)
            if not is_bound and not _is_ever_passed(case, name):
                for function, other, place in list(_unread(case, file, texts))[:1]:
                    yield _renamed(case, Location(file, span.line), name, function, other, place)
                    return


def _passed_on(case: Case) -> str:
    """Jinja gives `Undefined` for a missing variable, and only the code that is handed it fails."""
    frames = [frame for frame in case.frames if text_kind(frame.file) is TextKind.TEMPLATE]
    line = case.workspace.line(frames[0].file, frames[0].line) if frames and "Undefined" in case.symptom.types else ""
    names = set(re.findall(_READ + r"(?![.\[])", line))
    return names.pop() if len(names) == 1 else ""


def _refused(case: Case, name: str) -> Iterator[Diagnosis]:
    """The engine found the name undefined, and the call that renders leaves it out."""
    frame = next((frame for frame in case.frames if frame.callee and case.workspace.language(frame.file)), None)
    call = (
        frame.call if frame and frame.callee and frame.call and any(a.is_string for a in frame.call.arguments) else None
    )
    if (
        frame
        and call
        and re.match("render", call.name)
        and not re.search(rf"(?<![.\w]){name}\b|\.\.\.|\*\*", call.text)
    ):
        claim = say("The template reads {}, but {} at {} does not pass it.", name, call, frame.location)
        fix = Fix(say("Pass {} in this call.", name))
        named = (f for a in call.arguments if a.is_string for f in case.files_reached if f.endswith(a.name or "/"))
        reads = ((file, span) for file in named for span in case.workspace.text(file).find(rf"\b({name})\b")[:1])
        related = tuple(Step(Location(file, span.line), say("reads {}", name)) for file, span in reads)
        summary = say("{} is not passed to the template", name)
        yield Diagnosis(frame.file, call.span, summary, claim, fix, related=related)


def _is_ever_passed(case: Case, name: str) -> bool:
    passed = re.compile(rf"""["']{name}["']|[(,{{]\s*{name} *[=:,}}]|\blocals\.{name}\b""")
    return any(passed.search(case.workspace.text(file).text) for file in case.workspace.index.mentioning(name))


def _unread(case: Case, template: str, texts: str) -> Iterator[tuple[Definition, str, Span]]:
    """What the template's own view passes, although no template reads it."""
    stem = template.rpartition("/")[2].partition(".")[0]
    for body in case.tested:
        function = body.definition
        view = case.symbols.class_of(function) or function
        code = case.workspace.text(view.file).between(view.first_line, view.last_line)
        if is_test(view.file) or not (stem in code or stem.replace("_", "") in view.name.lower()):
            continue
        keywords = (a for call in body.calls if call.name.startswith("render") for a in call.arguments if a.is_keyword)
        for key in (*(write.place for write in stored_keys(body)), *keywords):
            if key.name not in ("status", "context") and not re.search(
                rf"(?<![\w.-]){re.escape(key.name)}\b *[.|%}}]", texts
            ):
                yield function, key.name, key.name_span


def _renamed(case: Case, read: Location, name: str, function: Definition, other: str, place: Span) -> Diagnosis:
    at = Location(function.file, place.line)
    claim = say("{} reads {}, which nothing passes. {} passes {}, which it does not read.", read, name, at, other)
    found, related = misspelling(case, at.file, [place], name, claim), Step(read, say("reads {}", name))
    return replace(found, related=(related,), is_settled=likeness(other, name) > 0)
