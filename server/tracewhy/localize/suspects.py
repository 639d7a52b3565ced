"""From scored clues to suspects with a line, a confidence and sentences."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tracewhy.localize.clues import Clue
from tracewhy.localize.gather import Findings
from tracewhy.localize.lines import describe_lines
from tracewhy.localize.patterns.match import Match
from tracewhy.localize.scoring import (
    Model,
    calibrated,
    describe_circumstances,
    describe_nobody,
    load_model,
    merged_confidence,
    probabilities,
)
from tracewhy.model import Definition, Evidence, Failure, Snippet, Span, Suspect
from tracewhy.syntax.source import Source

MAX_SUSPECTS = 10
_MAX_EVIDENCE = 4
_CONTEXT_LINES = 3
_LEAST_WEIGHT = 0.15
_FIXES_FIRST = 100  # the reason behind an offered edit leads, whatever it weighs
# A reason that tells a story comes before one that only says where to look, even when it weighs a little less.
_TELLING = {
    "pattern": 12.0,
    "shown": 2.5,
    "origin": 3.0,
    "missing": 2.0,
    "edits": 1.5,
    "flow": 1.0,
    "stack": 1.0,
    "words": -0.6,
    "shape": -3.0,
}
_RETOLD_BY = {"flow": ("origin", "pattern"), "origin": ("pattern",), "missing": ("pattern",)}


def rank_suspects(findings: Findings) -> tuple[Suspect, ...]:
    inquiry = findings.inquiry
    model, fault = load_model(inquiry.kind), inquiry.symptom.fault
    clues = {definition: inquiry.board.strongest(definition) for definition in inquiry.board.clues}
    weights = {signal: model.weight(signal, fault) for signal in {s for found in clues.values() for s in found}}
    scores = [sum(weights[signal] * clue.strength for signal, clue in found.items()) for found in clues.values()]
    nobody = sum(model.weight(signal, fault) * value for signal, value in describe_nobody(inquiry).items())
    circumstances = describe_circumstances(inquiry)
    ranked = sorted(
        zip(probabilities(scores, nobody), clues, strict=True), key=lambda pair: (-pair[0], pair[1].file, pair[1].line)
    )
    confidences = calibrated(
        [probability for probability, _ in ranked[:MAX_SUSPECTS]], circumstances, model.calibration
    )
    return tuple(
        _suspect(findings, model, definition, confidence, weights)
        for confidence, (_, definition) in zip(confidences, ranked, strict=False)
    )


def merge_suspects(failures: Sequence[Failure]) -> tuple[Suspect, ...]:
    """One list for several failures, with one entry a definition."""
    ranked = [failure for failure in failures if failure.suspects]
    are_tests = all(failure.test for failure in ranked)
    by_definition: dict[Definition, list[Suspect]] = {}
    for suspect in (suspect for failure in ranked for suspect in failure.suspects):
        by_definition.setdefault(suspect.definition, []).append(suspect)
    merged = []
    for definition, entries in by_definition.items():
        best = max(entries, key=lambda suspect: suspect.confidence)
        confidence = merged_confidence([s.confidence for s in entries], len(ranked), share_a_cause=are_tests)
        leading = sum(failure.suspects[0].definition == definition for failure in ranked)
        evidence = best.evidence
        if leading > 1:
            what = "failing tests" if are_tests else "failures"
            text = f"It is the first suspect of {leading} of the {len(ranked)} {what}."
            evidence = (*evidence, Evidence("shared_cause", text, 0.0))
        merged.append(replace(best, confidence=round(confidence, 4), evidence=evidence))
    return tuple(sorted(merged, key=lambda suspect: -suspect.confidence)[: 2 * MAX_SUSPECTS])


def _suspect(
    findings: Findings, model: Model, definition: Definition, confidence: float, weights: Mapping[str, float]
) -> Suspect:
    inquiry = findings.inquiry
    source = inquiry.workspace.source(definition.file) or Source("")
    all_clues = inquiry.board.clues[definition]
    fixing = max((clue for clue in all_clues if clue.fix), key=lambda c: weights[c.signal] * c.strength, default=None)
    if fixing and fixing.line:
        line = fixing.line
    else:
        lines = describe_lines(findings, definition)
        line = max(lines, key=lambda number: model.line_score(lines[number]))
    reasons = _reasons(inquiry.board.strongest(definition), weights)
    spans = (clue.span for clue in (fixing, *(clue for clue, _ in reasons), *all_clues) if clue and clue.line == line)
    first = max(line - _CONTEXT_LINES, definition.first_line if definition.is_callable else 1)
    last = min(line + _CONTEXT_LINES, max(definition.last_line, line) if definition.is_callable else len(source.lines))
    blame = inquiry.workspace.history.known_blame(definition.file)
    return Suspect(
        definition=definition,
        line=line,
        span=next(
            (s for s in spans if s and (s.line, s.column) != (s.end_line, s.end_column)), _whole_line(source, line)
        ),
        confidence=round(confidence, 4),
        summary=reasons[0][0].summary if reasons else "near the code that failed",
        evidence=tuple(Evidence(_kind(clue), clue.text, round(weight, 2), clue.path) for clue, weight in reasons),
        snippet=Snippet(first, tuple(source.line(number)[:400] for number in range(first, last + 1))),
        on_stack=definition in inquiry.on_stack,
        fix=fixing.fix if fixing else None,
        last_commit=blame[line].commit if line in blame else None,
    )


def _reasons(clues: Mapping[str, Clue], weights: Mapping[str, float]) -> list[tuple[Clue, float]]:
    """One sentence a family of signals, with what the whole family added to the score."""
    families: dict[str, list[Clue]] = {}
    for signal, clue in clues.items():
        families.setdefault(signal.partition(".")[0], []).append(clue)
    reasons = []
    for family, members in families.items():
        total = sum(weights[clue.signal] * clue.strength for clue in members)
        spoken = [
            c for c in members if c.text and (isinstance(c, Match) or weights[c.signal] * c.strength > total / 10)
        ]
        if spoken and not any(c.text for fuller in _RETOLD_BY.get(family, ()) for c in families.get(fuller, ())):
            best = max(spoken, key=lambda clue: weights[clue.signal] * clue.strength)
            fixes = _FIXES_FIRST if best.fix and best.fix.edits else 0
            reasons.append((total + _TELLING.get(family, 0) + fixes, best, total))
    reasons.sort(key=lambda reason: -reason[0])
    counted = [(clue, total) for _, clue, total in reasons if total >= _LEAST_WEIGHT or isinstance(clue, Match)]
    return counted[:_MAX_EVIDENCE] or [(clue, total) for _, clue, total in reasons[:1]]


_KINDS = {
    "origin": "value_origin",
    "flow": "value_path",
    "missing": "missing_name",
    "calls": "call_graph",
    "named": "named_in_text",
    "words": "shared_words",
    "phrase": "quoted_text",
    "edits": "recent_edit",
    "shape": "complexity",
    "spectrum": "coverage",
    "shown": "printed_value",
}


def _kind(clue: Clue) -> str:
    family = clue.signal.partition(".")[0]
    return _KINDS.get(family, family)


def _whole_line(source: Source, line: int) -> Span:
    written = source.line(line)
    return Span(
        line,
        len(written) - len(written.lstrip()),
        line,
        max(len(written.rstrip()), len(written) - len(written.lstrip())),
    )
