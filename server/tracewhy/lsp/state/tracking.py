"""Follows a span from the text that was explained to the text that the user has now."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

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
    return list(map(_print, split_lines(text)))


def _print(line: str) -> Print:
    start, content = len(line) - len(line.lstrip()), line.strip()
    return Print(zlib.crc32(content.encode(errors="replace")), start, start + len(content))


class TrackedFile:
    """Always compares with the explained text, not the previous keystroke, so an undo makes a mark fresh again."""

    def __init__(self, text: str, explained: list[Print] | None = None) -> None:
        self._first_text = self._text = text
        self._explained = explained
        self._lines: list[str] | None = None
        self._alignment: tuple[list[Print], list[int]] | None = None

    def update(self, text: str) -> None:
        if text != self._text:
            self._text, self._lines, self._alignment = text, None, None

    @property
    def lines(self) -> list[str]:
        self._lines = self._lines or split_lines(self._text)
        return self._lines

    def whole_line(self, line: int) -> Span:
        """The span of a line of the explained text, without its indentation."""
        line = min(max(line, 1), len(self.lines if self._is_untouched else self._original))
        return _trimmed(line, _print(self.lines[line - 1]) if self._is_untouched else self._original[line - 1])

    def follow(self, span: Span) -> tuple[Span, bool]:
        """Where the span is now, and whether it is stale: its lines changed by more than their indentation."""
        if self._is_untouched and 1 <= span.line <= span.end_line <= len(self.lines):
            return span, False
        prints, alignment = self._aligned()
        first, last = (min(max(line, 1), len(alignment)) - 1 for line in (span.line, span.end_line))
        start, end = alignment[first], alignment[last]
        before, after = self._original[first : last + 1], prints[start : end + 1]
        if _checksums(before) != _checksums(after):
            return _trimmed(start + 1, prints[start]), True
        column = span.column + after[0].start - before[0].start
        end_column = span.end_column + after[-1].start - before[-1].start
        return Span(start + 1, max(column, 0), end + 1, max(end_column, 0)), False

    @property
    def _is_untouched(self) -> bool:
        """Most files stay so, and never need to be aligned."""
        return self._explained is None and self._text == self._first_text

    @cached_property
    def _original(self) -> list[Print]:
        return self._explained or prints_of(self._first_text)

    def _aligned(self) -> tuple[list[Print], list[int]]:
        if self._alignment is None:
            prints = prints_of(self._text)
            self._alignment = prints, _align(_checksums(self._original), _checksums(prints))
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
