"""Find known values in a text, in time that does not grow with their number."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

SHORTEST = 4  # anything shorter would match by chance

_WORD = re.compile(r"[A-Za-z][a-z]{0,8}|.{0,5}")  # a value that could be part of a longer word
_LONG = 30  # a value this long may have been recorded without its end
_REST = re.compile(r"[\w+/=-]{0,4000}")
_BEFORE_A_CUT = re.compile(r".{4,200}?(?=…|\.\.\.)")
_LONGEST_END = 200


class KnownValues:
    def __init__(self, values: Iterable[str]) -> None:
        self._values = {value for value in values if len(value) >= SHORTEST}
        self._forwards, self._backwards = sorted(self._values), sorted(value[::-1] for value in self._values)
        self._tails = {value[-SHORTEST:] for value in self._values}
        self._lengths: dict[str, set[int]] = {}
        for value in self._values:
            self._lengths.setdefault(value[:SHORTEST], set()).add(len(value))

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Where a value stands, and where its start or its end stands beside an ellipsis."""
        is_cut = "…" in text or "..." in text
        for at in range(len(text) - SHORTEST + 1) if self._values else ():
            piece = text[at : at + SHORTEST]
            if piece in self._lengths:
                yield from self._whole(text, at, self._lengths[piece])
                if is_cut and (start := _BEFORE_A_CUT.match(text, at)) and _starts_one(start[0], self._forwards):
                    yield start.span()
            if is_cut and piece in self._tails:
                before = text[max(0, at - _LONGEST_END) : at].replace("…", "...")
                if "..." in before and _starts_one((end := before.rpartition("...")[2] + piece)[::-1], self._backwards):
                    yield at + SHORTEST - len(end), at + SHORTEST

    def _whole(self, text: str, start: int, lengths: set[int]) -> Iterator[tuple[int, int]]:
        for end in (start + length for length in lengths):
            if (value := text[start:end]) in self._values and end <= len(text):
                if _WORD.fullmatch(value) and (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
                    continue
                rest = _REST.match(text, end) if len(value) >= _LONG else None
                yield start, rest.end() if rest else end


def _starts_one(start: str, ordered: list[str]) -> bool:
    position = bisect_left(ordered, start)
    return position < len(ordered) and ordered[position].startswith(start)
