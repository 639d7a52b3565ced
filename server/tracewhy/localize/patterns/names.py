"""A variable, attribute or keyword that is almost spelled like one that exists."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterable

from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry, Site
from tracewhy.localize.patterns.imports import missing_import
from tracewhy.localize.patterns.match import Match, Matches, find_spans, name_span, replacement, source_of, wrapped
from tracewhy.localize.patterns.tracing import failing_subjects
from tracewhy.localize.symptom import Fault
from tracewhy.model import Definition, DefinitionKind, Fix, Location, Step
from tracewhy.syntax.body import Expression
from tracewhy.syntax.languages import PYTHON
from tracewhy.text.spelling import near_misses

_SUGGESTION = re.compile(r"Did you mean:? '((?!__)\w+)'")
_BUILT_IN_TYPES = {kind.__name__: kind for kind in (str, bytes, int, float, list, tuple, dict, set)}


def undefined_name(inquiry: Inquiry) -> Matches:
    subjects = failing_subjects(inquiry)
    if inquiry.symptom.fault is not Fault.UNDEFINED or not subjects:
        return
    site, name = subjects[0][0], subjects[0][1].value
    outline, workspace = inquiry.workspace.outline(site.location.file), inquiry.workspace
    if name.name in site.body.locals or outline.qualified(name.name):
        return
    is_python = workspace.language(site.location.file) is PYTHON
    uses = [e for e in site.body.expressions if e.is_name and e.name == name.name]
    cls = inquiry.symbols.class_of(site.definition)
    has_self = site.body.parameter("self") or (not is_python and site.definition.kind is DefinitionKind.METHOD)
    if cls and has_self and name.name in _attributes(inquiry, [cls]):
        prefix = "self." if is_python else "this."
        edits = tuple(wrapped(workspace, site.location.file, use, prefix) for use in uses)
        text = f"{code(name.name)} is not a variable at {site.location}, but it is an attribute of {name_of(cls)}."
        fix, summary = Fix(f"Write {code(prefix + name.name)}.", edits), f"{code(name.name)} lacks {code(prefix)}"
        yield site.definition, Match("pattern.near_miss_name", 1, text, summary, name.line, name.span, fix=fix)
        return
    visible = [*(d.name for d in outline.children("")), *(entry.alias or "" for entry in outline.imports)]
    if (imports := list(missing_import(inquiry, site, name))) and not near_misses(site.body.locals, name.name):
        yield from imports
    elif meant := _meant(inquiry, site.body.locals) or _meant(
        inquiry, [*visible, *(dir(builtins) if is_python else ())]
    ):
        text = f"Nothing is called {code(name.name)} at {site.location}, but {code(meant)} is in scope."
        yield site.definition, _misspelled(inquiry, site, [name, *uses], meant, text)


def near_miss_attribute(inquiry: Inquiry) -> Matches:
    symptom, subjects = inquiry.symptom, failing_subjects(inquiry)
    if symptom.fault is not Fault.MISSING_ATTRIBUTE or not subjects or subjects[0][1].operation.name != symptom.name:
        return
    (site, subject), wanted = subjects[0], symptom.name
    named = inquiry.search.definitions(symptom.type, site.location.file) if symptom.type else []
    owners = [d for d in named if d.kind is DefinitionKind.CLASS][:1]
    if not symptom.type:
        owners = inquiry.symbols.types(subject.value, site.definition)[:1]
    has = _attributes(inquiry, owners)
    built_in = _BUILT_IN_TYPES.get(symptom.type)
    if wanted in has or not (meant := _meant(inquiry, dir(built_in) if built_in else has)):
        return
    # `_size` beside `size` is a convention, and `item` beside `items` another thing, unless nothing has that name.
    index = inquiry.workspace.index
    is_deliberate = meant.strip("_") == wanted.strip("_") or wanted in (meant + "s", meant.removesuffix("s"))
    if is_deliberate and (index.defining(wanted) or index.writing(wanted)):
        return
    owner = name_of(owners[0]) if owners else code(symptom.type or symptom.module or subject.value.text)
    elsewhere = _attribute_uses(inquiry, wanted, site)
    if meant in has and elsewhere and not _attribute_uses(inquiry, meant, site, has[meant]):
        at = has[meant]
        spans = find_spans(source_of(inquiry.workspace, at.file), rf"\b({re.escape(meant)})\b", at.line, at.line)[:1]
        edits = tuple(replacement(inquiry.workspace, at.file, span, wanted) for span in spans)
        text = f"{owner} spells it {code(meant)} at {at} and nowhere else; {site.location} reads {code(wanted)}."
        fix, summary = (
            Fix(f"Rename {code(meant)} to {code(wanted)}.", edits),
            f"misspells {code(wanted)} as {code(meant)}",
        )
        related = tuple(Step(location, f"also uses {code(wanted)}") for location in elsewhere)
        match = Match(
            "pattern.near_miss_name", 1, text, summary, at.line, next(iter(spans), None), (), fix, "", (), related
        )
        yield inquiry.workspace.outline(at.file).at(at.line), match
        return
    text = f"{owner} has {code(meant)}{f' ({has[meant]})' if meant in has else ''}, but no {code(wanted)}."
    uses = [e for e in site.body.expressions if e.is_attribute and e.text == subject.operation.text]
    is_unique = not index.defining(wanted) and not index.writing(wanted) and not built_in
    related = tuple(Step(location, f"also spells it {code(wanted)}") for location in elsewhere if is_unique)
    yield site.definition, _misspelled(inquiry, site, [subject.operation, *uses], meant, text, related)


def near_miss_keyword(inquiry: Inquiry) -> Matches:
    symptom, site = inquiry.symptom, inquiry.sites[0]
    if symptom.fault is not Fault.SIGNATURE or "unexpected" not in inquiry.traces[0].error.message:
        return
    for call in (e for statement in site.statements for e in statement.walk() if e.is_call):
        keywords = {argument.name: argument for argument in call.arguments if argument.is_keyword}
        if symptom.name not in keywords:
            continue
        accepted: list[str] = []
        for callee, _ in inquiry.symbols.callees(call, site.definition)[:3]:
            is_class = callee.kind is DefinitionKind.CLASS
            functions = inquiry.symbols.constructors(callee) if is_class else [callee]
            accepted += [p.name for function in functions for p in inquiry.workspace.body(function).parameters]
            if is_class and not functions:
                accepted += _attributes(inquiry, [callee])
        if (meant := _meant(inquiry, accepted)) and meant not in keywords:
            text = f"{code(call.parts[0].text)} takes {code(meant)}, but {site.location} passes {code(symptom.name)}."
            yield site.definition, _misspelled(inquiry, site, [keywords[symptom.name]], meant, text)
            return


def _meant(inquiry: Inquiry, known: Iterable[str]) -> str:
    """The one near miss among the known names, or the interpreter's own suggestion if it is as close."""
    is_special = inquiry.symptom.name.startswith("__")  # nobody means `__name__` by `name`
    near = near_misses((name for name in known if name.startswith("__") == is_special), inquiry.symptom.name)
    suggested = near_misses(_SUGGESTION.findall(inquiry.traces[0].error.message), inquiry.symptom.name)
    return near[0] if len(near) == 1 else suggested[0] if suggested else ""


