"""Fill the `{fact}` and `{fact:filter}` holes of a table's pattern or sentence. Any other brace stays as it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from tracewhy.text.words import snake_case

_FILTERS: dict[str, Callable[[str], str]] = {
    "": str,
    "last": lambda fact: re.split("[.:/]", fact)[-1],
    "first": lambda fact: re.split("[.:/]", fact)[0],
    "lower": str.lower,
    "upper": str.upper,
    "snake": snake_case,
    "path": lambda fact: fact.replace(".", "/"),
}
_HOLE = re.compile(rf"(?<!\\)\{{([a-z_]\w*)(?::({'|'.join(filter(None, _FILTERS))}))?\}}")


def fill(template: str, facts: Mapping[str, str], quote: Callable[[str], str] = str) -> str:
    return _HOLE.sub(
        lambda hole: quote(_FILTERS[hole[2] or ""](facts[hole[1]])) if hole[1] in facts else hole[0], template
    )
