"""A key that is stored in one spelling and read in another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.printed import printed_keys
from tracewhy.diagnose.value_graph import FlowState
from tracewhy.knowledge.symptoms import Fault
from tracewhy.mistakes.edits import misspelling
from tracewhy.mistakes.references import References
from tracewhy.model import Definition, Diagnosis, Location, Step
from tracewhy.semantics.bindings import stored_keys
from tracewhy.syntax.body import Expression, ExprKind
from tracewhy.text.sentences import say
from tracewhy.text.spelling import the_near_miss


def find(case: Case) -> Iterator[Diagnosis]:
    wanted = case.symptom.name
    reads = [(f, o) for f, o in case.operands if o.operation.is_index and o.operation.parts[1].selector == wanted]
    if case.symptom.fault is not Fault.MISSING_KEY or not reads:
        return
    frame, operand = reads[0]
    printed = the_near_miss(printed_keys(frame.shown(operand.value)), wanted)
    keys = [
        e.parts[1] for e in (operand.operation, *frame.body.expressions) if e.is_index and e.parts[1].selector == wanted
    ]
    others = _uses(case, wanted, frame.definition)
    related = tuple(Step(at, say("also uses the key {}", wanted)) for at in others)
    for state, stored in _builders(case, printed):
        at, builder = Location(state.definition.file, stored[0].line), state.definition
        claim = say("{} stores {} at {}, but {} reads {}.", builder, stored[0].name, at, frame.location, wanted)
        facts = state.hop.steps()
        is_newer = case.view(References).is_newer
        is_odd = _builder_is_odd(case, builder, stored[0], bool(others), is_newer=is_newer(at, frame.location))
        if is_odd and not is_newer(frame.location, at):
            found = misspelling(case, at.file, (e.name_span for e in stored), wanted, claim, facts)
            yield replace(found, summary=say("stores {} where {} is read", stored[0].name, wanted), related=related)
        else:
            yield replace(
                misspelling(case, frame.file, (e.name_span for e in keys), stored[0].name, claim, facts),
                related=related,
            )
        return
    if printed:
        claim = say("{} reads {}, but the printed dict has {}.", frame.location, wanted, printed)
        yield replace(misspelling(case, frame.file, (e.name_span for e in keys), printed, claim), related=related)


def _builders(case: Case, printed: str) -> Iterator[tuple[FlowState, list[Expression]]]:
    """The dicts on the value's path that are built with a near miss of the key, and each place where they store it."""
    for state in case.values.states:
        if state.value.kind is ExprKind.DICT or state.value.name == "dict":
            keys = [write.place for write in stored_keys(case.workspace.body(state.definition))]
            names = {key.name for key in keys}
            if (
                case.symptom.name not in names
                and (near := the_near_miss(names, case.symptom.name))
                and printed in ("", near)
            ):
                yield state, [key for key in keys if key.name == near]


def _uses(case: Case, key: str, apart_from: Definition) -> list[Location]:
    found = case.search.expressions(key, apart_from.file, after="['\"]")
    return list(dict.fromkeys(Location(d.file, e.line) for d, e in found if d != apart_from and e.is_string))


def _builder_is_odd(
    case: Case, builder: Definition, key: Expression, is_read_elsewhere: bool, *, is_newer: bool
) -> bool:
    """When in doubt the reader is changed, since that cannot break any other code."""
    body, stored, wanted = case.workspace.body(builder), key.name, case.symptom.name
    if any(e.is_string and e.name == stored and e is not key for e in body.expressions) or _uses(case, stored, builder):
        return False
    if is_newer:
        return True
    styles = [_style(write.place.name) for write in stored_keys(body) if write.place.name != stored]
    if not is_read_elsewhere and _style(stored) != _style(wanted):
        return styles.count(_style(wanted)) > styles.count(_style(stored))
    mentions = case.workspace.index.mentioning
    return is_read_elsewhere or sum(mentions(wanted).values()) > sum(mentions(stored).values())


def _style(key: str) -> tuple[bool, bool, bool]:
    return key[:1].isupper(), key[1:] != key[1:].lower(), "-" in key or " " in key
