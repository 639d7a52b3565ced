"""The case against one suspect, short enough to need no scrolling. Every link in it is one that we made."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from lsprotocol import types

from tracewhy.lsp.display import fixes, words
from tracewhy.lsp.state.documents import uri_of
from tracewhy.lsp.state.explanation import NAMED_PLACE, Abilities, Explanation, Ranked
from tracewhy.model import Fix, Location
from tracewhy.render import answer, markdown
from tracewhy.render.text import band_name, percent, shown_name, split_code

# What VS Code shows of a hover below the diagnostic, in a small window. A paragraph's margin takes half a row.
_ROWS = 10.5
_COLUMNS = 72
_REASONS = 2
_OTHERS = 3
_HOPS = 5
_MARKUP = re.compile(r"\\(?P<escaped>.)|(`++)(?P<pad> ?)(?P<code>.+?)(?P=pad)(?<!`)\2(?!`)|\]\([^)]*\)|[*\[]")


@dataclass(frozen=True, slots=True)
class _Paragraph:
    text: str
    is_essential: bool = False


def hover(
    explanation: Explanation, params: types.HoverParams, preferred: str | None, abilities: Abilities
) -> types.Hover | None:
    for ranked in explanation.suspects_in(params.text_document.uri):
        if ranked.mark.range.start <= params.position <= ranked.mark.range.end:
            paragraphs = [each for each in _paragraphs(explanation, ranked, abilities) if each.text]
            text = "\n\n".join(_fitted(paragraphs) if abilities.has_view else (each.text for each in paragraphs))
            if preferred == types.MarkupKind.Markdown:
                return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), ranked.mark.range)
            return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, _plain(text)), ranked.mark.range)
    return None


def _plain(text: str) -> str:
    """Take off the markup that this module writes. All other text is escaped or stands in a code span."""
    return _MARKUP.sub(lambda found: found["escaped"] or found["code"] or "", text)


def _fitted(paragraphs: list[_Paragraph]) -> Iterator[str]:
    """Those that are not essential share the room that is left, in their order. The report has them all."""

    def rows(paragraph: _Paragraph) -> float:
        return 0.5 + sum(len(line) // _COLUMNS + 1 for line in _plain(paragraph.text).split("\n"))

    room = _ROWS - sum(rows(each) for each in paragraphs if each.is_essential)
    for paragraph in paragraphs:
        if paragraph.is_essential or rows(paragraph) <= room:
            room -= 0 if paragraph.is_essential else rows(paragraph)
            yield paragraph.text


def _paragraphs(explanation: Explanation, ranked: Ranked, abilities: Abilities) -> Iterator[_Paragraph]:
    report, suspect = explanation.report, ranked.suspect
    if not abilities.has_view:  # VS Code shows the diagnostic, which says the same, in this hover
        yield _Paragraph(_heading(explanation, ranked))
    if doubt := answer.no_answer(report):
        yield _Paragraph(f"**{markdown.escape(doubt[0])}:** {_sentence(explanation, doubt[1])}", is_essential=True)
    reasons = [_sentence(explanation, each.text) for each in answer.supporting(suspect) if each.kind != "shared_cause"]
    yield from (_Paragraph(text, is_essential=not n) for n, text in enumerate(reasons[:_REASONS]))
    yield _Paragraph(_next_step(explanation, ranked, abilities), is_essential=bool(suspect.fix))
    yield _Paragraph(_sentence(explanation, report.advice.meaning) if ranked.rank == 1 else "")
    yield _Paragraph(_path(explanation, ranked), is_essential=True)
    yield _Paragraph(_values(explanation, ranked))
    if found := explanation.definitions.get(suspect.location):
        links = (_link(name, f"{uri_of(Path(path))}#L{line}") for name, path, line in found)
        yield _Paragraph(f"**In the library:** {' · '.join(links)}")
    for evidence in answer.opposing(suspect)[:1]:
        yield _Paragraph(f"*Against:* {_sentence(explanation, evidence.text)}")
    yield _Paragraph(_others(explanation, ranked))
    commit = suspect.last_commit or explanation.commits.get(suspect.location)
    if commit and commit.id[:7] not in "".join(reasons[:_REASONS]):
        details = markdown.escape(f"{words.plain(commit.subject, 50)} ({commit.author}, {commit.date[:10]})")
        yield _Paragraph(f"**Last changed** in {markdown.code(commit.id[:8])}: {details}")


def _heading(explanation: Explanation, ranked: Ranked) -> str:
    suspect, name = ranked.suspect, shown_name(ranked.suspect.function)
    parts = [
        f"**Suspect {ranked.rank} of {len(answer.suspects(explanation.report))}**",
        explanation.which_cause,
        name and markdown.code(name),
        f"{markdown.escape(percent(suspect.confidence))}, {band_name(suspect)} confidence",
        f"**{answer.NO_CAUSE}.** This is a place to start." * answer.lacks_cause(explanation.report),
        "*This line has changed since the failure was explained.*" * ranked.mark.stale,
    ]
    return " · ".join(filter(None, parts))


def _next_step(explanation: Explanation, ranked: Ranked, abilities: Abilities) -> str:
    """A fix is confirmed by trying it. A check beside it would speak of the code as it is, and seem to contradict."""
    suspect, advice = ranked.suspect, explanation.report.advice
    if suspect.fix:
        return _fix(explanation, ranked, abilities, suspect.fix)
    if hypothesis := next((each for each in advice.hypotheses if each.location == suspect.location), None):
        return f"**To confirm:** {_sentence(explanation, hypothesis.check)}"
    lines = range(suspect.definition.first_line, suspect.definition.last_line + 1)
    for stop in advice.breakpoints:
        if stop.watch and stop.location.file == suspect.file and stop.location.line in lines:
            watches = ", ".join(map(markdown.code, stop.watch))
            return f"**Break** at {_place(explanation, stop.location)} and watch {watches}."
    return ""


def _fix(explanation: Explanation, ranked: Ranked, abilities: Abilities, fix: Fix) -> str:
    def applying(text: str, *, rerun: bool) -> str:
        argument = quote(json.dumps([fixes.reference(explanation, ranked, rerun=rerun)]))
        return f"[{text}](command:{fixes.APPLY}?{argument})"

    label, proof = f"**{answer.fix_label(fix)}:**", _sentence(explanation, fix.verified)
    if not (abilities.has_view and fixes.edit_for(explanation, ranked)):
        return f"{label} {_sentence(explanation, fix.title)} {proof}".strip()
    links = [applying(markdown.sentence(words.plain(fix.title.removesuffix("."), 600)), rerun=False)]
    links += [applying("Apply and rerun", rerun=True)] * abilities.can_rerun(explanation)
    return f"{label} {' · '.join(filter(None, (*links, proof)))}"


def _path(explanation: Explanation, ranked: Ranked) -> str:
    places = [_place(explanation, at) for at in dict.fromkeys(s.location for s in answer.value_path(ranked.suspect))]
    if len(places) > _HOPS:
        places[_HOPS - 2 : -1] = [f"{len(places) - _HOPS + 1} more"]
    return f"**Back from the failure:** {' → '.join(places)}" if len(places) > 1 else ""


def _values(explanation: Explanation, ranked: Ranked) -> str:
    failure = explanation.failure_of(ranked.suspect)
    values = explanation.failing_values(failure) if failure else []
    shown = (markdown.code(words.plain(f"{held} = {value}", 60)) for held, value in values)
    return f"**On the failing line:** {', '.join(shown)}" if values else ""


def _others(explanation: Explanation, ranked: Ranked) -> str:
    links = [
        f"{_link(f'{other.rank}. {words.short_name(other.suspect.definition)}', other.mark.link)} "
        + markdown.escape(percent(other.suspect.confidence))
        for other in explanation.suspects()
        if other.rank != ranked.rank
    ]
    links[_OTHERS:] = [f"{len(links) - _OTHERS} more"] * (len(links) > _OTHERS)
    return f"**Other suspects:** {' · '.join(links)}" if links else ""


def _place(explanation: Explanation, location: Location) -> str:
    mark = explanation.mark_line(location)
    return _link(f"{PurePosixPath(location.file).name}:{mark.line}", mark.link)


def _link(text: str, target: str) -> str:
    return f"[{markdown.escape(text)}]({target.replace('(', '%28').replace(')', '%29')})"


def _sentence(explanation: Explanation, text: str) -> str:
    """Each place of the project that it names is a link to where that line is now."""
    parts = []
    for stretch, is_code in split_code(words.plain(text, 600)):
        if is_code:
            parts.append(markdown.code(stretch))
            continue
        position = 0
        for found in NAMED_PLACE.finditer(stretch):
            if found[1] in explanation.files:
                before = markdown.escape_part(stretch[position : found.start()])
                # After an exclamation mark a link would be an image.
                parts += [re.sub("!$", r"\\!", before), _place(explanation, Location(found[1], int(found[2])))]
                position = found.end()
        parts.append(markdown.escape_part(stretch[position:]))
    return "".join(parts)
