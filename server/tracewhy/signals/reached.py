"""The observations that a walk of the call graph gives, wherever it started."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from tracewhy.model import Definition, Location
from tracewhy.semantics.call_graph import WEAKEST, Edge
from tracewhy.signals.signal import Observation, Observations, Signal


def reached(
    found: Mapping[Definition, tuple[Edge, float]],
    strongest: Signal,
    nearness: Signal,
    why: Callable[[Definition], str],
) -> Observations:
    """`why` says of a starting point why the walk began there."""
    for target, (edge, total) in found.items():
        facts = (edge.start, why(edge.start), edge.source, edge.verb, Location(edge.source.file, edge.line))
        yield Observation(strongest, target, edge.strength, facts, path=edge)
        yield Observation(nearness, target, 1 - math.log(min(total, 1)) / math.log(WEAKEST), facts, path=edge)
