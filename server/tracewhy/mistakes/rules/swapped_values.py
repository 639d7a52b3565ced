"""Two values that change places: their names show it, in a call's arguments or where a result is unpacked."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.edits import replacement
from tracewhy.model import Diagnosis, Fix, Location
from tracewhy.syntax.body import Body, Expression, ExprKind, StmtKind
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import say
from tracewhy.text.words import terms_of

Pair = tuple[Expression, Expression]


def find(case: Case) -> Iterator[Diagnosis]:
    on_path = [frame.definition for frame in case.frames] + [hop.definition for hop in case.values.hops if hop.is_sure]
    bodies = [case.workspace.body(d) for d in dict.fromkeys(on_path) if not is_test(d.file)]
    for body in dict.fromkeys([*bodies, *case.tested]):
        for (first, second), there, how in _swaps(case, body):
            at = Location(body.definition.file, first.line)
            if case.is_failed_check or _is_involved(case, at):
                claim = say("{} has {} before {}, but {} {!s} them the other way round.", at, first, second, there, how)
                edits = (
                    replacement(case, at.file, one.span, other.text)
                    for one, other in ((first, second), (second, first))
                )
                fix, summary = Fix("Swap them.", tuple(edits)), say("{} and {} are in the wrong order", first, second)
                yield Diagnosis(at.file, first.span, summary, claim, fix)
                return


def _is_involved(case: Case, at: Location) -> bool:
    statements = (s for frame in case.frames for s in frame.statements if frame.file == at.file)
    return at in case.lines_involved or any(s.line <= at.line <= s.last_line for s in statements)


def _swaps(case: Case, body: Body) -> Iterator[tuple[Pair, Location, str]]:
    unpacked = {s.value: s.targets[0] for s in body.statements if s.kind is StmtKind.ASSIGN and s.targets}
    unpacked = {(v.parts[0] if v.kind is ExprKind.AWAIT else v): target for v, target in unpacked.items() if v}
    for call in body.calls:
        given = [argument for argument in call.arguments if not argument.is_keyword]
        target = unpacked.get(call)
        is_unpacked = target is not None and target.kind is ExprKind.SEQUENCE
        callees = case.symbols.callees(call, body.definition, guess=False) if len(given) > 1 or is_unpacked else []
        for callee, _ in callees if len(callees) == 1 and callees[0][0] != body.definition else ():
            function = next(iter(case.symbols.constructors(callee)), callee) if callee.is_class else callee
            if function.is_class:
                taken = [member.name for member in case.symbols.members(function) if not member.is_callable]
            else:
                taken = [p.name for p in case.workspace.body(function).parameters if p.name not in ("self", "cls")]
            there = Location(function.file, function.line)
            yield from ((pair, there, "takes") for pair in _crossed(given, taken))
            results = case.workspace.body(function).returns if is_unpacked and function.is_callable else []
            for result in (s.value for s in results[-1:] if s.value and s.value.kind is ExprKind.SEQUENCE):
                crossed = _crossed(list(target.parts) if target else [], [part.name for part in result.parts])
                yield from ((pair, Location(function.file, result.line), "returns") for pair in crossed)


def _crossed(values: list[Expression], names: list[str]) -> Iterator[Pair]:
    """Short names such as `a` and `b` are often swapped on purpose."""
    for (first, its), (second, theirs) in combinations(zip(values, names, strict=False), 2):
        is_crossed = _fits(first, theirs) and _fits(second, its) and not _fits(first, its) and not _fits(second, theirs)
        if is_crossed and min(len(its), len(theirs)) > 2 and {its, theirs} not in ({"lhs", "rhs"}, {"left", "right"}):
            yield first, second


def _fits(value: Expression, name: str) -> bool:
    written = value.parts[1].name if value.is_index else value.name
    is_named = value.is_name or value.is_attribute or value.is_index
    return is_named and bool(terms_of(name)) and set(terms_of(name)) <= set(terms_of(written))
