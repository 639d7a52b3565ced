"""Names that are almost the same."""

from __future__ import annotations

from collections.abc import Iterable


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


def near_misses(names: Iterable[str], wanted: str) -> list[str]:
    return sorted({name for name in names if is_near_miss(name, wanted)})


def the_near_miss(names: Iterable[str], wanted: str, suggestion: str = "") -> str:
    """The only near miss, or else the runtime's own suggestion if it is as close. Nobody means `__name__` by `name`."""
    near = near_misses((name for name in names if name.startswith("__") == wanted.startswith("__")), wanted)
    return near[0] if len(near) == 1 else suggestion * is_near_miss(suggestion, wanted)


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")
