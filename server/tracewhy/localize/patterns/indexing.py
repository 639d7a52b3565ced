"""An index that is a float, one too large, or taken from an empty sequence."""

from __future__ import annotations

import re

from tracewhy.localize.clues import code, name_of
from tracewhy.localize.inquiry import Inquiry, Site
from tracewhy.localize.patterns.match import Match, Matches, operator_span, place, replacement, source_of, wrapped
from tracewhy.localize.patterns.tracing import (
    Held,
    bindings,
    failing_subjects,
    holders,
    ingredients,
    passed_by_caller,
    sole_value,
)
from tracewhy.localize.symptom import Fault, Use
from tracewhy.model import Fix, Step
from tracewhy.syntax.body import Body, Expression, ExprKind, StmtKind

_WANTS_AN_INTEGER = re.compile(r"(?:indices must be integers|interpreted as an integer|by non-int|integer arg\w+ exp)")
_LENGTHS = range(1, 7)  # enough to tell apart the indexes that halve, add and subtract
_KEEP_LENGTH = ("sorted", "list", "tuple", "slice", "sort", "toSorted")


def float_index(inquiry: Inquiry) -> Matches:
    message, site = inquiry.traces[0].error.message, inquiry.sites[0]
    is_slice = message.startswith("slice indices")
    if not _WANTS_AN_INTEGER.search(message) or not (is_slice or "float" in message):
        return
    slices = (e for statement in site.statements for e in statement.walk() if e.kind is ExprKind.SLICE)
    held = [Held(site.definition, e) for e in slices] if is_slice else holders(inquiry)
    divisions: dict[Expression, Held] = {}
    for one in held:
        for part in ingredients(inquiry.workspace.body(one.definition), one.value):
            if part.is_binary and part.name == "/":
                divisions.setdefault(part, one)
    for definition in dict.fromkeys(one.definition for one in divisions.values()):
        own = [division for division, one in divisions.items() if one.definition == definition]
        source, first = source_of(inquiry.workspace, definition.file), own[0]
        spans = [span for d in own if (span := operator_span(source, d.parts[0], d.parts[1], "/"))]
        edits = tuple(replacement(inquiry.workspace, definition.file, span, "//") for span in spans)
        text = (
            f"{code(first.text)} at {place(definition, first)} is a float even when it divides evenly, "
            f"and {site.location} needs an integer."
        )
        fix = Fix(f"Divide with `//` in {code(first.text)}.", edits)
        summary, path = "`/` gives a float where an integer is needed", divisions[first].path
        yield definition, Match("pattern.float_index", 1, text, summary, first.line, first.span, path, fix)


def index_out_of_range(inquiry: Inquiry) -> Matches:
    """Work out the largest index for a few lengths: it fits them all, or is always one too large."""
    for site, access in _accesses(inquiry):
        container, index = access.parts[:2]
        largest = [_largest(site, index, container, length) for length in _LENGTHS]
        known = [(length, value) for length, value in zip(_LENGTHS, largest, strict=True) if value is not None]
        if len(known) < len(_LENGTHS):
            continue
        if all(value == length for length, value in known):
            yield site.definition, _off_by_one(inquiry, site, access)
            return
        if all(-length <= value < length for length, value in known) and not _is_loop_bound(site, index):
            yield from _empty(inquiry, site, access)
            return


def _accesses(inquiry: Inquiry) -> list[tuple[Site, Expression]]:
    """The subscripts that can have been out of range. JavaScript gives `undefined` there, and fails a step later."""
    symptom, subjects = inquiry.symptom, failing_subjects(inquiry)
    if symptom.fault is Fault.OUT_OF_RANGE and symptom.use is Use.SUBSCRIPT:
        found = [(site, s.operation) for site, s in subjects if site.callee is None and s.is_certain]
        sure = len({_length_source(site.body, a.parts[0]).text for site, a in found}) == 1
        return [(site, access) for site, access in found if access.is_index and sure]
    if symptom.type == "undefined":
        values = ((site, sole_value(site.body, s.value) or s.value) for site, s in subjects if s.is_certain)
        return [(site, value) for site, value in values if value.is_index]
    return []


def _length_source(body: Body, container: Expression) -> Expression:
    """What the container is a copy of."""
    for _ in range(4):
        value = sole_value(body, container) or container
        if value.is_call and value.name in _KEEP_LENGTH and not (value.name == "slice" and value.arguments):
            copied = value.receiver or next(iter(value.arguments), container)
            container = container if copied.kind is ExprKind.COMPREHENSION or copied.name == "filter" else copied
        elif value.kind is ExprKind.SEQUENCE and len(value.parts) == 1 and value.parts[0].is_spread:
            container = value.parts[0].parts[0]
        elif value.kind in (ExprKind.NAME, ExprKind.ATTRIBUTE):
            container = value
    return container


def _bound(site: Site, name: Expression) -> tuple[Expression, int, Expression] | None:
    """For a loop's counter: its limit, what to add to that for its last value, and the loop's subject."""
    for block in (block for statement in site.statements for block in reversed(statement.blocks)):
        subject = block.subject
        if block.kind != "loop" or subject is None:
            continue
        if subject.is_binary and subject.name in ("<", "<=") and subject.parts[0].text == name.text:
            moved = any(block.line < s.line < site.location.line for s in bindings(site.body, name.name))
            return None if moved else (subject.parts[1], -(subject.name == "<"), subject)
        counts = any(s.kind is StmtKind.LOOP and s.value is subject for s in bindings(site.body, name.name))
        if counts and subject.name in ("range", "xrange") and len(subject.arguments) in (1, 2):
            return subject.arguments[-1], -1, subject
    return None


