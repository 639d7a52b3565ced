"""A report as one story per cause. A story is itself a report, of the failures that share that cause."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tracewhy.model import Advice, Cause, Failure, Report, Verdict
from tracewhy.rank.causes import is_warning, signature
from tracewhy.text.sentences import count


def stories(report: Report, *, with_warnings: bool = False) -> list[Report]:
    """The causes, clearest first, and then the failures that were not ranked, which have no summary."""
    if not report.causes:
        return [report]
    explained = {number for cause in report.causes for number in cause.failures}
    rest: dict[object, list[int]] = {}
    for number, failure in enumerate(report.failures):
        if number not in explained and (with_warnings or not is_warning(failure)):
            rest.setdefault(signature(failure), []).append(number)
    unranked = (Cause(tuple(numbers), Verdict.CANNOT_TELL, "", None, "", (), Advice()) for numbers in rest.values())
    return [_story(report, cause) for cause in (*report.causes, *unranked)]


def _story(report: Report, cause: Cause) -> Report:
    return replace(
        report,
        failures=tuple(report.failures[number] for number in cause.failures),
        verdict=cause.verdict,
        summary=cause.summary,
        outside=cause.outside,
        reason=cause.reason,
        suspects=cause.suspects,
        advice=cause.advice,
        causes=(),
    )


def joined(told: Sequence[Report]) -> Report:
    """The reverse of `stories`. The first of them speaks for the whole."""
    failures: list[Failure] = []
    causes = []
    for story in told:
        if story.summary and story.failures:
            causes.append(Cause.of(tuple(range(len(failures), len(failures) + len(story.failures))), story))
        failures += story.failures
    return replace(told[0], failures=tuple(failures), causes=tuple(causes))


def tally(told: Sequence[Report]) -> str:
    """Such as `3 failures, 2 causes`."""
    causes = sum(bool(story.summary) for story in told)
    unranked = sum(len(story.failures) for story in told if not story.summary) + told[0].failures_omitted
    parts = [count(sum(len(story.failures) for story in told) + told[0].failures_omitted, "failure")]
    if causes:
        parts += [count(causes, "cause"), f"{unranked:,} not ranked" * bool(unranked)]
    return ", ".join(filter(None, parts))
