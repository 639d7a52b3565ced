"""Signals from how a function is tied to the frames: by their calls, their class, their state or their name."""

from __future__ import annotations

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.knowledge.inputs import InputKind
from tracewhy.model import Location
from tracewhy.semantics.references import attribute_writes
from tracewhy.signals.catalog import Calls
from tracewhy.signals.reached import reached
from tracewhy.signals.signal import Observation, Observations

_RARE_NAME = 6  # files that mention it


def called_from_stack(case: Case) -> Observations:
    frames = list(enumerate(frame for stack in case.stacks[:2] for frame in stack.frames[:10]))[::-1]
    is_test = case.kind is InputKind.TEST
    seeds = {frame.definition: 1.0 if is_test else 1 / (1 + 0.7 * depth) for depth, frame in frames}
    found = case.calls.reach(seeds, 200 if is_test else 60, {frame.definition: frame.line for _, frame in frames})
    off_stack = {definition: edge for definition, edge in found.items() if definition not in case.on_stack}
    return reached(off_stack, Calls.FROM_STACK, Calls.NEAR_STACK, lambda _: "which is on the stack")


def related_methods(case: Case) -> Observations:
    """Fixes often land beside the crash: in its class's constructor, or in another version of the same method."""
    for depth, frame in enumerate(_product(case)[:4]):
        method, symbols, strength = frame.definition, case.symbols, 1 / (1 + depth)
        if not (cls := symbols.class_of(method)):
            continue
        yield from (
            Observation(Calls.OWN_CONSTRUCTOR, c, strength, (c, method))
            for c in symbols.constructors(cls)
            if c != method
        )
        versions = [*symbols.member(cls, method.name, inherited_only=True), *symbols.overrides(method)]
        for version in (version for version in versions if version not in case.on_stack):
            yield Observation(Calls.OVERRIDE, version, strength * len(versions) ** -0.5, (version, method))
        read = {
            e.name for e in frame.body.expressions if e.is_attribute and e.parts[0].is_self and e.line <= frame.line
        }
        keepers = {
            write.definition: write.place
            for name in case.search.first(30, "attributes read by one method", sorted(read))
            for write in attribute_writes(symbols, name, [cls], cls.file, only_near=True)
            if write.definition not in case.on_stack and write.place.is_attribute
        }
        for keeper, place in keepers.items():
            facts = (keeper, place.name, Location(keeper.file, place.line), method)
            yield Observation(Calls.SHARES_STATE, keeper, strength * len(keepers) ** -0.3, facts, place.line)


def other_users(case: Case) -> Observations:
    """Who else mentions a frame's function. For a callback, that is the caller that the stack hides."""
    product = _product(case)
    for frame, signal in (
        *((f, Calls.OTHER_CALLER) for f in product[:2]),
        *((f, Calls.REGISTERS_ENTRY) for f in product[-1:]),
    ):
        name = frame.definition.name
        if len(files := case.workspace.index.mentioning(name)) <= _RARE_NAME and not name.startswith("__"):
            found = case.search.occurrences(name, case.search.nearest(files, frame.file), r"\b")
            users = {d: line for d, line in found if d.is_callable and d not in case.on_stack and d.name != name}
            yield from (
                Observation(signal, d, len(users) ** -0.5, (d, name, Location(d.file, n)), n) for d, n in users.items()
            )


def _product(case: Case) -> list[ProjectFrame]:
    return [frame for frame in case.frames if not frame.is_test and frame.definition.is_callable]


FINDERS = (called_from_stack, related_methods, other_users)
