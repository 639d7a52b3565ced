"""The unit that unwrappers rewrite and readers consume."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from textwrap import dedent

from tracewhy.parse.limits import join_message


@dataclass(slots=True)
class Line:
    number: int  # in the input; the lines of an escaped record share theirs
    text: str


def indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def joined(lines: Sequence[Line]) -> str:
    return "\n".join([line.text for line in lines])


def dedented_message(lines: Sequence[Line]) -> str:
    """The lines as one message, without the indentation that they share."""
    return join_message(dedent(joined(lines)).split("\n"))


def text_at(lines: Sequence[Line], index: int) -> str:
    """The line's text, or nothing beyond either end."""
    return lines[index].text if 0 <= index < len(lines) else ""


def lines_with(text: str, patterns: Iterable[re.Pattern[str]]) -> list[int]:
    """The indexes of the lines of `text` in which a match starts.

    Patterns that open with a literal search a whole text far faster than a loop can look at its lines.
    """
    offsets = sorted([match.start() for pattern in patterns for match in pattern.finditer(text)])
    indexes: list[int] = []
    index = counted = 0
    for offset in offsets:
        index += text.count("\n", counted, offset)
        counted = offset
        if not indexes or indexes[-1] != index:
            indexes.append(index)
    return indexes


def claim(lines: Sequence[Line]) -> tuple[int, int]:
    """Blank the lines, so that neither a later reader nor the prose sees them. Returns their span in the input."""
    numbers = [line.number for line in lines if line.text] or [lines[0].number]
    for line in lines:
        line.text = ""
    return min(numbers), max(numbers)
