"""For a missing attribute, key, name or parameter, the code that should have provided it."""

from __future__ import annotations

import re

from tracewhy.localize.clues import Clue, code, name_of
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.symptom import Fault
from tracewhy.localize.writers import attribute_writes, key_writes, stored_keys, writes_in
from tracewhy.model import Definition, DefinitionKind, Location
from tracewhy.semantics.python_modules import python_module_file
from tracewhy.text.spelling import is_near_miss


def find_providers(inquiry: Inquiry) -> None:
    match inquiry.symptom.fault:
        case Fault.MISSING_ATTRIBUTE:
            _missing_attribute(inquiry)
        case Fault.MISSING_KEY if inquiry.symptom.name:
            _missing_key(inquiry)
        case Fault.SIGNATURE:
            _wrong_signature(inquiry)
        case Fault.IMPORT:
            _missing_export(inquiry)
        case Fault.UNBOUND:
            _skipped_assignment(inquiry)
        case Fault.UNDEFINED:
            _missing_import(inquiry)
    _makers_of_type(inquiry)


def _near(inquiry: Inquiry) -> str:
    return inquiry.sites[0].location.file if inquiry.sites else ""


def _classes(inquiry: Inquiry) -> list[Definition]:
    """The project's classes with the name of the offending value's type."""
    name = inquiry.symptom.type
    found = inquiry.search.definitions(name, _near(inquiry)) if name else []
    return [definition for definition in found if definition.kind is DefinitionKind.CLASS][:3]


def _missing_attribute(inquiry: Inquiry) -> None:
    name, board, symbols = inquiry.symptom.name, inquiry.board, inquiry.symbols
    classes = _classes(inquiry)
    if not classes and inquiry.traces[0].subjects:
        site, subjects = inquiry.traces[0].subjects
        classes = symbols.types(subjects[0].value, site.definition) if subjects[0].value.is_self else []
    writes = attribute_writes(inquiry, name, classes, _near(inquiry))
    setters = {write.definition: write for write in writes if write.is_whole}
    for definition, write in setters.items():
        where = Location(definition.file, write.place.line)
        text = f"{name_of(definition)} sets {code(name)} at {where}; that had not run on this object when it was read."
        signal = "missing.sets_attribute" if write.is_related else "missing.sets_attribute_elsewhere"
        board.add(
            definition, Clue(signal, len(setters) ** -0.5, text, f"sets {code(name)}", where.line, write.place.span)
        )
    for cls in classes:
        share = len(classes) ** -0.5
        lacks = f"{name_of(cls)} has no {code(name)}"
        board.add(cls, Clue("missing.class", share, f"{lacks}; its body starts at {cls.file}:{cls.line}.", lacks))
        for distance, constructor in enumerate(
            c for owner in symbols.lineage(cls)[:4] for c in symbols.constructors(owner)
        ):
            text = f"{lacks}, and {name_of(constructor)} is where its attributes are set."
            board.add(
                constructor, Clue("missing.constructor", share / (1 + distance), text, f"does not set {code(name)}")
            )
        _similar_members(inquiry, cls)
    providers = [d for d in inquiry.search.definitions(name, _near(inquiry)) if d.owner]
    for provider in providers:
        text = f"{name_of(provider)} provides {code(name)}, which {code(inquiry.symptom.type or 'the object')} lacks."
        board.add(provider, Clue("missing.sibling_has_it", len(providers) ** -0.5, text, f"defines {code(name)}"))


def _similar_members(inquiry: Inquiry, cls: Definition) -> None:
    name = inquiry.symptom.name
    for owner in inquiry.symbols.lineage(cls)[:4]:
        for member in inquiry.symbols.members(owner):
            spelled = [(member.name, member.line)]
            if member in inquiry.symbols.constructors(owner):
                statements = inquiry.workspace.body(member).statements
                places = (write.place for statement in statements for write in writes_in(statement, member))
                spelled += [(place.name, place.line) for place in places if place.is_attribute]
            for other, line in spelled:
                if is_near_miss(other, name):
                    text = f"{name_of(owner)} has {code(other)} at {member.file}:{line}, not {code(name)}."
                    inquiry.board.add(member, Clue("missing.near_miss", 1, text, f"spells it {code(other)}", line))


def _missing_key(inquiry: Inquiry) -> None:
    key, near = inquiry.symptom.name, _near(inquiry)
    writes = key_writes(inquiry, key, near)
    for write in writes:
        where = Location(write.definition.file, write.place.line)
        text = f"{name_of(write.definition)} stores {code(key)} at {where}, but the failing dict did not get it."
        share = len({other.definition for other in writes}) ** -0.5
        inquiry.board.add(write.definition, Clue("missing.stores_key", share, text, f"stores {code(key)}", where.line))
    for spelling in sorted({key.lower(), key.upper(), key.capitalize(), key.replace("-", "_"), key + "s"} - {key}):
        for write in key_writes(inquiry, spelling, near)[:3] if not writes else ():
            where = Location(write.definition.file, write.place.line)
            text = f"{name_of(write.definition)} stores {code(spelling)} at {where}, not {code(key)}."
            clue = Clue("missing.near_miss", 1, text, f"spells it {code(spelling)}", where.line, write.place.span)
            inquiry.board.add(write.definition, clue)
    _builders_of_sibling_keys(inquiry)


