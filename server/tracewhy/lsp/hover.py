"""The case against one suspect, as markdown or plain text. Its only links are ours, and lead to project files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from lsprotocol import types

from tracewhy.lsp import words
from tracewhy.lsp.explanation import Explanation, Mark, Ranked
from tracewhy.model import Location, Suspect
from tracewhy.render import answer, markdown
from tracewhy.render.text import band_name, percent, shown_name

MAX_OTHERS = 4
_MARKUP = re.compile(r"\\(?P<escaped>.)|(`++)(?P<pad> ?)(?P<code>.+?)(?P=pad)(?<!`)\2(?!`)|\]\([^)]*\)|[*\[]")


def hover(explanation: Explanation, params: types.HoverParams, preferred: str | None) -> types.Hover | None:
    for ranked in explanation.suspects_in(params.text_document.uri):
        if ranked.mark.range.start <= params.position <= ranked.mark.range.end:
            text = "\n\n".join(filter(None, _paragraphs(explanation, ranked)))
            if preferred == types.MarkupKind.Markdown:
                return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), ranked.mark.range)
            return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, _plain(text)), ranked.mark.range)
    return None


def _plain(text: str) -> str:
    """Take off the markup that this module writes. All other text is escaped or stands in a code span."""
    return _MARKUP.sub(lambda found: found["escaped"] or found["code"] or "", text)


def _paragraphs(explanation: Explanation, ranked: Ranked) -> Iterator[str]:
    report, suspect = explanation.report, ranked.suspect
    if doubt := answer.no_answer(report):
        yield f"**{markdown.escape(doubt[0])}:** {_sentence(doubt[1])}"
    elif answer.lacks_cause(report):
        yield f"**{answer.NO_CAUSE}.** This is a place to start."
    name = shown_name(suspect.function)
    yield (
        f"**Suspect {ranked.rank} of {len(answer.suspects(report))}** · {name and f'{markdown.code(name)} · '}"
        f"{markdown.escape(percent(suspect.confidence))}, {band_name(suspect)} confidence"
    )
    if ranked.mark.stale:
        yield "*This line has changed since the failure was explained.*"
    yield "\n".join(_evidence(suspect))
    yield from _advice(explanation, suspect)
    if (failure := explanation.failure_of(suspect)) and (values := answer.failing_values(failure.errors[0])):
        shown = (markdown.code(words.plain(f"{held} = {value}")) for held, value in values)
        yield f"**On the failing line:** {', '.join(shown)}"
    if commit := suspect.last_commit or explanation.commits.get(suspect.location):
        details = markdown.escape(f"{commit.subject} ({commit.author}, {commit.date[:10]})")
        yield f"**Last changed** in {markdown.code(commit.id[:8])}: {details}"
    others = [other for other in explanation.suspects() if other.rank != ranked.rank]
    links = [_other(other) for other in others[:MAX_OTHERS]]
    if len(others) > MAX_OTHERS:
        links.append(f"{len(others) - MAX_OTHERS} more")
    if links:
        yield "**Other suspects:** " + " · ".join(links)
    # Last, as it is the longest and an editor shows only the top of a hover.
    if path := answer.value_path(suspect):
        yield "**The value's path**"
        yield "\n".join(
            f"{n}. {_place(explanation, step.location)} {_sentence(step.text)}" for n, step in enumerate(path, 1)
        )


def _other(ranked: Ranked) -> str:
    name = shown_name(ranked.suspect.function) or words.short_name(ranked.suspect.definition)
    link = _link(f"{ranked.rank}. {name}", ranked.mark)
    return f"{link} {markdown.escape(percent(ranked.suspect.confidence))}"


def _evidence(suspect: Suspect) -> Iterator[str]:
    for evidence in answer.supporting(suspect):
        yield f"- {_sentence(evidence.text)}"
    for evidence in answer.opposing(suspect):
        yield f"- *Against:* {_sentence(evidence.text)}"


def _advice(explanation: Explanation, suspect: Suspect) -> Iterator[str]:
    def is_inside(location: Location) -> bool:
        definition = suspect.definition
        return location.file == suspect.file and definition.first_line <= location.line <= definition.last_line

    advice = explanation.report.advice
    if suspect.fix:
        yield f"**Fix:** {_sentence(suspect.fix.title)}"
    if hypothesis := next((each for each in advice.hypotheses if is_inside(each.location)), None):
        yield f"**To confirm:** {_sentence(hypothesis.check)}"
    elif stop := next((each for each in advice.breakpoints if is_inside(each.location) and each.watch), None):
        watches = ", ".join(map(markdown.code, stop.watch))
        yield f"**Break** at {_place(explanation, stop.location)} and watch {watches}."


def _place(explanation: Explanation, location: Location) -> str:
    mark = explanation.mark_line(location)
    return _link(f"{PurePosixPath(location.file).name}:{mark.line}", mark)


def _link(text: str, mark: Mark) -> str:
    return f"[{markdown.escape(text)}]({mark.link.replace('(', '%28').replace(')', '%29')})"


def _sentence(text: str) -> str:
    return markdown.sentence(words.plain(text, 600))
