"""Find the candidates, and then describe them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from tracewhy import signals
from tracewhy.diagnose.case import Case
from tracewhy.guard import Guard
from tracewhy.model import Definition
from tracewhy.signals import stack
from tracewhy.signals.catalog import Place, Stack
from tracewhy.signals.signal import Observation, Observations, Signal

Candidates = Mapping[Definition, Sequence[Observation]]  # in the order of the project


def collect(case: Case, guard: Guard) -> Candidates:
    found = [item for finder in signals.FINDERS for item in guard.run(finder, case)]
    found = found or list(stack.frames(case))  # past the deadline, the stack is still ranked
    named = {item.definition if isinstance(item, Observation) else item for item in found}
    candidates: dict[Definition, list[Observation]] = {
        d: [] for d in sorted(named, key=lambda d: (d.file, d.line, d.qualified_name, d.last_line))
    }
    found += [item for describer in signals.DESCRIBERS for item in guard.run(describer, case, tuple(candidates))]
    for item in found:
        if isinstance(item, Observation):
            candidates[item.definition].append(item)
    for item in list(_neighbours(case, candidates)):
        candidates[item.definition].append(item)
    return candidates


def strengths(observations: Sequence[Observation]) -> dict[Signal, float]:
    """A signal counts once, at its strongest."""
    best: dict[Signal, float] = {}
    for item in observations:
        if item.strength > best.get(item.signal, 0):
            best[item.signal] = item.strength
    return best


def _neighbours(case: Case, candidates: Candidates) -> Observations:
    """Evidence often points near the fix and not at it, so a candidate gains from suspect neighbours.

    Only priors have a say in this, which leaves held-out scores honest.
    """
    odds = {
        d: math.exp(math.fsum(s.prior * strength for s, strength in strengths(found).items() if s.family is not Stack))
        for d, found in candidates.items()
    }
    total = sum(odds.values())
    together: dict[tuple[str, str | None], float] = defaultdict(float)
    for d, share in odds.items():
        together[d.file, None] += share
        together[d.file, d.owner] += share
    for d, share in odds.items():
        for signal, owner in ((Place.SUSPECT_FILE, None), (Place.SUSPECT_CLASS, d.owner)):
            yield Observation(signal, d, (max(together[d.file, owner] - share, 0) / total) ** 0.5)
    best = sorted((d for d in odds if d not in case.on_stack), key=lambda d: -odds[d])[:20]
    for d in best:
        # A smooth rank, so that a hair's breadth between two candidates does not become a gulf.
        rank = sum(1 / (1 + (odds[d] / odds[other]) ** 4) for other in best if other != d)
        yield Observation(Place.BEST_OFF_STACK, d, (1 + rank) ** -0.5)
