"""The parts of a pack that are not code, each taken from the masked report and cut to its share of the budget."""

from __future__ import annotations

from collections.abc import Iterator

from tracewhy.context.pack import Lead
from tracewhy.model import Error, Report, Suspect
from tracewhy.render import answer, stack
from tracewhy.render.text import headline, one_line, printable
from tracewhy.text.sentences import count

_FAILURES = 5
_ERRORS = 5
_FRAMES = 20
_VALUES = 6
_SENTENCES = 3


def clean(text: str, limit: int = 240) -> str:
    return one_line(text, limit)


def failure_text(report: Report, characters: int) -> str:
    text = "\n".join(_failures(report)) if report.failures else printable(report.prose).strip()
    if len(text) <= characters:
        return text
    kept = text[:characters].rpartition("\n")[0] or text[:characters]
    return f"{kept}\n... ({count(len(text) - len(kept), 'more character')})"


def _failures(report: Report) -> Iterator[str]:
    for failure in report.failures[:_FAILURES]:
        if test := failure.test:
            compared = f": expected {test.expected}, got {test.actual}" if test.expected and test.actual else ""
            yield clean(f"Test {test.name}{compared}", 500)
        if failure.occurrences > 1:
            yield f"Seen {failure.occurrences:,} times:"
        for error in failure.errors[:_ERRORS]:
            yield from _error(error)
        if len(failure.errors) > _ERRORS:
            yield f"... {count(len(failure.errors) - _ERRORS, 'more linked error')}"
    if more := len(report.failures[_FAILURES:]) + report.failures_omitted:
        yield f"... {count(more, 'more failure')}"


def _error(error: Error) -> Iterator[str]:
    yield (f"{stack.RELATIONS[error.relation]}: " if error.relation else "") + clean(headline(error), 600)
    yield from (f"  note: {clean(note)}" for note in error.notes[:_SENTENCES])
    for row in stack.fold(error, _FRAMES):
        if isinstance(row, stack.Gap):
            yield f"  ... {clean(row.text)}"
            continue
        place = f"{row.function} ({row.place})" if row.function else row.place
        yield "  at " + clean(place + (f" [{row.remark}]" if row.remark else ""))
        values = row.frame.printed.values if row.frame.location else ()
        yield from (f"      {clean(f'{name} = {value}', 120)}" for name, value in values[:_VALUES])
        if len(values) > _VALUES:
            yield f"      ... {count(len(values) - _VALUES, 'more value')}"


def lead(suspect: Suspect, *, with_evidence: bool) -> Lead:
    snippet = suspect.snippet
    source = dict(enumerate(snippet.lines, snippet.first_line)).get(suspect.line, "") if snippet else ""
    sentences = [evidence.text for evidence in answer.supporting(suspect)[:_SENTENCES]]
    if path := answer.value_path(suspect):
        sentences.append("Back from the failure, the value passes " + ", ".join(str(step.location) for step in path))
    if suspect.fix:
        label = "Verified fix" if suspect.fix.verified else "Possible fix"
        sentences.append(f"{label}: {suspect.fix.title} {suspect.fix.verified}".strip())
    return Lead(
        printable(suspect.file),
        suspect.line,
        clean(suspect.function),
        int(suspect.confidence * 1000) / 1000,
        clean(source.strip(), 120) if with_evidence else "",
        tuple(clean(text, 400) for text in sentences) if with_evidence else (),
    )
