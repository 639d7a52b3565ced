"""How text is cut into the words that the index holds and that searches ask for."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

_PIECES = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SEPARATORS = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else ord(" ") for byte in range(256))
_ENDINGS = (("sses", "ss"), ("ies", "y"), ("ation", "at"), ("ing", ""), ("ed", ""), ("es", ""), ("er", ""), ("e", ""))


def split_words(text: str) -> list[str]:
    # Several times faster than a regular expression, which matters for a whole project.
    return text.encode(errors="replace").translate(_SEPARATORS).decode().split()


def identifiers(text: str) -> Counter[str]:
    return Counter(split_words(text))


def terms(names: Counter[str]) -> Counter[str]:
    counts: dict[str, int] = {}
    for name, count in names.items():
        for term in terms_of(name):
            counts[term] = counts.get(term, 0) + count
    return Counter(counts)


@lru_cache(maxsize=1 << 16)
def terms_of(identifier: str) -> tuple[str, ...]:
    """`parseHeaders` gives `pars`, `head` and `parseheaders`: its stemmed parts, and the whole if it has several."""
    pieces = _PIECES.findall(identifier[:80])
    stems = [_stem(piece) for piece in pieces if len(piece) > 1]
    return (*stems, "".join(pieces).lower()) if len(pieces) > 1 else tuple(stems)


@lru_cache(maxsize=1 << 15)
def _stem(piece: str) -> str:
    word = piece.lower()
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "seu":
        word = word[:-1]
    for ending, replacement in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word[: -len(ending)] + replacement
    return word


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
