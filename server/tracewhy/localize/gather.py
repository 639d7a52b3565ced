"""Collect every clue for one inquiry. A new signal is one function, listed here."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tracewhy.localize.changes import read_changes
from tracewhy.localize.flow import follow_values
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.lexical import Query, match_words
from tracewhy.localize.mentions import read_mentions
from tracewhy.localize.missing import find_providers
from tracewhy.localize.neighbours import find_neighbours
from tracewhy.localize.patterns import find_patterns
from tracewhy.localize.priors import shortlist
from tracewhy.localize.reach import reach_from_stack
from tracewhy.localize.shape import describe_company, describe_shapes
from tracewhy.localize.spectrum import add_suspicious, spectrum_of, weigh_untested
from tracewhy.localize.stack import read_stack
from tracewhy.localize.texts import text_fields
from tracewhy.recording.coverage import Coverage


@dataclass(frozen=True, slots=True)
class Findings:
    inquiry: Inquiry
    queries: Mapping[str, Query]


def gather(inquiry: Inquiry, since: str | None = None, coverage: Coverage | None = None) -> Findings:
    """The order matters: the early steps get first call on the budget of files, and the late ones are costly."""
    attempt, fields = inquiry.attempt, text_fields(inquiry)
    read_stack(inquiry)
    attempt(find_providers)
    attempt(follow_values)
    attempt(find_neighbours)
    if not inquiry.has_prose:
        attempt(reach_from_stack)
    attempt(read_mentions, fields)
    if inquiry.has_prose:
        attempt(reach_from_stack)
    spectrum = attempt(spectrum_of, coverage) if coverage else None
    if spectrum:
        attempt(add_suspicious, spectrum)
    queries = attempt(match_words, fields) or {}
    describe_shapes(inquiry)
    likely = shortlist(inquiry.board)
    attempt(find_patterns, likely)
    attempt(read_changes, likely, since)
    if coverage:
        attempt(weigh_untested, coverage, spectrum, likely)
    describe_shapes(inquiry)
    describe_company(inquiry)
    return Findings(inquiry, queries)
