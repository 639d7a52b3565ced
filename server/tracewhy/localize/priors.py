"""What each signal is taken to be worth before any fitting, in log-odds at full strength.

The fit starts from these and is pulled back towards them. A signal that the scored bugs never show, such as an
uncommitted edit, therefore keeps exactly the weight that is stated here.
"""

from __future__ import annotations

from functools import cache

from tracewhy.localize.clues import Board
from tracewhy.model import Definition

# The longest key that a signal's name starts with applies.
_PRIORS = {
    "stack.frame": 2.0,
    "stack.near_top": 2.0,
    "stack.chained": 1.0,
    "stack.unplaced": 3.0,
    "stack.passes_through": -0.7,
    "stack.plumbing": -1.5,
    "flow.": 0.8,
    "flow.was_handed": 0.0,
    "origin.": 1.2,
    "origin.near_miss_key": 5.5,
    "missing.": 1.5,
    "missing.near_miss": 3.0,
    # These patterns account for the whole symptom and determine an edit.
    "pattern.": 6.0,
    # A report seldom names the function, so these two have to outweigh whatever its words happen to match.
    "pattern.lost_accumulation": 8.0,
    "pattern.unlocked_update": 8.0,
    "pattern.near_miss_key": 1.5,  # on top of `origin.near_miss_key`
    "pattern.misread_key": 9.0,  # it has to outweigh the same
    "pattern.reads_near_miss": 3.0,
    # These say how the failure came about, and leave open where it is best mended.
    "pattern.unguarded_null": 3.0,
    "pattern.missing_return": 3.0,
    "pattern.only_hands_on": -1.5,
    "pattern.empty_sequence": 1.0,
    "pattern.empty_argument": 1.0,
    "pattern.against_annotation": 3.0,
    "pattern.needs_import": 1.0,
    "shown.": 1.5,
    "calls.": 0.8,
    "calls.similar": 0.2,
    "named.": 0.4,
    "named.function": 1.0,
    "named.line": 2.0,
    "words.": 0.3,
    "phrase.": 0.8,
    "spectrum.": 1.0,
    "spectrum.ran": 0.5,
    "spectrum.never_ran": -2.5,
    "spectrum.only_on_import": -0.5,
    "spectrum.untested": 0.5,
    "shape.size": 1.0,
    "place.test": -2.0,
    "place.peripheral": -1.5,
    "history.recent": 0.8,
    # What a programmer has just edited is about twenty times as likely to be at fault as it would otherwise be.
    "edits.uncommitted": 3.0,
    "edits.since": 6.0,
    "edits.branch": 1.2,
}
_SHORTLIST = 30


@cache
def prior(signal: str) -> float:
    return _PRIORS.get(max((key for key in _PRIORS if signal.startswith(key)), key=len, default=""), 0.0)


def prior_score(board: Board, definition: Definition, *, without: tuple[str, ...] = ()) -> float:
    """No fitted weight has a say in this, so what is built on it leaves held-out scores honest."""
    clues = board.strongest(definition).items()
    return sum(prior(signal) * clue.strength for signal, clue in clues if not signal.startswith(without))


def shortlist(board: Board) -> list[Definition]:
    """The candidates that deserve the costly signals."""
    return sorted(board.clues, key=lambda definition: -prior_score(board, definition))[:_SHORTLIST]
