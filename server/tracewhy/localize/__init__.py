"""Rank the places to fix. It reads the project only through the workspace, and counts its budgets, never seconds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tracewhy.localize.gather import gather
from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.suspects import merge_suspects, rank_suspects
from tracewhy.localize.verdict import conclude, is_unrelated
from tracewhy.model import Failure, Report, Suspect
from tracewhy.recording.coverage import Coverage
from tracewhy.workspace import Workspace

MAX_RANKED_FAILURES = 5


def open_inquiries(report: Report, workspace: Workspace, cancelled: Callable[[], bool] = bool) -> dict[int, Inquiry]:
    """One for each of the failures that get ranked, by its index; or one for the prose, if there is no failure."""
    if not report.failures:
        return {0: Inquiry(workspace, None, report.prose, cancelled)}
    placed = [
        number
        for number, failure in enumerate(report.failures)
        if any(frame.location for error in failure.errors for frame in error.frames)
    ]
    errors = [number for number in placed if not _is_mere_warning(report.failures[number])]
    chosen = (errors or placed)[:MAX_RANKED_FAILURES] or [0]
    return {number: Inquiry(workspace, report.failures[number], report.prose, cancelled) for number in chosen}


def _is_mere_warning(failure: Failure) -> bool:
    return not failure.test and all((e.type or "").endswith("Warning") and len(e.frames) <= 1 for e in failure.errors)


def localize(
    report: Report, workspace: Workspace, since: str | None, coverage: Coverage | None, cancelled: Callable[[], bool]
) -> tuple[Report, Inquiry]:
    """The report with suspects and a verdict, and the inquiry that its first suspect came from."""
    workspace.index.refresh()  # first, so that indexing a big project is not held against the deadline
    inquiries = open_inquiries(report, workspace, cancelled)
    ranked: dict[int, tuple[Suspect, ...]] = {}
    for number, inquiry in inquiries.items():
        findings = gather(inquiry, since, coverage)
        ranked[number] = () if is_unrelated(inquiry) else rank_suspects(findings)
    failures = tuple(replace(failure, suspects=ranked.get(n, ())) for n, failure in enumerate(report.failures))
    suspects = merge_suspects(failures) if failures else ranked[0]
    leading = (
        n for n, found in ranked.items() if suspects and any(s.definition == suspects[0].definition for s in found[:1])
    )
    lead = inquiries[next(leading, next(iter(inquiries)))]
    verdict, summary = conclude(lead, suspects)
    notices = report.notices + (coverage.notices if coverage else ())
    skipped = tuple(dict.fromkeys(notice for inquiry in inquiries.values() for notice in inquiry.skipped))
    notices += skipped
    if len(ranked) == MAX_RANKED_FAILURES and len(failures) > len(ranked):
        notices += (f"Only {len(ranked)} of the {len(failures)} failures were ranked, the most frequent first.",)
    if not workspace.files.whole:
        notices += (
            f"Only the first {len(workspace.files):,} files were listed; name the project's own folder as the root.",
        )
    if workspace.jedi_failed:
        notices += ("jedi did not answer, so methods that share a name were not told apart.",)
    report = replace(report, failures=failures, suspects=suspects, verdict=verdict, summary=summary, notices=notices)
    return replace(report, incomplete=report.incomplete or bool(skipped) or workspace.jedi_failed), lead
