"""Signals from coverage: what the failing tests ran that the passing ones did not, and what no test runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tracewhy.diagnose.case import Case
from tracewhy.model import Definition, Location
from tracewhy.recording.coverage import Counts
from tracewhy.semantics.search import unit_at
from tracewhy.signals.catalog import Covered
from tracewhy.signals.signal import Observation, Observations
from tracewhy.syntax.languages import is_test

_MAX_FILES = 80
_NEW_CANDIDATES = 60
_POORLY_TESTED = 0.5


def most_suspicious(case: Case) -> Iterable[Definition]:
    return (definition for definition, _, _, rank in _ranked(case) if rank < _NEW_CANDIDATES)


def suspiciousness(case: Case, candidates: Sequence[Definition]) -> Observations:
    if not (spectrum := case.spectrum) or not (ranked := _ranked(case)):
        return
    top, total, wanted = max(spectrum.ochiai(entry[2]) for entry in ranked), spectrum.total, set(candidates)
    for d, line, counts, rank in (entry for entry in ranked if entry[0] in wanted):
        facts = (Location(d.file, line), counts.failing, total.failing, counts.passing, total.passing)
        yield Observation(Covered.RAN, d, counts.failing / total.failing, facts, line)
        yield Observation(Covered.OCHIAI, d, spectrum.ochiai(counts) / top, facts, line)
        yield Observation(Covered.RANK, d, (1 + rank) ** -0.5, facts, line)


def untested(case: Case, candidates: Sequence[Definition]) -> Observations:
    for d in candidates:
        place, coverage = (d.file, d.line + 1, d.last_line), case.coverage
        if not coverage or not d.is_callable or d.file not in coverage:
            continue
        if case.spectrum and not case.spectrum.between(*place).failing:
            yield Observation(Covered.ONLY_ON_IMPORT if coverage.ran_outside_tests(*place) else Covered.NEVER_RAN, d)
        elif (share := coverage.covered_share(*place)) is not None:
            yield Observation(Covered.UNTESTED, d, 1 - share, (round(100 * share),) if share < _POORLY_TESTED else None)


def _ranked(case: Case) -> list[tuple[Definition, int, Counts, float]]:
    """Each function that a failing test ran, with its most suspicious line, that line's tests, and its rank."""
    if not (spectrum := case.spectrum):
        return []
    best: dict[Definition, tuple[float, int, Counts]] = {}
    for file in case.search.first(
        _MAX_FILES, "files that the failing tests ran", (f for f in spectrum.files() if not is_test(f))
    ):
        for line, counts in spectrum.lines(file).items():
            if (d := unit_at(case.workspace, file, line)).is_callable and spectrum.ochiai(counts) > best.get(d, (0,))[
                0
            ]:
                best[d] = (spectrum.ochiai(counts), line, counts)
    ordered = sorted((score for score, _, _ in best.values()), reverse=True)
    return [(d, line, counts, ordered.index(s) + (ordered.count(s) - 1) / 2) for d, (s, line, counts) in best.items()]


FINDERS = (most_suspicious,)
DESCRIBERS = (suspiciousness, untested)
