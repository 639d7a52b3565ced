"""Known mistakes in the candidates' code. A pattern counts only when it accounts for the symptom; this is no linter."""

from __future__ import annotations

from collections.abc import Sequence

from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.patterns import (
    accumulation,
    imports,
    indexing,
    keys,
    mismatches,
    names,
    nulls,
    operators,
    printed,
    races,
    syntax_errors,
)
from tracewhy.model import Definition

_OF_THE_ERROR = (
    nulls.unguarded_null,
    indexing.float_index,
    indexing.index_out_of_range,
    keys.near_miss_key,
    names.near_miss_attribute,
    names.near_miss_keyword,
    names.undefined_name,
    imports.near_miss_import,
    mismatches.missing_await,
    mismatches.stray_comma,
    mismatches.lazy_sequence,
    mismatches.uncalled_function,
    mismatches.text_and_number,
    mismatches.against_annotation,
    operators.wrong_operator,
    syntax_errors.unparsable_line,
    printed.printed_values,
)
_OF_THE_WORDING = (accumulation.lost_accumulation, races.unlocked_update)


def find_patterns(inquiry: Inquiry, likely: Sequence[Definition]) -> None:
    """Call it once the values have been followed: several patterns read the clues that this left."""
    found = [pair for pattern in _OF_THE_ERROR if inquiry.sites for pair in pattern(inquiry)]
    found += [pair for pattern in _OF_THE_WORDING for pair in pattern(inquiry, likely)]
    for definition, match in found:
        inquiry.board.add(definition, match)
