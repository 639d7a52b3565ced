"""A suspect's code, numbered and with its expression underlined."""

from __future__ import annotations

from dataclasses import dataclass

from tracewhy.model import Suspect
from tracewhy.render.text import printable
from tracewhy.text.masking import MASK

_MAX_WIDTH = 160
_TAB = "    "


@dataclass(frozen=True, slots=True)
class Row:
    gutter: str
    before: str
    marked: str = ""
    after: str = ""

    @property
    def text(self) -> str:
        return self.before + self.marked + self.after

    @property
    def underline(self) -> str:
        return f"{'|':>{len(self.gutter) - 1}} {' ' * _cells(self.before)}{'^' * _cells(self.marked)}"


def rows(suspect: Suspect) -> list[Row]:
    """Masking moves the columns, so the whole of a masked line is marked."""
    if suspect.snippet is None:
        return []
    first, span = suspect.snippet.first_line, suspect.span
    numbered = list(enumerate(suspect.snippet.lines, first))
    filled = [number for number, line in numbered if line.strip()]
    if not filled:
        return []
    margin = min(_indent(line) for _, line in numbered if line.strip())
    marked_line = suspect.line if span.line <= suspect.line <= span.end_line else span.line
    result = []
    for number, original in numbered[filled[0] - first : filled[-1] - first + 1]:
        line = original.rstrip()
        start = end = margin
        if number == marked_line:
            start, end = _indent(line), len(line)
            if MASK not in line:
                start = max(start, span.column) if number == span.line else start
                end = min(end, span.end_column) if number == span.end_line else end
        gutter = f"{'>' if number == suspect.line else ' '} {number:>{len(str(filled[-1]))}} | "
        result.append(Row(gutter, *_fitted(line[margin:start], line[start:end], line[max(start, end) :])))
    return result


def _fitted(before: str, marked: str, after: str) -> tuple[str, str, str]:
    """Cut a minified line down to what surrounds the mark."""
    if len(before) + len(marked) + len(after) > _MAX_WIDTH:
        side = _MAX_WIDTH // 4
        before = before if len(before) <= side else "..." + before[-side:]
        if len(marked) > 2 * side:
            marked, after = marked[: 2 * side], "..."
        room = _MAX_WIDTH - len(before) - len(marked)
        after = after if len(after) <= room else after[:room] + "..."
    before, marked, after = (printable(part).replace("\t", _TAB) for part in (before, marked, after))
    return before, marked, after


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _cells(text: str) -> int:
    from wcwidth import width

    return width(text)