def _builders_of_sibling_keys(inquiry: Inquiry) -> None:
    """Whoever stores the other keys that are read from the same dict probably builds it."""
    if not inquiry.traces[0].subjects:
        return
    site, subjects = inquiry.traces[0].subjects
    container, wanted = subjects[0].value.text, inquiry.symptom.name
    reads = (e for e in site.body.expressions if e.is_index and e.parts[0].text == container)
    siblings = list(dict.fromkeys(e.parts[1].name for e in reads if e.parts[1].is_string))
    siblings = [key for key in siblings if key != wanted][:4]
    builders = dict.fromkeys(w.definition for key in siblings for w in key_writes(inquiry, key, site.location.file))
    for builder in builders:
        stored = {write.place.name: write.place for write in stored_keys(inquiry.workspace.body(builder))}
        shared = [key for key in siblings if key in stored]
        if wanted not in stored and builder != site.definition:
            line = stored[shared[0]].line
            text = f"{name_of(builder)} stores {code(shared[0])}, read from the same dict, but not {code(wanted)}."
            strength = len(shared) / len(siblings) * len(builders) ** -0.3
            inquiry.board.add(builder, Clue("missing.sibling_keys", strength, text, "builds the dict", line))


def _wrong_signature(inquiry: Inquiry) -> None:
    *owners, name = inquiry.symptom.function.split(".")
    site = inquiry.sites[0] if inquiry.sites else None
    called = inquiry.symbols.callees(site.call, site.definition) if site and site.call else []
    expanded = [
        target
        for callee, _ in called
        for target in (inquiry.symbols.constructors(callee) if callee.kind is DefinitionKind.CLASS else [callee])
    ]
    namesakes = [d for d in inquiry.search.definitions(name, _near(inquiry)) if d.is_callable]
    if owners:
        classes = inquiry.search.definitions(owners[-1], _near(inquiry))
        namesakes = [m for cls in classes for m in inquiry.symbols.member(cls, name)] or namesakes
    elif name == "__init__":
        namesakes = []
    found = list(dict.fromkeys([*(d for d in expanded if d.name == name), *namesakes]))
    keyword = inquiry.symptom.name
    if keyword and "unexpected" in inquiry.traces[0].error.message:
        found = [
            d
            for d in found[:20]
            if not any(p.name == keyword or p.stars == "**" for p in inquiry.workspace.body(d).parameters)
        ]
    for definition in found:
        written = ", ".join(p.stars + p.name for p in inquiry.workspace.body(definition).parameters)
        signature = code(f"{definition.qualified_name}({written})")
        text = f"The call does not fit {signature} at {definition.file}:{definition.line}."
        clue = Clue(
            "missing.signature", len(found) ** -0.5, text, "its signature does not fit the call", definition.line
        )
        inquiry.board.add(definition, clue)


def _missing_export(inquiry: Inquiry) -> None:
    symptom, workspace = inquiry.symptom, inquiry.workspace
    file = python_module_file(workspace.files, _near(inquiry), symptom.module) if symptom.module else None
    if file and symptom.name:
        outline = workspace.outline(file)
        similar = next((d for d in outline.children("") if is_near_miss(d.name, symptom.name)), None)
        text = f"{file} does not define {code(symptom.name)}" + (
            f", but it has {name_of(similar)}." if similar else "."
        )
        line = max((entry.line for entry in outline.imports), default=1)
        clue = Clue("missing.export", 1, text, f"lacks {code(symptom.name)}", similar.line if similar else line)
        inquiry.board.add(similar or outline.module, clue)


def _missing_import(inquiry: Inquiry) -> None:
    for site in inquiry.sites[:1]:
        outline, name = inquiry.workspace.outline(site.location.file), inquiry.symptom.name
        top = [e.line for e in outline.imports if outline.at(e.line) == outline.module]
        if top and site.definition != outline.module:
            text = f"{site.location.file} neither defines nor imports {code(name)}."
            if not outline.qualified(name) and all(entry.alias != name for entry in outline.imports):
                line = top[len(top) // 2]
                inquiry.board.add(
                    outline.module, Clue("missing.import", 1, text, f"does not import {code(name)}", line)
                )


def _skipped_assignment(inquiry: Inquiry) -> None:
    name = inquiry.symptom.name
    for site in inquiry.sites[:1]:
        for statement in site.body.statements:
            binds = any(w.place.is_name and w.place.name == name for w in writes_in(statement, site.definition))
            if binds and statement.blocks and statement.line < site.location.line:
                block = statement.blocks[-1]
                text = (
                    f"{code(name)} is set at {site.location.file}:{statement.line}, "
                    f"but only inside the block that starts on line {block.line}."
                )
                clue = Clue("missing.skipped_assignment", 1, text, f"{code(name)} is not set on every path", block.line)
                inquiry.board.add(site.definition, clue)


def _makers_of_type(inquiry: Inquiry) -> None:
    """An object of the wrong class was made somewhere."""
    for cls in _classes(inquiry)[:1]:
        pattern = rf"{re.escape(cls.name)}\("
        files = inquiry.search.containing(pattern, cls.name, cls.file)
        makers = {d: line for d, line in inquiry.search.occurrences(pattern, files) if d.is_callable}
        for maker, line in makers.items():
            text = f"{name_of(maker)} makes a {name_of(cls)} at {maker.file}:{line}, the type that the error names."
            inquiry.board.add(
                maker, Clue("missing.makes_type", len(makers) ** -0.5, text, f"makes a {name_of(cls)}", line)
            )
