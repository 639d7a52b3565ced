"""Say first whether there is an answer at all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.model import Definition, Diagnosis, Origin, Report, Suspect, Verdict
from tracewhy.rank.candidates import Candidates
from tracewhy.rank.relevance import is_problem_report
from tracewhy.signals.catalog import Named, Quoted, Stack
from tracewhy.syntax.languages import language_of
from tracewhy.text.sentences import Phrase, say
from tracewhy.text.words import terms_of

_STANDS_OUT_FROM = 0.12
_STANDS_OUT_UNPLACED_FROM = 0.5  # when nothing but its words ties a trace to the project
_RELATED_FROM = 0.5  # the share of a text's words that the project must use


def is_unrelated(case: Case, candidates: Candidates, diagnoses: Sequence[Diagnosis]) -> bool:
    """A trace that nothing ties to the project, or a text that reports no problem of it. Neither gets suspects."""
    found = [item for observations in candidates.values() for item in observations]
    is_any_enough = case.failure is None or case.is_cut_short
    if case.frames or any(diagnosis.is_settled or is_any_enough for diagnosis in diagnoses if diagnosis.file):
        return False
    is_quoted = any(item.signal.family is Quoted and item.strength >= 0.5 for item in found)
    if case.failure and not case.has_prose:
        frames = [frame for error in case.failure.errors for frame in error.frames]
        is_echoed = any(item.signal.family is Stack for item in found)
        # What was typed at a prompt names no file, but may still fail on one of the project's classes.
        is_typed_in = not any(language_of(frame.printed.file or "") for frame in frames)
        is_ours = any(f.origin is Origin.IN_PROJECT for f in frames) or (is_typed_in and case.offending_classes)
        return bool(frames) and not (is_quoted or is_echoed or is_ours or case.test)
    if not (case.failure or is_problem_report(case.prose) or (is_quoted and case.prose.strip().count("\n") < 1)):
        return True
    is_named = any(item.signal.family is Named and item.strength >= 0.5 for item in found)
    # Two of its words in one name tie a text to a small project, however many other words it has.
    is_echoed = any(
        len(case.text.shared_terms(d)) > 1 and _name_matches(case, d)
        for best in case.text.best.values()
        for d in best[:3]
    )
    return not (is_quoted or is_named or is_echoed) and case.text.known_share(case.prose) < _RELATED_FROM


def _name_matches(case: Case, definition: Definition) -> bool:
    return not case.text.shared_terms(definition).isdisjoint(terms_of(definition.name))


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
        place = Phrase("{1} in {0}" if top.has_name else "{1}", top.definition, top.location)
        template = "Look at {}: {!s}." if top.diagnosis else "No cause found. Start at {}: {!s}."
        summary = say(template, place, top.summary)
        return replace(report, verdict=Verdict.SUSPECTS, summary=summary)
    if case.failure is None and top is None:
        reason = "the text holds no stack trace, and does not seem to report a problem in this project."
    else:
        reason = (
            "no frame of the trace lies in this project."
            if case.failure and not case.on_stack
            else "no place stands out."
        )
    return replace(report, verdict=Verdict.CANNOT_TELL, reason=reason, summary=f"Cannot tell: {reason}")


def _stands_out(case: Case, top: Suspect) -> bool:
    if any(frame.definition == top.definition and not frame.is_test for frame in case.frames):
        return True  # the line that failed is always a place to start
    frames = [frame for stack in case.stacks for frame in stack.error.frames]
    if not frames or case.has_prose or top.diagnosis or any(f.location or f.definition or f.candidates for f in frames):
        return top.confidence >= _STANDS_OUT_FROM
    # A bare trace none of whose frames could be the project's: most often the root is wrong.
    families = {language.family for frame in frames if (language := language_of(frame.printed.file or ""))}
    own = case.workspace.language(top.file)
    return top.confidence >= _STANDS_OUT_UNPLACED_FROM and (
        not families or (own is not None and own.family in families)
    )
