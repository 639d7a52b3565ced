"""From scored candidates and diagnoses to suspects. Sentences are written here, for these few alone."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from tracewhy.diagnose.case import Case
from tracewhy.mistakes.trials import passing_edit
from tracewhy.model import Definition, Diagnosis, Evidence, Failure, Snippet, Suspect
from tracewhy.rank import scoring
from tracewhy.rank.candidates import Candidates, strengths
from tracewhy.rank.causes import raised_in_product
from tracewhy.rank.lines import describe_lines
from tracewhy.rank.scoring import kind_of
from tracewhy.semantics.search import unit_at
from tracewhy.signals.catalog import Flow, Missing, Named, Origin, Ran, Shape, Tried, Words
from tracewhy.signals.signal import Family, Observation
from tracewhy.syntax.languages import TextKind, text_kind
from tracewhy.text.sentences import capitalized, say

MAX_RANKED_FAILURES = 5
MAX_SUSPECTS = 10
_MAX_EVIDENCE = 4
_CONTEXT_LINES = 3
_LEAST_WEIGHT = 0.15
_OFFERED_FROM = 0.5
_ECHO = 0.25  # a test that sees a wrong answer knows less than the crash that was logged beside it
_MERE_RESEMBLANCE = (Words, Named, Shape)  # beside a traceback, these are no reason to show to anyone


def rank_suspects(case: Case, candidates: Candidates, diagnoses: Sequence[Diagnosis]) -> tuple[Suspect, ...]:
    model = scoring.load_model(case, len(candidates))
    scores = [model.score(strengths(observations)) for observations in candidates.values()]
    chances = scoring.probabilities(scores, model.score(scoring.abstain_features(case)))
    best = sorted(zip(candidates, chances, strict=True), key=lambda pair: -pair[1])[:MAX_SUSPECTS]
    circumstances = scoring.calibration_features(case) | {"small": model.smallness}
    confidences = scoring.calibrated([p for _, p in best], circumstances, model.calibration)
    leads = {definition: confidence for (definition, _), confidence in zip(best, confidences, strict=True)}
    diagnosed: dict[Definition, Diagnosis] = {}
    for diagnosis in sorted(diagnoses, key=lambda d: (not d.is_settled, not d.entry, -model.precision(kind_of(d)))):
        if diagnosis.file:
            diagnosed.setdefault(unit_at(case.workspace, diagnosis.file, diagnosis.span.line), diagnosis)
    cured = {d for d in leads if any(item.signal is Tried.CURES for item in candidates[d])}
    precisions = {d: model.precision(kind_of(diagnosis)) for d, diagnosis in diagnosed.items()}
    ranked = scoring.with_diagnoses(leads, precisions, cured)
    suspects = [
        _suspect(case, model, d, ranked[d], candidates.get(d, ()), diagnosed.get(d))
        for d in list(ranked)[:MAX_SUSPECTS]
    ]
    suspects[:1] = (_with_passing_edit(case, suspect) for suspect in suspects[:1])
    return tuple(_as_other_end(suspect, suspects[0]) for suspect in suspects)


def merge_suspects(failures: Sequence[Failure]) -> tuple[Suspect, ...]:
    """One list for several failures, with one entry per definition."""
    ranked = [failure for failure in failures if failure.suspects]
    are_tests = all(failure.test for failure in ranked)
    by_definition: dict[Definition, list[Suspect]] = {}
    crashes = [f for f in ranked if not f.test and (raised_in_product(f) or f.suspects[0].diagnosis)]
    for failure in ranked:
        is_an_echo = crashes and failure.test and not raised_in_product(failure)
        for suspect in failure.suspects:
            share = _ECHO if is_an_echo and not suspect.diagnosis else 1
            by_definition.setdefault(suspect.definition, []).append(
                replace(suspect, confidence=share * suspect.confidence)
            )
    merged = []
    for definition, entries in by_definition.items():
        best = max(entries, key=lambda suspect: suspect.confidence)
        # A diagnosis stands on its own facts, whatever the other failures point to.
        is_crash = any(crash.suspects[0].definition == definition for crash in crashes)
        is_shared = any(failure.test for failure in ranked) and not best.diagnosis and not is_crash
        confidence = scoring.merged_confidence([s.confidence for s in entries], len(ranked), share_a_cause=is_shared)
        leading = sum(failure.suspects[0].definition == definition for failure in ranked)
        which = ("failing tests" if are_tests else "failures") + " that were ranked" * (
            len(ranked) >= MAX_RANKED_FAILURES
        )
        text = f"It is the first suspect of {leading} of the {len(ranked)} {which}."
        evidence = best.evidence + (Evidence("shared_cause", text, 0.0),) * (leading > 1)
        merged.append(replace(best, confidence=round(confidence, 4), evidence=evidence))
    return tuple(sorted(merged, key=lambda suspect: -suspect.confidence)[: 2 * MAX_SUSPECTS])


def _suspect(
    case: Case,
    model: scoring.Model,
    definition: Definition,
    confidence: float,
    observations: Sequence[Observation],
    diagnosis: Diagnosis | None,
) -> Suspect:
    file = case.workspace.file(definition.file)
    source = file.without_comments if text_kind(file.path) is TextKind.ENVIRONMENT else case.workspace.text(file.path)
    reasons = _reasons(model, observations, (Flow, Origin, Missing) if diagnosis else ())
    # A name that the user wrote beside the traceback is worth telling, until there is a diagnosis.
    untold = {*_MERE_RESEMBLANCE} - ({Named} if case.has_prose and not diagnosis else set())
    is_told = [not ((case.frames or weight < 0) and item.signal.family in untold) for item, weight in reasons]
    evidence = [
        Evidence(item.signal.family.KIND, capitalized(say(item.signal.sentence, *item.facts or ())), round(weight, 2),
                 item.path.steps() if item.path else (), told)
        for (item, weight), told in zip(reasons, is_told, strict=True)
    ]  # fmt: skip
    if diagnosis:
        span, summary, precision = diagnosis.span, diagnosis.summary, model.precision(kind_of(diagnosis))
        line = span.line
        # The diagnosis sets the confidence, so no hint beside it counts for more.
        lead_weight = round(-math.log(1 - precision), 2)
        evidence = [replace(each, weight=min(each.weight, lead_weight)) for each in evidence]
        evidence.insert(0, Evidence("diagnosis", diagnosis.claim, lead_weight, diagnosis.facts))
    else:
        lines = describe_lines(case, definition, observations)
        line = max(lines, key=lambda number: model.line_score(lines[number]))
        told = [item for (item, _), told in zip(reasons, is_told, strict=True) if told]
        # The summary stands beside the line, so one that speaks of this line is preferred.
        lead = next((item for item in told if item.line in (line, None)), next(iter(told), None))
        summary = say(lead.signal.summary, *lead.facts or ()) if lead else "a place to start, with no direct evidence"
        marks = [*told, *sorted(observations, key=lambda item: item.signal.name)]
        span = next((item.span for item in marks if item.span and item.line == line), source.span_of(line))
    first = max(line - _CONTEXT_LINES, definition.first_line if definition.is_callable else 1)
    last = min(line + _CONTEXT_LINES, max(definition.last_line, line) if definition.is_callable else len(source.lines))
    change = case.recent_blame.get(definition.file, {}).get(line)
    return Suspect(
        definition=definition,
        line=line,
        span=span if (span.line, span.column) != (span.end_line, span.end_column) else source.span_of(line),
        confidence=round(confidence, 4),
        summary=summary,
        evidence=tuple(evidence),
        snippet=Snippet(first, tuple(source.line(number)[:400] for number in range(first, last + 1))),
        on_stack=definition in case.on_stack,
        fix=diagnosis.fix if diagnosis else None,
        last_commit=change.commit if change else None,
        diagnosis=diagnosis,
    )


def _with_passing_edit(case: Case, first: Suspect) -> Suspect:
    """Many an edit passes by luck, so one is offered only where the ranking points anyway. It adds no confidence."""
    found = None if first.confidence < _OFFERED_FROM else passing_edit(case, first.location)
    if found is None or (first.fix and first.fix.edits):
        return first
    if first.diagnosis:
        return replace(first, fix=found.fix)
    weight = max((each.weight for each in first.evidence), default=0)
    evidence = (Evidence("diagnosis", found.claim, weight), *(e for e in first.evidence if e.kind != Tried.KIND))
    return replace(first, span=found.span, summary=found.summary, evidence=evidence, fix=found.fix, diagnosis=found)


def _as_other_end(suspect: Suspect, first: Suspect) -> Suspect:
    """Where two places disagree, the other one is told so too, since the fix could go there instead."""
    facts = first.diagnosis.facts if first.diagnosis and not suspect.diagnosis else ()
    if suspect.location not in {fact.location for fact in (*facts[:1], *facts[-1:])}:
        return suspect
    weight = max((each.weight for each in suspect.evidence), default=0)
    return replace(suspect, evidence=(replace(first.evidence[0], weight=weight), *suspect.evidence))


def _reasons(
    model: scoring.Model, observations: Sequence[Observation], retold: tuple[type[Family], ...]
) -> list[tuple[Observation, float]]:
    """One observation for each family of signals, with what the whole family added to the score. Strongest first."""
    totals: dict[type[Family], list[float]] = {}
    for signal, strength in strengths(observations).items():
        totals.setdefault(signal.family, []).append(model.weight(signal) * strength)
    told = [item for item in observations if item.facts is not None and item.signal.sentence]
    told.sort(key=lambda item: (item.strength * max(model.weight(item.signal), 0.01), item.signal.name))
    best = {item.signal.family: item for item in told}
    reasons = [
        (item, math.fsum(totals.get(family, ())))
        for family, item in best.items()
        if family not in retold and not (family is Flow and Origin in best)
    ]
    reasons.sort(key=lambda reason: (-reason[1], reason[0].signal.name))
    strong = [reason for reason in reasons if reason[1] >= _LEAST_WEIGHT][:_MAX_EVIDENCE] or reasons[:1]
    # What a function was seen to return is worth reading, whatever it weighs.
    return strong + [(item, 0.0) for item, _ in reasons[len(strong) :] if item.signal.family is Ran]
