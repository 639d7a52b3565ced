"""Walk the call graph outwards from some definitions, likeliest calls first."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tracewhy.model import Definition, DefinitionKind, Location, Step
from tracewhy.semantics.routes import Routes
from tracewhy.syntax.body import Expression, Statement
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import say

WEAKEST = 0.004
_GUESSED_FROM = 0.05
_MEMBERS_OF_A_SMALL_CLASS = 4


@dataclass(frozen=True, slots=True)
class Edge:
    source: Definition
    verb: str
    target: Definition
    line: int
    strength: float
    previous: Edge | None

    @property
    def start(self) -> Definition:
        return self.previous.start if self.previous else self.source

    def steps(self) -> tuple[Step, ...]:
        step = Step(Location(self.source.file, self.line), say("{} {!s} {}", self.source, self.verb, self.target))
        return (*self.previous.steps(), step) if self.previous else (step,)


def reach(
    routes: Routes, seeds: Mapping[Definition, float], limit: int, stopped_at: Mapping[Definition, int] | None = None
) -> dict[Definition, tuple[Edge, float]]:
    """Each definition's strongest edge, and the sum of all. `stopped_at` has the line that a running function is on."""
    order, stopped_at = itertools.count(), stopped_at or {}
    queue: list[tuple[float, int, Definition, Edge | None]] = [(-s, next(order), d, None) for d, s in seeds.items()]
    heapq.heapify(queue)
    expanded: set[Definition] = set()
    found: dict[Definition, tuple[Edge, float]] = {}
    while queue and len(expanded) < limit:
        negative, _, source, previous = heapq.heappop(queue)
        if source in expanded:
            continue
        expanded.add(source)
        edges: dict[Definition, tuple[float, int, str]] = {}
        for target, share, line, verb in _edges(routes, source, stopped_at.get(source), -negative >= _GUESSED_FROM):
            if target != source and share > edges.get(target, (0,))[0]:
                edges[target] = (share, line, verb)
        # A wrapper that only forwards its arguments passes nearly all of the suspicion along.
        spread = 0.85 * max(sum(share for share, _, _ in edges.values()), 1) ** -0.3
        onward = -negative * (1.0 if source in stopped_at or is_test(source.file) else spread)
        for target, (share, line, verb) in edges.items():
            if (strength := onward * share) >= WEAKEST:
                best, total = found.get(target, (None, 0.0))
                if best is None or strength > best.strength:
                    best = Edge(source, verb, target, line, strength, previous)
                    heapq.heappush(queue, (-strength, next(order), target, best))
                found[target] = (best, total + strength)
    routes.symbols.search.omitted["functions whose calls were followed"] += len(
        {entry[2] for entry in queue} - expanded
    )
    return found


def _edges(
    routes: Routes, source: Definition, at: int | None, guess: bool
) -> Iterator[tuple[Definition, float, int, str]]:
    symbols = routes.symbols
    if source.is_class:
        yield from ((method, 1.0, source.line, "is built by") for method in symbols.constructors(source))
        members = [
            member for cls in symbols.lineage(source)[:2] for member in symbols.members(cls) if member.is_callable
        ]
        for member in symbols.search.first(150, "methods of one class", members):
            share = (0.5 if member.name.startswith("__") else 0.25) * min(
                1, _MEMBERS_OF_A_SMALL_CLASS / len(members)
            ) ** 0.4
            yield member, share, source.line, "has the method"
        return
    if source.is_module and at is None:
        return
    body = symbols.workspace.body(source)
    yield from ((nested, 0.7, nested.line, "defines") for nested in symbols.members(source) if source.is_callable)
    if is_test(source.file):
        yield from ((f, 0.6, p.line, "uses") for p in body.parameters for f in symbols.fixtures(p.name, source))
        for setup in symbols.member(cls, "setUp") if (cls := symbols.class_of(source)) else ():
            yield setup, 0.5, source.line, "runs after"
    weighted: list[tuple[Statement | Expression, float]] = [(s, _weight(s, at)) for s in body.statements]
    for statement, weight in [*weighted, *((decorator, 0.4) for decorator in body.decorators)]:
        callees = set()
        for e in statement.walk():
            if e.is_call:
                callees.add(e.parts[0])
                for route in routes.requested(e, source) if is_test(source.file) else ():
                    yield from ((handler, weight, e.line, "requests") for handler in route.handlers)
                found, verb = symbols.callees(e, source, guess=guess), "calls"
                if len(found) == 1 and guess and e.receiver and found[0][0].kind is DefinitionKind.METHOD:
                    overrides = symbols.overrides(found[0][0])
                    found = [*found, *((other, 0.8 * len(overrides) ** -0.4) for other in overrides)]
            elif (e.is_name or e.is_attribute) and e not in callees:
                meanings = symbols.meanings(e, source, guess=guess and at is not None)
                found, verb = [(meant, 0.6 * share) for meant, share in meanings], "uses"
            else:
                continue
            is_resolved = bool(found) and (len(found) == 1 and found[0][1] in (1, 0.6))
            for target, share in (guessed for guessed in found if not guessed[0].is_module):
                yield target, weight * share, e.line, verb if is_resolved else f"may {verb[:-1]}"


def _weight(statement: Statement, at: int | None) -> float:
    """In a running function, code after its line has not run, and code long before it matters less."""
    if at is None or statement.line <= at <= statement.last_line:
        return 1.0
    return 0.15 if statement.line > at else 0.4 + 0.5 / (1 + (at - statement.last_line) / 5)
