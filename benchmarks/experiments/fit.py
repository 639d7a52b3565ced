"""Fit what an experiment adds to the weights for the text."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.bugs.extract import Example, Question
from benchmarks.bugs.fit import Fitted, hit_counts, named
from benchmarks.bugs.softmax import Choice, Problem, Vector, fit_calibration
from tracewhy.rank.scoring import FIRST_SCORE, VERIFIED, Features, Model
from tracewhy.signals.signal import SIGNALS

PULL, LINE_PULL = 5.0, 5.0
_FAMILIES = ("tried.", "ran.", "covered.", "abstain.always")
_NO_KINDS = 1e3  # a pull so strong that the one kind has no weights of its own


def fit(examples: Sequence[Example], base: Callable[[Example], Fitted]) -> Fitted:
    """`base` gives the weights for the text that were fitted without a case's repository."""
    choices, line_choices, smallness = [], [], []
    for example, question in ((e, q) for e in examples for q in e.questions if _has_mutants(q)):
        model, share = Model.of(base(example), question.kind, len(question.candidates)), 1 / len(example.questions)
        right = [candidate.is_fixed for candidate in question.candidates]
        options = [*(candidate.features for candidate in question.candidates), question.abstain]
        scores = [model.score({SIGNALS[name]: value for name, value in option.items()}) for option in options]
        choices.append(Choice(0, list(map(_own, options, scores)), [*right, not any(right)], share))
        smallness.append(model.smallness)
        for candidate in (c for c in question.candidates if len(c.lines) > 1 and any(hit for _, hit in c.lines)):
            lines = [_own(line, model.line_score(line)) for line, _ in candidate.lines]
            line_choices.append(Choice(0, lines, [hit for _, hit in candidate.lines], share / sum(right)))
    weights, chances = _fitted(choices, PULL)
    firsts = [
        (float(its[:-1].max()), {"always": 1.0, "small": small}, choice.right[int(its[:-1].argmax())])
        for choice, its, small in zip(choices, chances, smallness, strict=True)
    ]
    counts = hit_counts((example, question) for example in examples for question in example.questions)
    line_weights = _fitted(line_choices, LINE_PULL, left_out=(FIRST_SCORE,))[0]
    return {
        "definitions": weights,
        "lines": {name: weight for name, weight in line_weights.items() if weight},
        "calibration": fit_calibration(firsts, ["always", "small"]),
        "diagnoses": {VERIFIED: counts.get(VERIFIED, [0, 0])},
    }


def _has_mutants(question: Question) -> bool:
    return any(name.startswith("tried.") for candidate in question.candidates for name in candidate.features)


def _own(features: Features, score: float) -> Features:
    return {FIRST_SCORE: score, **{name: value for name, value in features.items() if name.startswith(_FAMILIES)}}


def _fitted(choices: Sequence[Choice], pull: float, left_out: tuple[str, ...] = ()) -> tuple[Features, list[Vector]]:
    problem = Problem(choices, 1, left_out)
    base = np.array([option[FIRST_SCORE] for choice in choices for option in choice.options])
    weights = problem.fit(np.ones(len(choices), dtype=bool), pull, _NO_KINDS, base)
    return named(problem, weights[0]), problem.probabilities(base + problem.scores(weights))
