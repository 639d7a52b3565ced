"""Say first whether there is an answer at all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.model import Diagnosis, Report, Suspect, Verdict
from tracewhy.rank.candidates import Candidates
from tracewhy.signals.catalog import Named, Quoted
from tracewhy.syntax.languages import language_of
from tracewhy.text.sentences import say

_STANDS_OUT_FROM = 0.12
_STANDS_OUT_UNPLACED_FROM = 0.5  # when nothing but its words ties a trace to the project
_RELATED_FROM = 0.5  # the share of a text's words that the project must use


def is_unrelated(case: Case, candidates: Candidates, diagnoses: Sequence[Diagnosis]) -> bool:
    """Prose that names nothing in the project and mostly uses words that it does not."""
    observations = (item for found in candidates.values() for item in found)
    if case.failure or diagnoses or any(o.signal.family in (Named, Quoted) and o.strength >= 0.5 for o in observations):
        return False
    return case.text.known_share(case.prose) < _RELATED_FROM


def conclude(report: Report, case: Case, diagnoses: Sequence[Diagnosis]) -> Report:
    top = report.suspects[0] if report.suspects else None
    is_settled = top is not None and top.diagnosis is not None and top.diagnosis.is_settled
    if not is_settled and (
        outside := next((each for each in sorted(diagnoses, key=lambda d: not d.entry) if each.file is None), None)
    ):
        reason = " ".join(filter(None, (f"{outside.summary}.", outside.fix.title if outside.fix else "")))
        summary = f"The cause seems to lie outside the code: {reason}"
        return replace(report, verdict=Verdict.OUTSIDE_CODE, outside=outside, reason=reason, summary=summary)
    if top and _stands_out(case, top):
        summary = say("Look at {}, {}: {!s}.", top.definition, top.location, top.summary)
        return replace(report, verdict=Verdict.SUSPECTS, summary=summary)
    if case.failure is None and top is None:
        reason = "the text holds no stack trace, and nothing in it matches this project."
    else:
        reason = (
            "no frame of the trace lies in this project."
            if case.failure and not case.on_stack
            else "no place stands out."
        )
    return replace(report, verdict=Verdict.CANNOT_TELL, reason=reason, summary=f"Cannot tell: {reason}")


def _stands_out(case: Case, top: Suspect) -> bool:
    frames = [frame for stack in case.stacks for frame in stack.error.frames]
    if not frames or case.has_prose or top.diagnosis or any(f.location or f.definition or f.candidates for f in frames):
        return top.confidence >= _STANDS_OUT_FROM
    # A bare trace none of whose frames could be the project's: most often the root is wrong.
    families = {language.family for frame in frames if (language := language_of(frame.printed.file or ""))}
    own = case.workspace.language(top.file)
    return top.confidence >= _STANDS_OUT_UNPLACED_FROM and (
        not families or (own is not None and own.family in families)
    )
