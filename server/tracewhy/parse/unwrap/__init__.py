"""Takes off what logs, terminals, mail and chat put around a trace. Text that is not wrapped comes through as it is.

Wrappers nest in any order, so after each change the steps are tried again from the first.
"""

from __future__ import annotations

from tracewhy.parse.lines import Line, joined
from tracewhy.parse.unwrap.escapes import clean_characters, expand_escapes, remove_links
from tracewhy.parse.unwrap.fields import open_fields
from tracewhy.parse.unwrap.frame_arrays import open_frame_arrays
from tracewhy.parse.unwrap.hard_wraps import rejoin_hard_wraps
from tracewhy.parse.unwrap.prefixes import strip_prefixes
from tracewhy.parse.unwrap.records import open_records
from tracewhy.parse.unwrap.run_ons import split_run_ons
from tracewhy.parse.unwrap.upside_down import turn_over
from tracewhy.parse.unwrap.word_wraps import rejoin_word_wraps
from tracewhy.parse.unwrap.wrapped_json import rejoin_json

_MOST_WRAPPERS = 16
# Each takes the lines and their joined text, and returns None when it has nothing to do.
_STEPS = (
    clean_characters,
    rejoin_json,
    rejoin_hard_wraps,
    strip_prefixes,
    open_frame_arrays,
    open_records,
    open_fields,
    expand_escapes,
    remove_links,
    rejoin_word_wraps,
    split_run_ons,
    turn_over,
)


def unwrap(lines: list[Line]) -> list[Line]:
    text = joined(lines)
    for _ in range(_MOST_WRAPPERS):
        changed = next((result for step in _STEPS if (result := step(lines, text)) is not None), None)
        if changed is None:
            break
        lines, text = changed, joined(changed)
    for line in lines:
        line.text = line.text.rstrip()
    return lines
