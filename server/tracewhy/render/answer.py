"""What the formats for people agree to say first, and what they choose to show."""

from __future__ import annotations

from collections.abc import Sequence

from tracewhy.model import Evidence, Report, Step, Suspect, Verdict

_LEADS = {Verdict.CANNOT_TELL: "Cannot tell", Verdict.OUTSIDE_CODE: "The cause seems to lie outside the code"}


def no_answer(report: Report) -> tuple[str, str] | None:
    """The verdict in words and its reason, unless the report names a culprit."""
    if report.verdict is Verdict.SUSPECTS and report.suspects:
        return None
    return _LEADS.get(report.verdict, _LEADS[Verdict.CANNOT_TELL]), report.reason or report.summary


def leads_title(report: Report) -> str:
    """What to call the suspects of a report that names no culprit."""
    return "Nearest code" if report.verdict is Verdict.OUTSIDE_CODE else "Weak leads"


def supporting(suspect: Suspect) -> list[Evidence]:
    return [evidence for evidence in suspect.evidence if evidence.weight >= 0 and evidence.is_for_people]


def opposing(suspect: Suspect) -> list[Evidence]:
    return [evidence for evidence in suspect.evidence if evidence.weight < 0 and evidence.is_for_people]


def value_path(suspect: Suspect) -> Sequence[Step]:
    """The hops of the strongest evidence that has any, from the failure back to the suspect."""
    return next((evidence.path for evidence in suspect.evidence if len(evidence.path) > 1), ())


def caveats(report: Report) -> list[str]:
    return [*report.notices, *(["The analysis stopped early, so suspects may be missing."] * report.incomplete)]
