"""Signals from coverage: what the failing tests ran that the passing ones did not, and what no test runs."""

from __future__ import annotations

from collections.abc import Sequence

from tracewhy.localize.clues import Clue
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.search import unit_at
from tracewhy.model import Definition
from tracewhy.recording.coverage import Counts, Coverage, Spectrum
from tracewhy.syntax.languages import is_test

_MAX_FILES = 80
_NEW_CANDIDATES = 60
_POORLY_TESTED = 0.5


def spectrum_of(inquiry: Inquiry, coverage: Coverage) -> Spectrum | None:
    test = inquiry.failure.test if inquiry.failure else None
    # Tests that fail together mostly share a cause, so all of the run's failures count, provided this is one of them.
    own = coverage.spectrum([test.name]) if test else None
    return own and (coverage.spectrum([]) or own)


def add_suspicious(inquiry: Inquiry, spectrum: Spectrum) -> None:
    best: dict[Definition, dict[int, Counts]] = {}
    for file in [file for file in spectrum.files() if not is_test(file)][:_MAX_FILES]:
        for line, counts in spectrum.lines(file).items():
            best.setdefault(unit_at(inquiry.workspace, file, line), {})[line] = counts
    scores = {d: max(map(spectrum.ochiai, lines.values())) for d, lines in best.items() if d.is_callable}
    ordered = sorted(scores.values(), reverse=True)
    for definition, score in scores.items():
        rank = ordered.index(score) + (ordered.count(score) - 1) / 2
        if definition not in inquiry.board.clues and rank >= _NEW_CANDIDATES:
            continue
        line, counts = max(best[definition].items(), key=lambda item: spectrum.ochiai(item[1]))
        total = spectrum.total
        text = (
            f"{definition.file}:{line} was run by {counts.failing} of {total.failing} failing "
            f"and {counts.passing} of {total.passing} passing tests."
        )
        summary = "run mostly by failing tests" if counts.passing <= counts.failing else "run by the failing test"
        for signal, strength in (
            ("ran", counts.failing / total.failing),
            ("ochiai", score / ordered[0]),
            ("rank", (1 + rank) ** -0.5),
        ):
            inquiry.board.add(definition, Clue(f"spectrum.{signal}", strength, text, summary, line))


def weigh_untested(
    inquiry: Inquiry, coverage: Coverage, spectrum: Spectrum | None, likely: Sequence[Definition]
) -> None:
    for definition in inquiry.board.clues:
        place = (definition.file, definition.line + 1, definition.last_line)
        if not definition.is_callable or definition.file not in coverage:
            continue
        if spectrum and not spectrum.between(*place).failing:
            on_import = coverage.ran_outside_tests(*place)
            inquiry.board.add(definition, Clue("spectrum.only_on_import" if on_import else "spectrum.never_ran"))
        elif definition in likely and (share := coverage.covered_share(*place)) is not None:
            text = f"The tests run only {share:.0%} of its statements." if share < _POORLY_TESTED else ""
            inquiry.board.add(definition, Clue("spectrum.untested", 1 - share, text, "poorly tested"))