def _misspelled(
    inquiry: Inquiry, site: Site, uses: list[Expression], meant: str, text: str, related: tuple[Step, ...] = ()
) -> Match:
    spans, wrong = list(dict.fromkeys(map(name_span, uses))), code(uses[0].name)
    edits = tuple(replacement(inquiry.workspace, site.location.file, span, meant) for span in spans)
    fix, summary = Fix(f"Write {code(meant)} for {wrong}.", edits), f"{wrong} is a misspelling of {code(meant)}"
    return Match("pattern.near_miss_name", 1, text, summary, spans[0].line, spans[0], fix=fix, related=related)


def _attributes(inquiry: Inquiry, owners: list[Definition]) -> dict[str, Location]:
    """What the classes or modules define, inherit or set on themselves."""
    found: dict[str, Location] = {}
    for owner in (ancestor for each in owners for ancestor in inquiry.symbols.lineage(each)[:8]):
        for member in inquiry.symbols.members(owner):
            found.setdefault(member.name, Location(member.file, member.line))
        if owner.kind is DefinitionKind.CLASS:
            lines = source_of(inquiry.workspace, owner.file).lines[owner.first_line - 1 : owner.last_line]
            for number, line in enumerate(lines, owner.first_line):
                if "=" in line and (set_here := re.search(r"\b(?:self|this)\.(\w+)(?::[^=]+)? *=(?!=)", line)):
                    found.setdefault(set_here[1], Location(owner.file, number))
    return found


def _attribute_uses(inquiry: Inquiry, name: str, site: Site, apart_from: Location | None = None) -> list[Location]:
    pattern = rf"\.{re.escape(name)}\b"
    found = inquiry.search.occurrences(pattern, inquiry.search.containing(pattern, name, site.location.file))
    places = (Location(d.file, line) for d, line in found if apart_from or d != site.definition)
    return [location for location in dict.fromkeys(places) if location != apart_from]
