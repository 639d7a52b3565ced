"""A function whose result a framework goes on with, and which returns nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.value_graph import Link
from tracewhy.knowledge.calls import HOOK_DECORATORS, HOOKS
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Definition, Diagnosis, Fix, Location
from tracewhy.syntax.body import Body, StmtKind
from tracewhy.text.sentences import Phrase, say
from tracewhy.workspace.files.parsed_file import ParsedFile

_FILES = 40
_NAME = re.compile("|".join([*HOOKS.values(), r"__(?:str|repr|iter|len)__|\w*enter__"]))


def find(case: Case) -> Iterator[Diagnosis]:
    said = " ".join(f"{stack.error.message[:2000]}" for stack in case.stacks[:3])
    is_about_none = case.symptom.fault is Fault.NULL or re.search(r"\bNone(?:Type)?\b|\bNULL\b|\bnull\b", said)
    is_elsewhere = case.frames and not case.frames[0].callee and any(o.hop.is_sure for o in case.values.origins)
    if is_elsewhere or not (is_about_none or case.is_failed_check or case.symptom.error == "ValueError"):
        return
    files = case.search.first(_FILES, "files searched for hooks", (f for f in case.files_near if f.endswith(".py")))
    functions = (d for file in files for d in case.workspace.file(file).view(_may_be_hooks))
    silent = [(d, role) for d in functions if (role := _role(case, d)) and _is_involved(case, d, said)]
    for function, role in silent[:2]:
        at = Location(function.file, function.last_line)
        claim = say("{} is {}, so its result is used, but it ends at {} without a `return`.", function, role, at)
        fix = Fix("Return the value at its end.")
        span, summary = case.workspace.text(at.file).span_of(at.line), say("{} lacks a `return`", function)
        yield Diagnosis(at.file, span, summary, f"{claim} That gives None.", fix, is_settled=len(silent) == 1)


def _may_be_hooks(file: ParsedFile) -> list[Definition]:
    """By their names and their text, so that few functions have to be read."""
    named = (
        d for d in file.outline.definitions if d.is_callable and (d.first_line < d.line or _NAME.fullmatch(d.name))
    )
    return [d for d in named if not re.search(r"\breturn +\S|\byield\b", file.own_code(d))]


def _role(case: Case, function: Definition) -> Phrase | None:
    """What makes its result matter, if it gives none."""
    body, cls = case.workspace.body(function), case.symbols.class_of(function)
    if not body.falls_through or not body.statements or _is_only_for_effect(case, body):
        return None
    if decorator := next((each for each in body.decorators if each.name in HOOK_DECORATORS), None):
        return Phrase("marked with {}", f"@{decorator.name}")
    lineage = case.symbols.lineage(cls) if cls else []
    bases = [b for each in lineage for b in each.bases if b.rpartition(".")[2] not in {own.name for own in lineage}]
    # WTForms has `validate_name(self, field)` too, and ignores its result.
    for base in () if body.parameter("field") else bases:
        if any(re.search(kind, base) and re.fullmatch(names, function.name) for kind, names in HOOKS.items()):
            return Phrase("called by {}", base)
    # A `with` that has no `as` does not use what `__enter__` returns.
    is_entered = any(s.hop.link is Link.ASSIGNED and cls and s.value.name == cls.name for s in case.values.holders)
    is_special = re.fullmatch(r"__(?:str|repr|iter|len)__", function.name) or (
        function.name.endswith("enter__") and is_entered
    )
    return Phrase("called by Python") if is_special else None


def _is_only_for_effect(case: Case, body: Body) -> bool:
    """A fixture that only sets things up, or a validator of a library that ignores the result."""
    name, text = body.definition.name, case.workspace.text(body.definition.file).text
    is_read = any(frame.body.parameter(name) and name in {e.name for e in frame.expressions} for frame in case.frames)
    ignores = body.is_decorated("validates", "validator") and re.search(
        r"import attrs?\b|\bmarshmallow\b|attrs? import", text
    )
    is_abstract = all(statement.kind is StmtKind.RAISE for statement in body.statements)
    return bool((body.is_decorated("fixture") and not is_read) or ignores or is_abstract or body.is_decorated("setter"))


def _is_involved(case: Case, function: Definition, said: str) -> bool:
    """The failure reached it or its class, or the message names what it is for."""
    cls, subject = case.symbols.class_of(function), re.sub("^(?:clean|validate)_", "", function.name)
    read = {state.value.name for state in case.values.states}
    if case.workspace.body(function).is_decorated("property", "cached_property", "hybrid_property"):
        return subject in read or subject in re.findall(r"\w+", said)
    used = {*case.reached, *(hop.definition for hop in case.values.hops)}
    is_used = function in used or (cls is not None and (cls in used or cls.name in read))
    fields = (
        a.name
        for each in case.workspace.body(function).decorators
        if each.is_call
        for a in each.arguments
        if a.is_string
    )
    is_used = is_used or any(re.search(rf"\b{re.escape(field)}\b", said) for field in fields if field)
    return is_used or (cls is not None and cls.name in said) or (subject != function.name and subject in said)
