"""Describe the lines of a suspect, so that the model can choose the one to change."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tracewhy.diagnose.case import Case
from tracewhy.diagnose.stacks import ProjectFrame
from tracewhy.model import Definition
from tracewhy.rank.scoring import Features
from tracewhy.signals.catalog import Edited, Missing, Named, Origin, Stack, Tried
from tracewhy.signals.signal import Observation
from tracewhy.syntax.body import StmtKind
from tracewhy.text.words import split_words, terms_of


def describe_lines(case: Case, definition: Definition, observations: Sequence[Observation]) -> dict[int, Features]:
    placed = [(item.line, item) for item in observations if item.line]
    if not definition.is_callable:
        best = max(
            placed, key=lambda p: (p[1].signal.family is Stack, p[1].strength, -p[0]), default=(definition.line,)
        )
        return {best[0]: {}}
    lines: dict[int, Features] = {definition.line: {"line.signature": 1.0}}
    for statement in case.workspace.body(definition).statements:
        features = lines.setdefault(statement.line, {})
        features |= {f"line.{statement.kind.name.lower()}": 1.0, "line.depth": min(len(statement.blocks), 4) / 4}
        if any(expression.is_call for expression in statement.walk()):
            features["line.calls"] = 1.0
    for line, item in placed:
        if definition.first_line <= line <= definition.last_line:
            features = lines.setdefault(line, {})
            features[item.signal.name] = max(features.get(item.signal.name, 0), item.strength)
    frames = [frame for frame in case.frames if frame.definition == definition]
    for frame in frames[:1]:
        _mark_crash(case, frame, lines)
    words = {
        n: {t for word in split_words(case.workspace.line(definition.file, n)) for t in terms_of(word)} for n in lines
    }
    for field, query in case.text.queries.items():
        scores = {line: math.fsum(query.get(term, 0) for term in terms) for line, terms in words.items()}
        for line, score in scores.items() if (top := max(scores.values())) else ():
            lines[line][f"line.words/{field.name.lower()}"] = score / top
    # A fix beside the failing line is still best shown on that line, unless the value was made next to it.
    own_reasons = {line for line, item in placed if item.signal.family in (Stack, Origin, Missing, Edited, Named)}
    own_reasons |= {line for line, item in placed if item.signal is Tried.CURES}
    beside = {frame.line + step for frame in frames if frame.line in lines for step in (-1, 1)}
    ordered = sorted(lines.keys() - (beside - own_reasons))
    if len(ordered) > 1:
        lines[ordered[1]]["line.first"] = lines[ordered[-1]]["line.last"] = 1.0
    return {line: lines[line] for line in ordered}


def _mark_crash(case: Case, frame: ProjectFrame, lines: dict[int, Features]) -> None:
    lines.setdefault(frame.line, {})[f"line.crash/{case.symptom.fault}"] = 1.0
    for line, features in lines.items():
        if line != frame.line:
            features["line.before_crash" if line < frame.line else "line.after_crash"] = 1 / (
                1 + abs(frame.line - line) / 4
            )
    for line in [block.line for statement in frame.statements for block in statement.blocks][-1:]:
        lines.setdefault(line, {})["line.guards_raise" if frame.only_raises else "line.guards_crash"] = 1.0
    used = {e.name for e in frame.expressions if e.is_name and not e.is_self}
    for statement in frame.body.statements:
        if statement.line < frame.line and any(e.is_name and e.name in used for e in statement.walk()):
            lines[statement.line]["line.tests_input" if statement.kind is StmtKind.TEST else "line.touches_input"] = 1.0
