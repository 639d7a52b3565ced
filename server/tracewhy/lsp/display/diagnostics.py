"""The marks in the text: frames as soon as they are placed, suspects once they are ranked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lsprotocol import types

from tracewhy.lsp.display import words
from tracewhy.lsp.state.explanation import TOP_SUSPECTS, Explanation, Mark, Ranked, placed_frames
from tracewhy.model import Band, Failure, Location, Suspect, Verdict
from tracewhy.render import answer
from tracewhy.render.text import percent
from tracewhy.text.sentences import count

MAX_CHAIN = 8
MAX_FRAME_MARKS = 100


def diagnostics(explanation: Explanation, *, walk_apart: bool) -> dict[str, list[types.Diagnostic]]:
    """With `walk_apart`, the related information hangs on a mark of the failure's own, not on each suspect.

    VS Code prints related information above the hover, where it would push the evidence out of sight.
    """
    if explanation.is_quiet:
        return {}
    suspects = explanation.suspects()
    found = [(ranked.mark, _for_suspect(explanation, ranked, walk=not walk_apart)) for ranked in suspects]
    if not suspects:
        found += islice(_for_frames(explanation), MAX_FRAME_MARKS)
    elif walk_apart:
        found += _for_failure(explanation, suspects[0].suspect)
    by_uri = defaultdict(list)
    for mark, diagnostic in found:
        by_uri[mark.uri].append(diagnostic)
    return dict(by_uri)


def _for_suspect(explanation: Explanation, ranked: Ranked, *, walk: bool) -> types.Diagnostic:
    suspect = ranked.suspect
    failure = explanation.failure_of(suspect)
    name = failure and words.error_name(failure.errors[0])
    subject = f" for {words.plain(name, 60)}" if name else ""
    doubt = f"{answer.NO_CAUSE.lower()}; " * (ranked.rank == 1 and answer.lacks_cause(explanation.report))
    message = (
        f"Suspect {ranked.rank} ({percent(suspect.confidence)}){subject}: {doubt}{words.sentence(suspect.summary)}"
    )
    message += f" ({explanation.which_cause})" * bool(explanation.which_cause)
    related = _walk(explanation, suspect) if walk else []
    return _diagnostic(ranked.mark, message, _severity(explanation, ranked), related)


def _for_failure(explanation: Explanation, best: Suspect) -> Iterator[tuple[Mark, types.Diagnostic]]:
    failure = explanation.failure_of(best)
    if failure and (raised := next(placed_frames(failure), None)):
        line = explanation.mark_line(raised[1])
        # At the end of the line, clear of a suspect's expression.
        mark = replace(line, range=types.Range(line.range.end, line.range.end))
        headline = words.headline(failure.errors[0])
        yield mark, _diagnostic(mark, headline, types.DiagnosticSeverity.Information, _walk(explanation, best))


def _walk(explanation: Explanation, suspect: Suspect) -> list[types.DiagnosticRelatedInformation]:
    failure = explanation.failure_of(suspect)
    path = [_related(explanation, step.location, step.text) for step in answer.value_path(suspect)]
    path += [_related(explanation, step.location, step.text) for step in answer.related(suspect)]
    return path + (_call_chain(explanation, failure) if failure else [])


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
            verb = "called from" if depth else f"{words.plain(words.error_name(error) or 'stopped', 60)} in"
            links.append((location, f"{verb} {words.function_of(frame)}"))
    if len(links) > MAX_CHAIN:
        location, text = links[MAX_CHAIN - 1]
        links[MAX_CHAIN - 1 :] = [(location, f"{text}, and {count(len(links) - MAX_CHAIN, 'more frame')}")]
    return [_related(explanation, location, text) for location, text in links]


def _related(explanation: Explanation, location: Location, text: str) -> types.DiagnosticRelatedInformation:
    return types.DiagnosticRelatedInformation(explanation.mark_line(location).location, words.sentence(text))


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
