"""Names that are almost the same."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import SequenceMatcher


def is_near_miss(found: str, wanted: str) -> bool:
    """They differ only in case or separators or, unless short, by one added, dropped, changed or swapped letter."""
    if found == wanted or not found or not wanted:
        return False
    first, second = sorted((_plain(found), _plain(wanted)), key=len)
    if first == second:
        return True
    if len(first) < 3 or len(second) < 4 or len(second) - len(first) > 1:
        return False
    at = next((n for n in range(len(first)) if first[n] != second[n]), len(first))
    if second[at].isdigit():  # `field1` and `field2` are both meant
        return False
    if len(first) < len(second):
        return first[at:] == second[at + 1 :]
    swapped = first[at : at + 2] == second[at : at + 2][::-1] and first[at + 2 :] == second[at + 2 :]
    return swapped or (len(first) > 4 and first[at + 1 :] == second[at + 1 :])


def likeness(found: str, wanted: str) -> float:
    """1 or more for a slip in spelling, less for a name that shares its words, and 0 for any other."""
    if is_near_miss(found, wanted):
        return 1.2 if _plain(found) == _plain(wanted) else 1.0
    if found == wanted or min(len(found), len(wanted)) < 4 or not 0.4 < len(found) / len(wanted) < 2.5:
        return 0.0
    own, other = (
        set(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name.swapcase() if name.isupper() else name))
        for name in (found, wanted)
    )
    own, other = ({word.lower() for word in words} for words in (own, other))
    if own == other or (len(wanted) > 6 and _differ_in_two_letters(_plain(found), _plain(wanted))):
        return 0.9
    return 0.5 * len(own & other) / max(len(own), len(other), 1) * (2 if own < other or other < own else 1)


def _differ_in_two_letters(first: str, second: str) -> bool:
    if (
        abs(len(first) - len(second)) > 2
        or len(set(first) ^ set(second)) > 3
        or re.sub(r"\D", "", first) != re.sub(r"\D", "", second)
    ):
        return False
    same = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    return max(len(first), len(second)) - same <= 2


def near_misses(names: Iterable[str], wanted: str) -> list[str]:
    return sorted({name for name in names if is_near_miss(name, wanted)})


def the_near_miss(names: Iterable[str], wanted: str, suggestion: str = "") -> str:
    """The only near miss, or else the runtime's own suggestion if it is as close. Nobody means `__name__` by `name`."""
    near = near_misses((name for name in names if name.startswith("__") == wanted.startswith("__")), wanted)
    return near[0] if len(near) == 1 else suggestion * is_near_miss(suggestion, wanted)


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")
