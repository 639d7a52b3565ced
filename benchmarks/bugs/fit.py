"""Fit the weights, once on everything and once without each group of repositories."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.bugs.apps import APPS, UNCOMMITTED
from benchmarks.bugs.extract import Example, Question
from benchmarks.bugs.softmax import Choice, Problem, Vector, fit_calibration
from tracewhy.knowledge.inputs import InputKind
from tracewhy.mistakes.precedence import LONE_EDIT
from tracewhy.rank.scoring import Features, Model, calibrated, merged_confidence, smallness, with_diagnoses
from tracewhy.rank.suspects import MAX_SUSPECTS
from tracewhy.signals.catalog import Abstain
from tracewhy.signals.signal import SIGNALS

KINDS = [kind.value for kind in InputKind]
_APP_KINDS = (InputKind.CRASH, InputKind.OTHER_CRASH, InputKind.TEST)  # no application case is a report
FOLDS = 8
_CALIBRATION_PARTS = 4
SHARED_PULL, KIND_PULL, LINE_PULL = 7.0, 6.0, 1.0
SMALL_PULL, SMALL_KIND_PULL, SOLVED_SHARE = 5.0, 6.0, 0.3

Fitted = dict[str, Any]  # what weights.json holds


@dataclass(frozen=True)
class Outcome:
    example: Example
    ranking: list[tuple[bool, float]]  # whether each suspect is in a fixed function, and its confidence
    is_first_line_right: bool

    @property
    def rank(self) -> int | None:
        return next((n for n, (is_fixed, _) in enumerate(self.ranking, 1) if is_fixed), None)


def folds_of(examples: Sequence[Example]) -> dict[str, int]:
    """Deal the repositories into groups, so that every set is spread about evenly."""
    sizes = Counter(example.case.repo for example in examples)
    main_set = {example.case.repo: example.case.set for example in examples}
    filled: Counter[tuple[str, int]] = Counter()
    folds = {}
    for repo in sorted(sizes, key=lambda repo: (-sizes[repo], repo)):
        folds[repo] = min(range(FOLDS), key=lambda fold: filled[main_set[repo], fold])
        filled[main_set[repo], folds[repo]] += sizes[repo]
    return folds


class Fitter:
    def __init__(self, examples: Sequence[Example], left_out: tuple[str, ...] = ()) -> None:
        self._examples = examples
        self.folds = folds_of(examples)
        self._asked = [(example, question) for example in examples for question in example.questions]
        self._fold = np.array([self.folds[example.case.repo] for example, _ in self._asked])
        self._is_app = np.array([example.case.set == APPS for example, _ in self._asked])
        self._is_bug = np.array([example.case.set not in (APPS, UNCOMMITTED) for example, _ in self._asked])
        choices, line_choices, line_folds = [], [], []
        for example, question in self._asked:
            right = [candidate.is_fixed for candidate in question.candidates]
            options = [*(candidate.features for candidate in question.candidates), question.abstain]
            # Where a rule has settled the cause, the weights decide nothing.
            share = (SOLVED_SHARE if example.case.set == APPS and _is_solved(question) else 1) / len(example.questions)
            choices.append(Choice(KINDS.index(question.kind), options, [*right, not any(right)], share))
            for candidate in question.candidates if example.case.set != UNCOMMITTED else ():
                if len(candidate.lines) > 1 and any(hit for _, hit in candidate.lines):
                    lines, hits = zip(*candidate.lines, strict=True)
                    line_choices.append(Choice(0, lines, hits, share / sum(right)))
                    line_folds.append(self.folds[example.case.repo])
        self._problem = Problem(choices, len(KINDS), left_out)
        scaled = [replace(c, scale=smallness(len(c.options) - 1) * (KINDS[c.kind] in _APP_KINDS)) for c in choices]
        self._small = Problem(scaled, len(KINDS), (*left_out, Abstain.PROJECT_SIZE.name))  # the apps are all one size
        self._lines, self._line_fold = Problem(line_choices, 1), np.array(line_folds)
        self._lines.priors += self._lines.corrections

    def fit(self, without: int | None = None, *, calibrate: bool = True) -> tuple[Fitted, list[Outcome]]:
        """The weights, and how they rank the cases that they were not fitted on."""
        used = self._fold != without
        weights, corrections, chances = self._weights(used)
        line_weights = self._lines.fit(self._line_fold != without, LINE_PULL, 1e3)[0]
        fitted: Fitted = {
            "calibration": self._calibrate(used, _CALIBRATION_PARTS if calibrate else 0),
            "definitions": {
                kind: _with_priors(named(self._problem, row)) for kind, row in zip(KINDS, weights, strict=True)
            },
            "small": {
                kind: {name: w for name, w in named(self._small, row).items() if w and SIGNALS[name].fitted}
                if kind in _APP_KINDS
                else {}
                for kind, row in zip(KINDS, corrections, strict=True)
            },
            "diagnoses": hit_counts(pair for pair, is_used in zip(self._asked, used, strict=True) if is_used),
            "lines": named(self._lines, line_weights),
        }
        by_question = {id(question): its for (_, question), its in zip(self._asked, chances, strict=True)}
        held_out = (example for example in self._examples if self.folds[example.case.repo] == without)
        return fitted, [_outcome(example, by_question, fitted) for example in held_out]

    def _weights(self, used: NDArray[np.bool_]) -> tuple[Vector, Vector, list[Vector]]:
        """Those of the real bugs, the applications' corrections to them, and the chances that both give together."""
        weights = self._problem.fit(used & self._is_bug, SHARED_PULL, KIND_PULL)
        base = self._problem.scores(weights)
        corrections = np.tile(self._small.corrections, (len(KINDS), 1))
        if (used & self._is_app).any():
            corrections = self._small.fit(used & self._is_app, SMALL_PULL, SMALL_KIND_PULL, base)
        return weights, corrections, self._problem.probabilities(base + self._small.scores(corrections))

    def _calibrate(self, used: NDArray[np.bool_], parts: int) -> dict[str, Features]:
        """A model is too sure of what it was fitted on, so this learns from further repositories held out within."""
        firsts: dict[str, list[tuple[float, Features, bool]]] = {kind: [] for kind in KINDS}
        for part in range(parts):
            inner = used & (self._fold % parts == part)
            chances = self._weights(used & ~inner)[2]
            for (example, question), its, is_inner in zip(self._asked, chances, inner, strict=True):
                is_told = example.case.set != UNCOMMITTED and not (example.case.set == APPS and _is_solved(question))
                if is_inner and is_told and question.candidates and question is example.questions[0]:
                    best = int(its[:-1].argmax())
                    hit = question.candidates[best].is_fixed
                    firsts[question.kind].append((float(its[best]), _circumstances(question), hit))
        names = sorted(_circumstances(self._asked[0][1]))
        return {kind: fit_calibration(its_firsts, names) for kind, its_firsts in firsts.items()}


