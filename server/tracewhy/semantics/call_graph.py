"""Walk the call graph outwards from some definitions, likeliest calls first."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from tracewhy.model import Definition, DefinitionKind, Location, Step
from tracewhy.semantics.routes import Routes
from tracewhy.syntax.body import Expression, ExprKind, Statement
from tracewhy.syntax.languages import is_test
from tracewhy.text.sentences import say

_Link = tuple[float, int, str]  # how likely an edge is, its line and its verb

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


class CallGraph:
    def __init__(self, routes: Routes) -> None:
        self.routes = routes
        self._strongest = cache(self._find_strongest)

    def reach(
        self, seeds: Mapping[Definition, float], limit: int, stopped_at: Mapping[Definition, int] | None = None
    ) -> dict[Definition, tuple[Edge, float]]:
        """Each definition's strongest edge, and the sum of all. `stopped_at` has the lines of running functions."""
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
            edges = self._strongest(source, stopped_at.get(source), -negative >= _GUESSED_FROM)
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
        left = {entry[2] for entry in queue} - expanded
        self.routes.symbols.search.omitted["functions whose calls were followed"] += len(left)
        return found

    def _find_strongest(self, source: Definition, at: int | None, guess: bool) -> dict[Definition, _Link]:
        edges: dict[Definition, _Link] = {}
        for target, share, line, verb in _edges(self.routes, source, at, guess):
            if share > edges.get(target, (0,))[0]:
                edges[target] = (share, line, verb)
        edges.pop(source, None)
        return edges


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
    if is_in_test := is_test(source.file):
        yield from ((f, 0.6, p.line, "uses") for p in body.parameters for f in symbols.fixtures(p.name, source))
        for setup in symbols.member(cls, "setUp") if (cls := symbols.class_of(source)) else ():
            yield setup, 0.5, source.line, "runs after"
    weighted: list[tuple[Statement | Expression, float]] = [(s, _weight(s, at)) for s in body.statements]
    call, name, attribute = ExprKind.CALL, ExprKind.NAME, ExprKind.ATTRIBUTE
    variables = body.locals - {"cls"} if source.is_callable else frozenset()
    for statement, weight in [*weighted, *((decorator, 0.4) for decorator in body.decorators)]:
        callees = set()
        for e in statement.walk():
            if (kind := e.kind) is call:
                callees.add(e.parts[0])
                for route in routes.requested(e, source) if is_in_test else ():
                    yield from ((handler, weight, e.line, "requests") for handler in route.handlers)
                found, verb = symbols.callees(e, source, guess=guess), "calls"
                if len(found) == 1 and guess and e.receiver and found[0][0].kind is DefinitionKind.METHOD:
                    overrides = symbols.overrides(found[0][0])
                    found = [*found, *((other, 0.8 * len(overrides) ** -0.4) for other in overrides)]
            elif (kind is attribute or (kind is name and e.name not in variables)) and e not in callees:
                meanings = symbols.meanings(e, source, guess=guess and at is not None)
                found, verb = [(meant, 0.6 * share) for meant, share in meanings], "uses"
            else:
                continue
            for target, share in found:
                if not target.is_module:
                    is_resolved = len(found) == 1 and share in (1, 0.6)
                    yield target, weight * share, e.line, verb if is_resolved else f"may {verb[:-1]}"


def _weight(statement: Statement, at: int | None) -> float:
    """In a running function, code after its line has not run, and code long before it matters less."""
    if at is None or statement.line <= at <= statement.last_line:
        return 1.0
    return 0.15 if statement.line > at else 0.4 + 0.5 / (1 + (at - statement.last_line) / 5)
