"""An index that is one too large, or is taken from an empty sequence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.knowledge.calls import KEEPS_LENGTH
from tracewhy.knowledge.symptoms import Fault, Use
from tracewhy.mistakes.edits import operator_span, replacement, wrapped
from tracewhy.model import Diagnosis, Fix, Location, Step
from tracewhy.semantics.bindings import bindings, ingredients, sole_value
from tracewhy.syntax.body import BlockKind, Body, Expression, ExprKind, StmtKind
from tracewhy.text.sentences import say

_LENGTHS = range(1, 7)  # enough to tell apart the indexes that halve, add and subtract


def find(case: Case) -> Iterator[Diagnosis]:
    """Work out the largest index for a few lengths: it fits them all, or is always one too large."""
    for frame, access in _accesses(case):
        container, index = access.parts[:2]
        largest = [_largest(frame, index, container, length) for length in _LENGTHS]
        known = [(length, value) for length, value in zip(_LENGTHS, largest, strict=True) if value is not None]
        if len(known) < len(_LENGTHS):
            continue
        if all(value == length for length, value in known):
            yield _off_by_one(case, frame, access)
            return
        if all(-length <= value < length for length, value in known) and not _is_loop_bound(frame, index):
            yield from _empty(case, frame, access)
            return


def _accesses(case: Case) -> list[tuple[ProjectFrame, Expression]]:
    """The subscripts that can have been out of range. JavaScript gives `undefined` there, and fails a step later."""
    symptom, operands = case.symptom, case.operands
    if symptom.fault is Fault.OUT_OF_RANGE and symptom.use is Use.SUBSCRIPT:
        found = [(frame, s.operation) for frame, s in operands if frame.callee is None and s.is_certain]
        sure = len({_length_source(frame.body, a.parts[0]).text for frame, a in found}) == 1
        return [(frame, access) for frame, access in found if access.is_index and sure]
    if symptom.type == "undefined":
        values = ((frame, sole_value(frame.body, s.value) or s.value) for frame, s in operands if s.is_certain)
        return [(frame, value) for frame, value in values if value.is_index]
    return []


def _length_source(body: Body, container: Expression) -> Expression:
    """What the container is a copy of."""
    for _ in range(4):
        value = sole_value(body, container) or container
        if value.is_call and value.name in KEEPS_LENGTH and not (value.name == "slice" and value.arguments):
            copied = value.receiver or next(iter(value.arguments), container)
            container = container if copied.kind is ExprKind.COMPREHENSION or copied.name == "filter" else copied
        elif value.kind is ExprKind.SEQUENCE and len(value.parts) == 1 and value.parts[0].is_spread:
            container = value.parts[0].parts[0]
        elif value.kind in (ExprKind.NAME, ExprKind.ATTRIBUTE):
            container = value
    return container


def _bound(frame: ProjectFrame, name: Expression) -> tuple[Expression, int, Expression] | None:
    """For a loop's counter: its limit, what to add to that for its last value, and the loop's subject."""
    for block in (block for statement in frame.statements for block in reversed(statement.blocks)):
        subject = block.subject
        if block.kind is not BlockKind.LOOP or subject is None:
            continue
        if subject.is_binary and subject.name in ("<", "<=") and subject.parts[0].text == name.text:
            moved = any(block.line < s.line < frame.line for s in bindings(frame.body, name.name))
            return None if moved else (subject.parts[1], -(subject.name == "<"), subject)
        counts = any(s.kind is StmtKind.LOOP and s.value is subject for s in bindings(frame.body, name.name))
        if counts and subject.name in ("range", "xrange") and len(subject.arguments) in (1, 2):
            return subject.arguments[-1], -1, subject
    return None


def _is_loop_bound(frame: ProjectFrame, index: Expression) -> bool:
    return any(e.is_name and _bound(frame, e) for e in ingredients(frame.body, index))


def _largest(frame: ProjectFrame, index: Expression, container: Expression, length: int, depth: int = 0) -> int | None:
    def largest(part: Expression) -> int | None:
        return _largest(frame, part, container, length, depth + 1) if depth < 8 else None

    form, name, parts = index.kind, index.name, index.parts
    is_length = (form is ExprKind.CALL and name == "len" and len(parts) == 2) or (form, name) == (
        ExprKind.ATTRIBUTE,
        "length",
    )
    if is_length:
        same = _length_source(frame.body, parts[-1]).text == _length_source(frame.body, container).text
        return length if same else None
    if form is ExprKind.NUMBER:
        return int(name) if name.isdecimal() and len(name) < 10 else None
    if form is ExprKind.UNARY and name == "-" and parts[0].kind is ExprKind.NUMBER:
        return None if (value := largest(parts[0])) is None else -value
    if form is ExprKind.NAME and (bound := _bound(frame, index)):
        return None if (value := largest(bound[0])) is None else value + bound[1]
    if form is ExprKind.NAME:
        return largest(assigned) if (assigned := sole_value(frame.body, index)) else None
    if form is ExprKind.CALL and name in ("int", "floor") and len(parts) == 2:
        return largest(parts[1])
    if form is ExprKind.BINARY and name in ("+", "-", "//", "/"):
        left, right = largest(parts[0]), largest(parts[1])
        if left is None or right is None or (name != "+" and parts[1].kind is not ExprKind.NUMBER):
            return None
        return left + right if name == "+" else left - right if name == "-" else left // right if right else None
    return None


def _off_by_one(case: Case, frame: ProjectFrame, access: Expression) -> Diagnosis:
    file, (container, index) = frame.file, access.parts[:2]
    bound = next(filter(None, (_bound(frame, e) for e in ingredients(frame.body, index) if e.is_name)), None)
    loop = bound[2] if bound else None
    if loop and loop.name == "<=" and (span := operator_span(case, file, loop.parts[0], loop.parts[1], "<=")):
        edit = replacement(case, file, span, "<")
    elif loop and loop.is_call and loop.arguments[0].text == "1" and index.is_name:
        # Counting from 1 to the length visits as many items as there are, so it is the index that is shifted.
        edit = wrapped(case, file, index, "", " - 1")
    else:
        culprit = bound[0] if bound else sole_value(frame.body, index) or index
        adds_one = culprit.is_binary and culprit.name == "+" and culprit.parts[1].text == "1"
        edit = replacement(case, file, culprit.span, culprit.parts[0].text if adds_one else f"{culprit.text} - 1")
    when = f"On the last round of the loop at line {loop.line}, the" if loop else "The"
    claim = say("{!s} index in {} equals the length of {}, one past its last item.", when, access, container)
    fix = Fix(say("Use {} in place of {}.", edit.new_text, edit.old_text), (edit,))
    return Diagnosis(file, edit.span, "the index goes one past the end", claim, fix)


def _empty(case: Case, frame: ProjectFrame, access: Expression) -> Iterator[Diagnosis]:
    empty, callee, is_script = (
        _length_source(frame.body, access.parts[0]),
        frame.definition,
        case.symptom.type == "undefined",
    )
    claim = say("{} {!s} only when {} is empty", access, "is `undefined`" if is_script else "is out of range", empty)
    found = Diagnosis(frame.file, access.span, say("{} is empty", empty), f"{claim}.", is_settled=False)
    is_parameter = frame.body.parameter(empty.text) and not bindings(frame.body, empty.text)
    if not is_parameter or not (passed := case.stacks[0].passed_to(frame, empty.text)):
        yield from [found] * (empty.is_name or not is_script)
        return
    caller, given = passed
    at, passes = (
        Location(caller.file, given.line),
        say("{} passes {}" + " as {}" * (given.text != empty.text), caller.definition, given, empty),
    )
    check = say(
        "See whether {} is rightly empty at {}: if so, {} must cope; if not, the fault is earlier.", given, at, callee
    )
    fix = Fix(say("Decide what {} means for an empty {}, or handle that case in {}.", callee, empty, caller.definition))
    facts = (Step(frame.location, found.summary), Step(at, passes))
    yield replace(
        found, claim=f"{claim}, and {passes} at {at}.", fix=fix, facts=facts, check=check, watch=(empty.text,)
    )
