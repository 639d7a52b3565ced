"""What the formats for people agree to say first, and what they choose to show."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tracewhy.model import Error, Evidence, Fix, Report, Step, Suspect, Verdict
from tracewhy.text.masking import mask_value

NO_CAUSE = "No cause found"

_WORTH_SHOWING = 0.03
_VALUES = 6
# Plain strings, a comment, and the name that the line assigns to.
_NOT_READ = re.compile(r"""(?<![fF])(["']).*?\1|#.*|^[\w.]+\s*=(?!=)""")
_OPAQUE = re.compile(r"<[\w.]+ object[^<>]*>")
_LEADS = {Verdict.CANNOT_TELL: "Cannot tell", Verdict.OUTSIDE_CODE: "The cause seems to lie outside the code"}


def no_answer(report: Report) -> tuple[str, str] | None:
    """The verdict in words and its reason, unless the report names a culprit."""
    if report.verdict is Verdict.SUSPECTS and report.suspects:
        return None
    return _LEADS.get(report.verdict, _LEADS[Verdict.CANNOT_TELL]), report.reason or report.summary


def suspects(report: Report) -> tuple[Suspect, ...]:
    """Long shots are left out once there is a better suspect."""
    return tuple(each for each in report.suspects if each.confidence >= _WORTH_SHOWING) or report.suspects


def lacks_cause(report: Report) -> bool:
    """The suspects are only places to start."""
    return no_answer(report) is None and report.suspects[0].diagnosis is None


def failing_values(error: Error, source: str = "") -> list[tuple[str, str]]:
    """The captured values that the project's innermost line reads. `source` is that line, if the trace lacks it."""
    printed = next((frame.printed for frame in error.frames if frame.location), None)
    if printed is None or not (line := printed.source or source.strip()):
        return []
    code = _NOT_READ.sub(" ", line)
    return [
        (name, mask_value(name, value))
        for name, value in printed.values
        if re.search(rf"(?<![\w.]){re.escape(name)}(?!\w)", line if "[" in name else code)
        and not _OPAQUE.fullmatch(value)
    ][:_VALUES]


def leads_title(report: Report) -> str:
    """What to call the suspects of a report that names no culprit."""
    return "Nearest code" if report.verdict is Verdict.OUTSIDE_CODE else "Weak leads"


def supporting(suspect: Suspect) -> list[Evidence]:
    """Beside a diagnosis, the hints that only led to its place have nothing to add."""
    found = [evidence for evidence in suspect.evidence if evidence.weight >= 0 and evidence.is_for_people]
    is_settled = suspect.diagnosis and (suspect.diagnosis.is_settled or (suspect.fix and suspect.fix.verified))
    return [each for each in found if not is_settled or each.kind in ("diagnosis", "observed_value", "shared_cause")]


def opposing(suspect: Suspect) -> list[Evidence]:
    return [evidence for evidence in suspect.evidence if evidence.weight < 0 and evidence.is_for_people]


def value_path(suspect: Suspect) -> Sequence[Step]:
    """The hops of the strongest evidence that has any, from the failure back to the suspect."""
    return next((each.path for each in suspect.evidence if each.is_for_people and len(each.path) > 1), ())


def related(suspect: Suspect) -> Sequence[Step]:
    """The further places that a diagnosis lists, unless its claim has named them."""
    found = suspect.diagnosis
    return (
        [step for step in found.related if not re.search(rf"{re.escape(str(step.location))}\b", found.claim)]
        if found
        else ()
    )


def finding(report: Report) -> str:
    """That the failure comes and goes, which matters more than any suspect."""
    return report.experiment.finding if report.experiment else ""


def fix_label(fix: Fix) -> str:
    return "Verified fix" if fix.verified else "Fix"


def caveats(report: Report) -> list[str]:
    account = [report.experiment.summary] if report.experiment else []
    return [
        *account,
        *report.notices,
        *(["The analysis stopped early, so suspects may be missing."] * report.incomplete),
    ]
