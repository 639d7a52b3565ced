"""Walk the call graph outwards from what is known to have run, or from what the text names."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from tracewhy.localize.clues import Clue, name_of
from tracewhy.localize.inquiry import InputKind, Inquiry, Site
from tracewhy.model import Definition, DefinitionKind, Location, Step
from tracewhy.syntax.body import Expression, ExprKind, Statement
from tracewhy.syntax.languages import is_test

_WEAKEST = 0.004
_GUESSED_FROM = 0.05
_MEMBERS_OF_A_SMALL_CLASS = 4


@dataclass(frozen=True, slots=True)
class Seed:
    definition: Definition
    strength: float
    why: str  # how a sentence introduces it: "the failing test"
    site: Site | None = None


def reach_from_stack(inquiry: Inquiry) -> None:
    sites = [site for trace in inquiry.traces[:2] for site in trace.sites[:10]]
    is_assertion = inquiry.kind is InputKind.TEST
    seeds = [
        Seed(site.definition, 1.0 if is_assertion else 1 / (1 + 0.7 * depth), "which is on the stack", site)
        for depth, site in enumerate(sites)
    ]
    walk(inquiry, seeds, "calls.stack", 200 if is_assertion else 60)


def walk(inquiry: Inquiry, seeds: list[Seed], signal: str, budget: int) -> None:
    """Best first, so that the budget of function bodies goes to the likeliest calls."""
    order = itertools.count()
    queue: list[tuple[float, int, Definition, Seed, tuple[Step, ...]]] = [
        (-seed.strength, next(order), seed.definition, seed, ()) for seed in seeds
    ]
    heapq.heapify(queue)
    expanded: set[Definition] = set()
    best: dict[Definition, tuple[float, Seed, tuple[Step, ...]]] = {}
    mass: dict[Definition, float] = {}
    while queue and len(expanded) < budget:
        negative, _, definition, seed, path = heapq.heappop(queue)
        if definition in expanded:
            continue
        expanded.add(definition)
        inquiry.stop_if_cancelled()
        site = next((s.site for s in seeds if s.definition == definition), None)
        edges: dict[Definition, tuple[float, int, str]] = {}
        for target, share, line, verb in _edges(inquiry, definition, site, -negative >= _GUESSED_FROM):
            if target != definition and share > edges.get(target, (0,))[0]:
                edges[target] = (share, line, verb)
        # A function that does little but hand on passes nearly all of the suspicion along.
        onward = 1.0 if site or is_test(definition.file) else 0.85 * max(sum(e[0] for e in edges.values()), 1) ** -0.3
        for target, (share, line, verb) in edges.items():
            strength = -negative * share * onward
            if strength >= _WEAKEST:
                step = Step(Location(definition.file, line), f"{name_of(definition)} {verb} {name_of(target)}")
                mass[target] = mass.get(target, 0) + strength
                if strength > best.get(target, (0,))[0]:
                    best[target] = (strength, seed, (*path, step))
                    heapq.heappush(queue, (-strength, next(order), target, seed, (*path, step)))
    for target, (strength, seed, path) in best.items():
        if target in inquiry.on_stack and signal == "calls.stack":
            continue
        start = f"{name_of(seed.definition)}, {seed.why},"
        text = f"{path[-1].text} at {path[-1].location}"
        if len(path) == 1:
            text = start + text.removeprefix(name_of(seed.definition))
        else:
            text = f"{start} leads here in {len(path)} steps: {text}"
        text = text.replace(", which is on the stack,", "") if is_test(seed.definition.file) else text
        text, summary = text[0].upper() + text[1:] + ".", f"reached from {name_of(seed.definition)}"
        inquiry.board.add(target, Clue(signal, strength, text, summary, path=path))
        closeness = 1 - math.log(min(mass[target], 1)) / math.log(_WEAKEST)
        inquiry.board.add(target, Clue(f"{signal}_any", closeness, text, summary, path=path))


def _edges(
    inquiry: Inquiry, definition: Definition, site: Site | None, guess: bool
) -> Iterator[tuple[Definition, float, int, str]]:
    symbols = inquiry.symbols
    if definition.kind is DefinitionKind.CLASS:
        yield from ((method, 1.0, definition.line, "is built by") for method in symbols.constructors(definition))
        members = [m for cls in symbols.lineage(definition)[:2] for m in symbols.members(cls) if m.is_callable]
        for member in members[:150]:
            is_implicit = member.name.startswith("__")
            share = (0.5 if is_implicit else 0.25) * min(1, _MEMBERS_OF_A_SMALL_CLASS / len(members)) ** 0.4
            yield member, share, definition.line, "has the method"
        return
    if definition.kind is DefinitionKind.MODULE and site is None:
        return
    body = inquiry.workspace.body(definition)
    for nested in symbols.members(definition) if definition.is_callable else ():
        yield nested, 0.7, nested.line, "defines"
    if is_test(definition.file):
        for parameter in body.parameters:
            yield from ((f, 0.6, parameter.line, "uses") for f in symbols.fixtures(parameter.name, definition))
        for setup in symbols.member(cls, "setUp") if (cls := symbols.class_of(definition)) else ():
            yield setup, 0.5, definition.line, "runs after"
    weighted: list[tuple[Statement | Expression, float]] = [(s, _weight(s, site)) for s in body.statements]
    for statement, weight in [*weighted, *((decorator, 0.4) for decorator in body.decorators)]:
        callees = set()
        for expression in statement.walk():
            if expression.is_call:
                callees.add(expression.parts[0])
                found, verb = symbols.callees(expression, definition, guess=guess), "calls"
                if len(found) == 1 and guess and expression.receiver and found[0][0].kind is DefinitionKind.METHOD:
                    overrides = symbols.overrides(found[0][0])
                    found = [*found, *((other, 0.8 * len(overrides) ** -0.4) for other in overrides)]
            elif expression.kind in (ExprKind.NAME, ExprKind.ATTRIBUTE) and expression not in callees:
                meanings = symbols.meanings(expression, definition, guess=guess and site is not None)
                found, verb = [(meant, 0.6 * share) for meant, share in meanings], "uses"
            else:
                continue
            for target, share in found:
                if target.kind is not DefinitionKind.MODULE:
                    yield (
                        target,
                        weight * share,
                        expression.line,
                        verb if share > 0.55 or verb == "uses" else "may call",
                    )


def _weight(statement: Statement, site: Site | None) -> float:
    """On the stack, code after the failing line has not run, and code long before it matters less."""
    if site is None:
        return 1.0
    if statement in site.statements:
        return 1.0
    distance = site.location.line - statement.last_line
    return 0.15 if distance < 0 else 0.4 + 0.5 / (1 + distance / 5)
