"""`file:line:col: text`, one place a line, for Vim's quickfix list and Emacs's compilation mode."""

from __future__ import annotations

from tracewhy.model import Report
from tracewhy.render import answer
from tracewhy.render.text import headline, one_line, percent, shown_name

_TEXT_LENGTH = 300


def render(report: Report, *, prefix: str = "") -> str:
    """The suspects, best first, then the project's frames, innermost first. Columns count from 1."""
    lines = []

    def add(file: str, line: int, column: int, text: str) -> None:
        lines.append(f"{one_line(prefix + file)}:{line}:{column}: {one_line(text, _TEXT_LENGTH)}\n")

    verdict = answer.no_answer(report)
    label = f"{verdict[0].lower()}; weak lead" if verdict else "suspect"
    for rank, suspect in enumerate(answer.suspects(report), 1):
        name = shown_name(suspect.function)
        column = suspect.span.column + 1 if suspect.span.line == suspect.line else 1
        doubt = f"{answer.NO_CAUSE.lower()}; " * (rank == 1 and answer.lacks_cause(report))
        fix = f". {answer.fix_label(suspect.fix)}: {suspect.fix.title}" if suspect.fix else ""
        text = f"{label} {rank} ({percent(suspect.confidence)}){name and f' in {name}'}: {doubt}{suspect.summary}{fix}"
        add(suspect.file, suspect.line, column, text)
    for failure in report.failures:
        for error in failure.errors:
            placed = {frame.location: frame for frame in error.frames if frame.location}
            for depth, (location, frame) in enumerate(placed.items()):
                caller = shown_name(
                    frame.definition.qualified_name if frame.definition else frame.printed.function or ""
                )
                add(location.file, location.line, 1, f"called from {caller or 'here'}" if depth else headline(error))
    return "".join(lines)
