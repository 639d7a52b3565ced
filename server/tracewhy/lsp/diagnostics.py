"""The marks in the text: frames as soon as they are placed, suspects once they are ranked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from lsprotocol import types

from tracewhy.lsp import words
from tracewhy.lsp.explanation import TOP_SUSPECTS, Explanation, Mark, Ranked, placed_frames
from tracewhy.model import Band, Failure, Location, Verdict
from tracewhy.render.text import count, percent

MAX_CHAIN = 8
MAX_FRAME_MARKS = 100


def diagnostics(explanation: Explanation) -> dict[str, list[types.Diagnostic]]:
    by_uri = defaultdict(list)
    if explanation.report.suspects:
        found = [(ranked.mark, _for_suspect(explanation, ranked)) for ranked in explanation.suspects()]
    else:
        found = list(islice(_for_frames(explanation), MAX_FRAME_MARKS))
    for mark, diagnostic in found:
        by_uri[mark.uri].append(diagnostic)
    return dict(by_uri)


def _for_suspect(explanation: Explanation, ranked: Ranked) -> types.Diagnostic:
    suspect = ranked.suspect
    failure = explanation.failure_of(suspect)
    subject = f" for {words.headline(failure.errors[0], 60)}" if failure else ""
    message = f"Suspect {ranked.rank} ({percent(suspect.confidence)}){subject} — {words.plain(suspect.summary)}"
    # Neighbouring pieces of evidence often walk the same hops.
    steps = {step.location: step.text for evidence in reversed(suspect.evidence) for step in evidence.path}
    order = dict.fromkeys(step.location for evidence in suspect.evidence for step in evidence.path)
    related = [_related(explanation, location, steps[location]) for location in order]
    if failure:
        related += _call_chain(explanation, failure)
    return _diagnostic(ranked.mark, message, _severity(explanation, ranked), related)


def _severity(explanation: Explanation, ranked: Ranked) -> types.DiagnosticSeverity:
    if ranked.rank > TOP_SUSPECTS:
        return types.DiagnosticSeverity.Hint
    likely = ranked.suspect.band in (Band.HIGH, Band.MEDIUM) and explanation.report.verdict is Verdict.SUSPECTS
    if likely and not ranked.mark.stale:
        return types.DiagnosticSeverity.Warning
    return types.DiagnosticSeverity.Information


def _for_frames(explanation: Explanation) -> Iterator[tuple[Mark, types.Diagnostic]]:
    seen = set()
    for failure in explanation.report.failures:
        headline = words.headline(failure.errors[0])
        for depth, (_, location) in enumerate(placed_frames(failure)):
            if location in seen:
                continue
            seen.add(location)
            mark = explanation.mark_line(location)
            if depth == 0:
                chain = _call_chain(explanation, failure)
                yield mark, _diagnostic(mark, headline, types.DiagnosticSeverity.Information, chain)
            else:
                yield mark, _diagnostic(mark, f"On the way to {headline}", types.DiagnosticSeverity.Hint, [])


def _call_chain(explanation: Explanation, failure: Failure) -> list[types.DiagnosticRelatedInformation]:
    links = []
    for error in failure.errors:
        frames = [(frame, frame.location) for frame in error.frames if frame.location and not frame.plumbing]
        for depth, (frame, location) in enumerate(frames):
            verb = "called from" if depth else f"{words.plain(error.type or 'stopped', 60)} in"
            links.append((location, f"{verb} {words.function_of(frame)}"))
    if len(links) > MAX_CHAIN:
        location, text = links[MAX_CHAIN - 1]
        links[MAX_CHAIN - 1 :] = [(location, f"{text}, and {count(len(links) - MAX_CHAIN, 'more frame')}")]
    return [_related(explanation, location, text) for location, text in links]


def _related(explanation: Explanation, location: Location, text: str) -> types.DiagnosticRelatedInformation:
    return types.DiagnosticRelatedInformation(explanation.mark_line(location).location, words.plain(text))


def _diagnostic(
    mark: Mark, message: str, severity: types.DiagnosticSeverity, related: list[types.DiagnosticRelatedInformation]
) -> types.Diagnostic:
    return types.Diagnostic(
        range=mark.range,
        message=f"Stale, the line has changed. {message}" if mark.stale else message,
        severity=severity,
        source="tracewhy",
        related_information=related or None,
    )
