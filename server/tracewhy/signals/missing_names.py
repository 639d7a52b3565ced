"""For a missing attribute, key, name or parameter, the code that should have provided it."""

from __future__ import annotations

from tracewhy.diagnose.case import Case
from tracewhy.knowledge.symptoms import Fault
from tracewhy.model import Location
from tracewhy.semantics.bindings import bindings, stored_keys
from tracewhy.semantics.references import attribute_writes, attributes, key_writes
from tracewhy.semantics.search import unit_at
from tracewhy.signals.catalog import Missing
from tracewhy.signals.signal import Observation, Observations
from tracewhy.text.spelling import near_misses


def missing_attribute(case: Case) -> Observations:
    if case.symptom.fault is not Fault.MISSING_ATTRIBUTE:
        return
    name, symbols, classes = case.symptom.name, case.symbols, case.offending_classes
    writes = attribute_writes(symbols, name, classes, case.near)
    setters = {write.definition: write for write in writes if write.is_whole}
    for setter, write in setters.items():
        signal = Missing.SETS_ATTRIBUTE if writes[write] else Missing.SETS_ATTRIBUTE_ELSEWHERE
        facts = (setter, name, Location(setter.file, write.place.line))
        yield Observation(signal, setter, len(setters) ** -0.5, facts, write.place.line, write.place.span)
    for cls in classes:
        share = len(classes) ** -0.5
        yield Observation(Missing.CLASS, cls, share, (cls, name, Location(cls.file, cls.line)))
        for distance, made in enumerate(c for owner in symbols.lineage(cls) for c in symbols.constructors(owner)):
            yield Observation(Missing.CONSTRUCTOR, made, share / (1 + distance), (cls, name, made))
        has = attributes(symbols, cls)
        for near, at in ((near, has[near]) for near in near_misses(has, name)):
            yield Observation(
                Missing.NEAR_MISS, unit_at(case.workspace, at.file, at.line), 1, (cls, near, at, name), at.line
            )
    providers = [definition for definition in case.search.definitions(name, case.near) if definition.owner]
    yield from (Observation(Missing.SIBLING_HAS_IT, d, len(providers) ** -0.5, (d, name)) for d in providers)


def missing_key(case: Case) -> Observations:
    if case.symptom.fault is not Fault.MISSING_KEY or not (key := case.symptom.name):
        return
    found = key_writes(case.symbols, key, case.near)
    spellings = sorted({key.lower(), key.upper(), key.capitalize(), key.replace("-", "_"), key + "s"} - {key})
    for write in found or [w for spelling in spellings for w in key_writes(case.symbols, spelling, case.near)]:
        facts = (write.definition, write.place.name, Location(write.definition.file, write.place.line), key)
        signal, share = (
            (Missing.STORES_KEY, len({w.definition for w in found}) ** -0.5) if found else (Missing.NEAR_MISS, 1)
        )
        yield Observation(signal, write.definition, share, facts, write.place.line, write.place.span)
    # Whoever stores the other keys that are read from the same dict probably builds it.
    for frame, operand in case.operands[:1]:
        reads = (e.parts[1] for e in frame.body.expressions if e.is_index and e.parts[0].text == operand.value.text)
        siblings = case.search.first(
            4, "other keys of a dict", {e.name: e for e in reads if e.is_string and e.name != key}
        )
        builders = dict.fromkeys(
            w.definition for other in siblings for w in key_writes(case.symbols, other, frame.file)
        )
        for builder in builders:
            stored = {write.place.name: write.place for write in stored_keys(case.workspace.body(builder))}
            shared = [other for other in siblings if other in stored]
            if key not in stored and builder != frame.definition:
                strength = len(shared) / len(siblings) * len(builders) ** -0.3
                yield Observation(
                    Missing.SIBLING_KEYS, builder, strength, (builder, shared[0], key), stored[shared[0]].line
                )


def wrong_signature(case: Case) -> Observations:
    for function in case.miscalled:
        written = ", ".join(p.stars + p.name for p in case.workspace.body(function).parameters)
        facts = (f"{function.qualified_name}({written})", Location(function.file, function.line))
        yield Observation(Missing.SIGNATURE, function, len(case.miscalled) ** -0.5, facts, function.line)


def missing_variable(case: Case) -> Observations:
    symptom, name, workspace = case.symptom, case.symptom.name, case.workspace
    file = case.symbols.imports.module_file(case.near, symptom.module) if symptom.fault is Fault.IMPORT else None
    if file and name and not (outline := workspace.outline(file)).qualified(name):
        line = max((entry.line for entry in outline.imports), default=1)
        yield Observation(Missing.EXPORT, outline.module, 1, (file, name), line)
    for frame in case.frames[:1]:
        outline = workspace.outline(frame.file)
        if (
            symptom.fault is Fault.UNDEFINED
            and not outline.qualified(name)
            and not case.symbols.import_of(name, frame.file)
        ):
            top = [entry.line for entry in outline.imports if outline.at(entry.line) == outline.module]
            if top and frame.definition != outline.module:
                yield Observation(Missing.IMPORT, outline.module, 1, (frame.file, name), top[len(top) // 2])
        for setter in bindings(frame.body, name) if symptom.fault is Fault.UNBOUND else ():
            if setter.blocks and setter.line < frame.line:
                facts = (name, Location(frame.file, setter.line), setter.blocks[-1].line)
                yield Observation(Missing.SKIPPED_ASSIGNMENT, frame.definition, 1, facts, setter.blocks[-1].line)


def makers_of_type(case: Case) -> Observations:
    """An object of the wrong class was made somewhere."""
    for cls in case.offending_classes[:1] if case.symptom.type else ():
        calls = case.search.expressions(cls.name, cls.file, after=r"\(")
        makers = {maker: call.line for maker, call in calls if call.is_call and maker.is_callable}
        for maker, line in makers.items():
            yield Observation(
                Missing.MAKES_TYPE, maker, len(makers) ** -0.5, (maker, cls, Location(maker.file, line)), line
            )


FINDERS = (missing_attribute, missing_key, wrong_signature, missing_variable, makers_of_type)
