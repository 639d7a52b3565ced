"""Follows a span from the text that was explained to the text that the user has now."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from difflib import SequenceMatcher

from tracewhy.lsp.state.documents import split_lines
from tracewhy.model import Span

# Aligning takes quadratic time at worst. Past this many differing lines, their marks are simply stale.
MAX_ALIGNED_LINES = 5000


@dataclass(frozen=True, slots=True)
class Print:
    """All that is needed of a line to find it again."""

    checksum: int  # of its text without the space around it
    start: int
    end: int


def prints_of(text: str) -> list[Print]:
    prints = []
    for line in split_lines(text):
        start, content = len(line) - len(line.lstrip()), line.strip()
        prints.append(Print(zlib.crc32(content.encode(errors="replace")), start, start + len(content)))
    return prints


class TrackedFile:
    """Always compares with the explained text, not the previous keystroke, so an undo makes a mark fresh again."""

    def __init__(self, text: str, explained: list[Print] | None = None) -> None:
        self._text = text
        self._original = explained or prints_of(text)
        self._lines: list[str] = []
        self._prints: list[Print] = []
        self._alignment: list[int] | None = None

    def update(self, text: str) -> None:
        if text != self._text:
            self._text, self._alignment = text, None

    @property
    def lines(self) -> list[str]:
        self._aligned()
        return self._lines

    def whole_line(self, line: int) -> Span:
        """The span of a line of the explained text, without its indentation."""
        line = min(max(line, 1), len(self._original))
        return _trimmed(line, self._original[line - 1])

    def follow(self, span: Span) -> tuple[Span, bool]:
        """Where the span is now, and whether it is stale: its lines changed by more than their indentation."""
        alignment = self._aligned()
        first, last = (min(max(line, 1), len(alignment)) - 1 for line in (span.line, span.end_line))
        start, end = alignment[first], alignment[last]
        before, after = self._original[first : last + 1], self._prints[start : end + 1]
        if _checksums(before) != _checksums(after):
            return _trimmed(start + 1, self._prints[start]), True
        column = span.column + after[0].start - before[0].start
        end_column = span.end_column + after[-1].start - before[-1].start
        return Span(start + 1, max(column, 0), end + 1, max(end_column, 0)), False

    def _aligned(self) -> list[int]:
        if self._alignment is None:
            self._lines, self._prints = split_lines(self._text), prints_of(self._text)
            self._alignment = _align(_checksums(self._original), _checksums(self._prints))
        return self._alignment


def _checksums(prints: list[Print]) -> list[int]:
    return [each.checksum for each in prints]


def _align(old: list[int], new: list[int]) -> list[int]:
    """For each old line, the index of the same line in `new`, or of the one that took its place."""
    head, tail, shorter = 0, 0, min(len(old), len(new))
    while head < shorter and old[head] == new[head]:
        head += 1
    while head + tail < shorter and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    removed, added = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(removed), len(added)) > MAX_ALIGNED_LINES:
        blocks = [(0, len(removed), 0, len(added))]
    else:
        blocks = [opcode[1:] for opcode in SequenceMatcher(None, removed, added).get_opcodes()]
    alignment = list(range(head))
    for old_start, old_end, new_start, new_end in blocks:
        last = min(head + max(new_start, new_end - 1), len(new) - 1)
        alignment += (min(head + new_start + offset, last) for offset in range(old_end - old_start))
    return alignment + list(range(len(new) - tail, len(new)))


def _trimmed(number: int, line: Print) -> Span:
    return Span(number, line.start, number, line.end)
