"""Describe the lines of a suspect, so that the model can choose the one to change."""

from __future__ import annotations

import math

from tracewhy.localize.gather import Findings
from tracewhy.model import Definition
from tracewhy.syntax.body import StmtKind
from tracewhy.text.words import split_words, terms_of

Features = dict[str, float]

_OWN_REASONS = ("stack.", "origin.", "missing.", "pattern.", "edits.", "named.")


def anchor_line(findings: Findings, definition: Definition) -> int:
    """The line for a definition that is not a function: the one that its strongest clue points to."""
    clues = [clue for clue in findings.inquiry.board.clues[definition] if clue.line]
    best = max(
        clues, key=lambda clue: (clue.fix is not None, clue.signal.startswith("stack"), clue.strength), default=None
    )
    return best.line if best and best.line else definition.line


def describe_lines(findings: Findings, definition: Definition) -> dict[int, Features]:
    inquiry = findings.inquiry
    source, body = inquiry.workspace.source(definition.file), inquiry.workspace.body(definition)
    if source is None or not definition.is_callable:
        return {anchor_line(findings, definition): {}}
    lines: dict[int, Features] = {definition.line: {"line.signature": 1.0}}
    for statement in body.statements[:400]:
        features = lines.setdefault(statement.line, {})
        features[f"line.{statement.kind.name.lower()}"] = 1.0
        features["line.depth"] = min(len(statement.blocks), 4) / 4
        if any(e.is_call for e in statement.walk()):
            features["line.calls"] = 1.0
    for clue in inquiry.board.clues[definition]:
        if clue.line and definition.first_line <= clue.line <= definition.last_line:
            features = lines.setdefault(clue.line, {})
            features[clue.signal] = max(features.get(clue.signal, 0), clue.strength)
    _mark_crash(findings, definition, lines)
    for field, query in findings.queries.items():
        scores = {
            line: math.fsum(
                query.get(term, 0) for term in {t for w in split_words(source.line(line)) for t in terms_of(w)}
            )
            for line in lines
        }
        if top := max(scores.values()):
            for line, score in scores.items():
                lines[line][f"words.{field}"] = score / top
    # A fix beside the failing line is still best shown on that line, unless the value was made next to it.
    for site in (site for site in inquiry.sites if site.definition == definition and site.location.line in lines):
        for line in (site.location.line - 1, site.location.line + 1):
            if not any(name.startswith(_OWN_REASONS) for name in lines.get(line, ())):
                lines.pop(line, None)
    ordered = sorted(lines)
    if len(ordered) > 1:
        lines[ordered[1]]["line.first"] = lines[ordered[-1]]["line.last"] = 1.0
    return {line: lines[line] for line in ordered}


def _mark_crash(findings: Findings, definition: Definition, lines: dict[int, Features]) -> None:
    for site in [site for site in findings.inquiry.sites if site.definition == definition][:1]:
        crash, fault = site.location.line, findings.inquiry.symptom.fault
        lines.setdefault(crash, {})[f"line.crash_{fault}"] = 1.0
        guards = [block.line for statement in site.statements for block in statement.blocks]
        used = {e.name for statement in site.statements for e in statement.walk() if e.is_name and not e.is_self}
        for line, features in lines.items():
            if line != crash:
                features["line.before_crash" if line < crash else "line.after_crash"] = 1 / (1 + abs(crash - line) / 4)
        for line in guards[-1:]:
            lines.setdefault(line, {})["line.guards_raise" if site.only_raises else "line.guards_crash"] = 1.0
        for statement in site.body.statements:
            if (
                statement.line < crash
                and statement.line in lines
                and any(e.name in used for e in statement.walk() if e.is_name)
            ):
                lines[statement.line][
                    "line.tests_input" if statement.kind is StmtKind.TEST else "line.touches_input"
                ] = 1.0