def _is_loop_bound(site: Site, index: Expression) -> bool:
    return any(e.is_name and _bound(site, e) for e in ingredients(site.body, index))


def _largest(site: Site, index: Expression, container: Expression, length: int, depth: int = 0) -> int | None:
    def largest(part: Expression) -> int | None:
        return _largest(site, part, container, length, depth + 1) if depth < 8 else None

    form, name, parts = index.kind, index.name, index.parts
    is_length = (form is ExprKind.CALL and name == "len" and len(parts) == 2) or (form, name) == (
        ExprKind.ATTRIBUTE,
        "length",
    )
    if is_length:
        same = _length_source(site.body, parts[-1]).text == _length_source(site.body, container).text
        return length if same else None
    if form is ExprKind.NUMBER:
        return int(name) if name.isdecimal() and len(name) < 10 else None
    if form is ExprKind.UNARY and name == "-" and parts[0].kind is ExprKind.NUMBER:
        return None if (value := largest(parts[0])) is None else -value
    if form is ExprKind.NAME and (bound := _bound(site, index)):
        return None if (value := largest(bound[0])) is None else value + bound[1]
    if form is ExprKind.NAME:
        return largest(assigned) if (assigned := sole_value(site.body, index)) else None
    if form is ExprKind.CALL and name in ("int", "floor") and len(parts) == 2:
        return largest(parts[1])
    if form is ExprKind.BINARY and name in ("+", "-", "//", "/"):
        left, right = largest(parts[0]), largest(parts[1])
        if left is None or right is None or (name != "+" and parts[1].kind is not ExprKind.NUMBER):
            return None
        return left + right if name == "+" else left - right if name == "-" else left // right if right else None
    return None


def _off_by_one(inquiry: Inquiry, site: Site, access: Expression) -> Match:
    workspace, file = inquiry.workspace, site.location.file
    container, index = access.parts[:2]
    counters = (e for e in ingredients(site.body, index) if e.is_name)
    bound = next(filter(None, (_bound(site, counter) for counter in counters)), None)
    culprit, fix = sole_value(site.body, index) or index, None
    if bound and bound[2].name == "<=":
        culprit = bound[2]
        if span := operator_span(source_of(workspace, file), culprit.parts[0], culprit.parts[1], "<="):
            fix = Fix(f"Use `<` in {code(culprit.text)}.", (replacement(workspace, file, span, "<"),))
    elif bound and bound[2].is_call and bound[2].arguments[0].text == "1" and index.is_name:
        # Counting from 1 to the length visits as many items as there are, so it is the index that is shifted.
        fix = Fix(f"Index with {code(index.text + ' - 1')}.", (wrapped(workspace, file, index, "", " - 1"),))
        culprit = index
    else:
        culprit = bound[0] if bound else culprit
        adds_one = culprit.is_binary and culprit.name == "+" and culprit.parts[1].text == "1"
        new = culprit.parts[0].text if adds_one else f"{culprit.text} - 1"
        title = f"Use {code(new)} in place of {code(culprit.text)}."
        fix = Fix(title, (replacement(workspace, file, culprit.span, new),))
    when = f"On the last round of the loop at line {bound[2].line}, the" if bound else "The"
    text = f"{when} index in {code(access.text)} equals the length of {code(container.text)}, one past its last item."
    check = f"When {site.location} fails, {code(index.text)} should equal the length of {code(container.text)}."
    summary = "the index goes one past the end"
    return Match("pattern.off_by_one", 1, text, summary, culprit.line, culprit.span, fix=fix, check=check)


def _empty(inquiry: Inquiry, site: Site, access: Expression) -> Matches:
    sequence = _length_source(site.body, access.parts[0])
    is_parameter = site.body.parameter(sequence.text) and not bindings(site.body, sequence.text)
    passed = passed_by_caller(inquiry, site, sequence.text) if is_parameter else None
    if inquiry.symptom.type == "undefined" and not sequence.is_name:
        return
    empty = code(sequence.text)
    fails = "is `undefined`" if inquiry.symptom.type == "undefined" else "is out of range"
    text = f"{code(access.text)} {fails} only when {empty} is empty"
    if passed is None:
        line, span = access.line, access.span
        yield site.definition, Match("pattern.empty_sequence", 1, text + ".", f"{empty} is empty", line, span)
        return
    caller, argument = passed
    given, callee, at = code(argument.text), name_of(site.definition), place(caller.definition, argument)
    passes = f"{name_of(caller.definition)} passes {given}" + (f" as {empty}" if given != empty else "")
    path = [Step(site.location, f"{empty} is empty"), Step(at, passes)]
    made = sole_value(caller.body, argument)
    if made:
        path.append(Step(place(caller.definition, made), f"{given} is set to {code(made.text)}"))
    check = f"See whether {given} is rightly empty at {at}: if so, {callee} must cope; if not, the fault is earlier."
    fix = Fix(f"Decide what {callee} means for an empty {empty}, or handle that case in {name_of(caller.definition)}.")
    yield site.definition, Match(
        "pattern.empty_sequence", 1, f"{text}, and {passes} at {at}.", f"it is given an empty {empty}",
        access.line, access.span, tuple(path), fix, check, (sequence.text,),
    )  # fmt: skip
    yield caller.definition, Match(
        "pattern.empty_argument", 1, f"{given} is empty at {at}, and {callee} cannot index an empty {empty}.",
        f"passes an empty {given} to {callee}", argument.line, argument.span, tuple(path),
        Fix(f"Handle an empty {given} before calling {callee}."), "", (argument.text,),
    )  # fmt: skip
