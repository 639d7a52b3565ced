"""Signals from the path that the failing value took, and from the values that were printed."""

from __future__ import annotations

import re

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.operands import Operand
from tracewhy.diagnose.printed import literal, printed_keys
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.diagnose.value_graph import Birth, Hop
from tracewhy.knowledge.symptoms import NULLS, Fault, Use
from tracewhy.model import Definition
from tracewhy.signals.catalog import Flow, Origin, Printed
from tracewhy.signals.signal import Observation, Observations, Signal
from tracewhy.text.sentences import Phrase, listed

_WORTH_TELLING = 0.3  # on the stack, a weaker link adds nothing to being there


def value_paths(case: Case) -> Observations:
    for graph in case.graphs:
        for hop in graph.hops:
            first, on_stack = hop.path[0], hop.definition in case.on_stack
            facts = (first.wording, first.location, hop.wording, hop.location, first.value) if hop.is_sure else None
            # What failed for want of a value gave none, so nothing can be said to reach it.
            is_unfinished = any(o.operation is first.value is not o.value for _, o in case.operands)
            is_told = hop.access != () and not is_unfinished and (hop.strength >= _WORTH_TELLING or not on_stack)
            yield _at(
                (Flow.LINK_ON_STACK if on_stack else Flow.LINK)[hop.link], hop, hop.strength, facts if is_told else None
            )
            if hop.access == ():
                signal = Flow.CARRIES_AT_CRASH if _is_crash(case, hop.definition) else Flow.CARRIES_IN_CALLER
                yield _at(signal if on_stack else Flow.CARRIES, hop, hop.strength, facts)
        for state in graph.states:
            frame = state.scope.frame
            if state.is_offending and frame and state.value.is_name and frame.body.parameter(state.value.name):
                signal = Flow.RECEIVED_AT_CRASH if _is_crash(case, frame.definition) else Flow.RECEIVED_IN_CALLER
                yield Observation(signal, frame.definition, state.strength)


def value_origins(case: Case) -> Observations:
    symptom = case.symptom
    what = Phrase(case.null) if symptom.fault is Fault.NULL else symptom.type or Phrase("value")
    for graph in case.graphs:
        best = {o.hop.definition: o.hop.strength for o in sorted(graph.origins, key=lambda o: o.hop.strength)}
        for origin in graph.origins:
            hop, first = origin.hop, origin.hop.path[0]
            is_here = first.location == hop.location
            start = Phrase("" if is_here else "{} at {}: ", first.wording, first.location)
            # Any literal on the failing line would qualify.
            facts = (
                (start, hop.wording, hop.location, what) if hop.is_sure and (hop.strength >= 1 or not is_here) else None
            )
            signal = Origin.ON_STACK if hop.definition in case.on_stack else Origin.OFF_STACK
            yield _at(Origin.LACKS_KEY if origin.birth is Birth.LACKS_KEY else signal, hop, hop.strength, facts)
            if signal is Origin.OFF_STACK:
                # The value came from somewhere, so a faint path counts for much when no other explains it.
                yield _at(Origin.SHARE, hop, hop.strength / (sum(best.values()) + 0.1), facts)


def printed_values(case: Case) -> Observations:
    for frame, operand in case.operands:
        if fact := _fact(case, frame, operand):
            yield Observation(
                Printed.VALUE, frame.definition, 1, (fact, frame.location), frame.line, operand.value.span
            )
            return
    if case.frames and not case.frames[0].body.statements:
        yield from _null_pointer(case, case.frames[0])


def _at(signal: Signal, hop: Hop, strength: float, facts: tuple[object, ...] | None) -> Observation:
    return Observation(signal, hop.definition, strength, facts, hop.span.line, hop.span, hop)


def _is_crash(case: Case, definition: Definition) -> bool:
    return any(frame.definition == definition for frame in case.frames[:1])


def _fact(case: Case, frame: ProjectFrame, operand: Operand) -> Phrase | None:
    symptom, value, printed = case.symptom, operand.value, frame.shown(operand.value)
    held, keys = literal(printed), printed_keys(printed)
    if symptom.fault is Fault.NULL:
        return Phrase("{} is {!s}", value, case.null) if printed in NULLS else None
    if symptom.fault is Fault.MISSING_KEY and keys and symptom.name not in keys:
        return Phrase("{} has the key{!s} {}", value, "s" * (len(keys) > 1), listed(keys))
    if symptom.fault in (Fault.MISSING_KEY, Fault.OUT_OF_RANGE) and isinstance(held, list | tuple | str | dict):
        key = operand.operation.parts[1] if operand.operation.is_index else value
        index = " and {2} is {3}" * bool(key is not value and frame.shown(key))
        if not held or symptom.fault is Fault.OUT_OF_RANGE:
            return Phrase(
                "{0} has length {1}" + index if held else "{0} is empty", value, len(held), key, frame.shown(key)
            )
    if symptom.use is Use.DIVIDE and held == 0:
        return Phrase("{} is 0", value)
    return Phrase("{} is {}", value, printed) if type(held).__name__ == symptom.type else None


def _null_pointer(case: Case, frame: ProjectFrame) -> Observations:
    """For code without a syntax model, such as C: a null that the failing line follows, and who first passed it."""
    line = case.workspace.line(frame.file, frame.line)
    followed = (n for n in _null_names(frame) if re.search(rf"\b{re.escape(n)} *(?:->|\[)|\* *{re.escape(n)}\b", line))
    if (name := next(followed, None)) is None:
        return
    yield Observation(
        Printed.VALUE, frame.definition, 1, (Phrase("{} is a null pointer", name), frame.location), frame.line
    )
    for inner, caller in zip(case.frames, case.frames[1:], strict=False):
        header = " ".join(case.workspace.line(inner.file, inner.definition.line + n) for n in range(2))
        parameters = re.findall(r"\w+", header.partition("(")[2].partition(")")[0])
        nulls = [each for each in _null_names(inner) if each in parameters and (inner is not frame or each == name)]
        if not nulls or caller.callee is not inner.frame:
            return
        facts = (inner.definition, caller.location, nulls[0])
        yield Observation(Printed.PASSES_NULL, caller.definition, 1, facts, caller.line)


def _null_names(frame: ProjectFrame) -> list[str]:
    return [name for name, value in frame.frame.printed.values if value.rpartition(" ")[2] in NULLS]


FINDERS = (value_paths, value_origins, printed_values)
