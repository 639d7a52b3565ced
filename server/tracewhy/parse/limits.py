"""How much of an input is kept, and the count of what was not. docs/inputs.md states the same numbers."""

from __future__ import annotations

from dataclasses import dataclass

PIECE = 1 << 20  # characters read at a time; an input no longer than this is read whole
RAW_LINE = 4 << 20  # characters of one input line, which may be a whole JSON or XML document
EXCERPT = 8 << 20  # characters parsed together
LINE = 2_000  # characters of one line once unwrapped
FRAMES = 2_000  # of one error
OUTER_FRAMES = 200  # how many of those come from the outer end of a longer stack
ERRORS = 200  # of one failure
FAILURES = 100  # distinct ones in a report
MESSAGE_LINES = 60
VALUES = 100  # of one frame
PROSE = 50_000  # characters


@dataclass(slots=True)
class LeftOut:
    long_lines: int = 0
    errors: int = 0
    prose: int = 0
    splits: int = 0

    def notices(self) -> tuple[str, ...]:
        sentences = (
            (self.long_lines, f"Input lines cut at the limit of {RAW_LINE:,} characters"),
            (self.errors, f"Linked errors left out past the limit of {ERRORS} per failure"),
            (self.prose, f"Characters of text outside the traces left out past the limit of {PROSE:,}"),
            (self.splits, f"Places where a trace may be split, at the limit of {EXCERPT:,} characters without a break"),
        )
        return tuple(f"{sentence}: {count:,}." for count, sentence in sentences if count)


def clip(text: str) -> str:
    return text if len(text) <= LINE else f"{text[:LINE]}… [{len(text) - LINE:,} more characters]"


def join_message(lines: list[str]) -> str:
    """The lines of a message as one text, which says so if some are left out."""
    kept = lines[:MESSAGE_LINES]
    if len(lines) > MESSAGE_LINES:
        kept.append(f"… [{len(lines) - MESSAGE_LINES:,} more lines]")
    return "\n".join(kept).strip("\n").rstrip()