def save(fitted: Fitted, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(fitted, indent=1, sort_keys=True) + "\n", encoding="utf-8")


def named(problem: Problem, weights: Vector) -> dict[str, float]:
    return {name: round(float(weight), 3) for name, weight in zip(problem.names, weights, strict=True)}


def _with_priors(weights: Features) -> Features:
    """A signal that the cases never show keeps its prior, and is listed so that the file names every fitted one."""
    return {name: weights.get(name, signal.prior) for name, signal in SIGNALS.items() if signal.fitted}


def _is_solved(question: Question) -> bool:
    return any(each.is_fixed and not each.kind.endswith("/open") for each in question.diagnoses)


def _circumstances(question: Question) -> Features:
    return question.circumstances | {"small": smallness(len(question.candidates))}


def hit_counts(asked: Iterable[tuple[Example, Question]]) -> dict[str, list[int]]:
    """A mistake that fails several tests, or is scored in two sets, counts once."""
    counts: dict[str, list[int]] = {}
    found = ((example, each) for example, question in asked for each in question.diagnoses)
    for each in {each for example, each in found if example.case.set != UNCOMMITTED or LONE_EDIT in each.kind}:
        right, total = counts.get(each.kind, (0, 0))
        counts[each.kind] = [right + each.is_fixed, total + 1]
    return counts


def _outcome(example: Example, chances: dict[int, Vector], fitted: Fitted) -> Outcome:
    entries: dict[str, list[tuple[float, bool, bool, bool]]] = {}  # confidence, function hit, line hit, diagnosed
    for question in example.questions:
        model, its = Model.of(fitted, question.kind, len(question.candidates)), chances[id(question)][:-1]
        best = [question.candidates[n] for n in np.argsort(-its, kind="stable")[:MAX_SUSPECTS]]
        confidences = calibrated(sorted(its, reverse=True)[:MAX_SUSPECTS], _circumstances(question), model.calibration)
        hits = {
            c.name: (
                c.is_fixed,
                max(c.lines, key=lambda line: model.line_score(line[0]), default=({}, False))[1],
                False,
            )
            for c in best
        }
        ordered = sorted((d for d in question.diagnoses if d.name), key=lambda d: model.precision(d.kind))
        hits |= {d.name: (d.is_fixed, d.is_line_fixed, True) for d in ordered}
        leads = {candidate.name: confidence for candidate, confidence in zip(best, confidences, strict=True)}
        ranked = with_diagnoses(leads, {d.name: model.precision(d.kind) for d in ordered})
        for name, confidence in list(ranked.items())[:MAX_SUSPECTS]:
            entries.setdefault(name, []).append((confidence, *hits[name]))
    merged = [
        (
            merged_confidence(
                [e[0] for e in found], len(example.questions), share_a_cause=example.are_tests and not top[3]
            ),
            top,
        )
        for found in entries.values()
        if (top := max(found, key=lambda entry: entry[0]))
    ]
    merged.sort(key=lambda entry: -entry[0])
    return Outcome(example, [(top[1], confidence) for confidence, top in merged], bool(merged) and merged[0][1][2])
