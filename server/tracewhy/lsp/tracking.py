"""Follows a span from the text that was explained to the text that the user has now."""

from __future__ import annotations

from difflib import SequenceMatcher

from tracewhy.lsp.documents import split_lines
from tracewhy.model import Span

# Aligning takes quadratic time at worst. Past this many differing lines, their marks are simply stale.
MAX_ALIGNED_LINES = 5000


class TrackedFile:
    """Always compares with the explained text, not the previous keystroke, so an undo makes a mark fresh again."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._original = self._lines = split_lines(text)
        self._alignment: list[int] | None = list(range(len(self._original)))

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
        before, after = self._original[first : last + 1], self._lines[start : end + 1]
        if [line.strip() for line in before] != [line.strip() for line in after]:
            return _trimmed(start + 1, self._lines[start]), True
        column = span.column + _indent(after[0]) - _indent(before[0])
        end_column = span.end_column + _indent(after[-1]) - _indent(before[-1])
        return Span(start + 1, max(column, 0), end + 1, max(end_column, 0)), False

    def _aligned(self) -> list[int]:
        if self._alignment is None:
            self._lines = split_lines(self._text)
            self._alignment = _align([line.strip() for line in self._original], [line.strip() for line in self._lines])
        return self._alignment


def _align(old: list[str], new: list[str]) -> list[int]:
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


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _trimmed(number: int, line: str) -> Span:
    return Span(number, _indent(line), number, max(len(line.rstrip()), _indent(line)))
