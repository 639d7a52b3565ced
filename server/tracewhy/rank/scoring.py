"""The additive model, and the steps from its scores and the diagnoses to confidences."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from operator import mul
from pathlib import Path
from typing import Any, TypeVar

from tracewhy.diagnose.case import Case
from tracewhy.model import Diagnosis, Origin
from tracewhy.signals.catalog import Abstain
from tracewhy.signals.signal import SIGNALS, Signal

T = TypeVar("T")
Features = dict[str, float]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
BELOW_HIGH = 0.79  # the most that anything but a diagnosis or an experiment can earn
FIRST_SCORE = "first_score"  # among an experiment's weights, that of the score without them
VERIFIED = "verified"  # the kind of every diagnosis whose fix was tried and passed

_HIGHEST = 0.97
_MOST_RAISED = 2.5
_FEW_CASES = 3  # a kind of diagnosis that was checked on fewer cannot be highly confident
_ASSUMED_CASES = 2
_HALF_SMALL = 55


@dataclass(frozen=True)
class Model:
    """The weights for one kind of input, with so many candidates."""

    weights: Mapping[str, float]
    corrections: Mapping[str, float]  # what applications add to them
    smallness: float  # how far those apply
    line_weights: Mapping[str, float]
    calibration: Mapping[str, float]  # on the log-odds and the circumstances
    diagnoses: Mapping[str, Sequence[int]]  # for each kind, how often it was right, and of how many
    additions: Mapping[str, float] = field(default_factory=dict)  # to the weights, after an experiment

    @staticmethod
    def of(fitted: Mapping[str, Any], kind: str, candidates: int) -> Model:
        weights, corrections, calibration = (fitted[key][kind] for key in ("definitions", "small", "calibration"))
        return Model(weights, corrections, smallness(candidates), fitted["lines"], calibration, fitted["diagnoses"])

    def after_experiment(self, fitted: Mapping[str, Any], *, has_mutants: bool) -> Model:
        """`fitted` says how often a verified fix is right, and how the weights change once edits were tried."""
        model = replace(self, diagnoses={**self.diagnoses, **fitted["diagnoses"]})
        if not has_mutants:
            return model
        lines = {name: self.line_weights.get(name, line_prior(name)) + w for name, w in fitted["lines"].items()}
        lines = {**self.line_weights, **lines}
        return replace(model, additions=fitted["definitions"], line_weights=lines, calibration=fitted["calibration"])

    def weight(self, signal: Signal) -> float:
        correction = self.corrections.get(signal.name, signal.among_few)
        weight = self.weights.get(signal.name, signal.prior) + self.smallness * correction
        if not self.additions:
            return weight
        return (1 + self.additions[FIRST_SCORE]) * weight + self.additions.get(signal.name, 0)

    def score(self, strengths: Mapping[Signal, float]) -> float:
        return math.fsum(map(mul, map(self._weight, strengths), strengths.values()))

    @cached_property
    def _weight(self) -> Callable[[Signal], float]:
        return cache(self.weight)

    def line_score(self, features: Features) -> float:
        return math.fsum(self.line_weights.get(name, line_prior(name)) * value for name, value in features.items())

    def precision(self, kind: str) -> float:
        """How often this kind of diagnosis was right on real cases, drawn towards a modest guess when they are few."""
        (right, total), is_settled = self.diagnoses.get(kind, (0, 0)), not kind.endswith("/open")
        share = (right + _ASSUMED_CASES * (0.75 if is_settled else 0.5)) / (total + _ASSUMED_CASES)
        return min(share, _HIGHEST if is_settled and total >= _FEW_CASES else BELOW_HIGH)


def smallness(candidates: int) -> float:
    """Near 1 for the few dozen candidates of an application, and near 0 for the hundreds of a mature library."""
    return 1 / (1 + (candidates / _HALF_SMALL) ** 4)


def kind_of(diagnosis: Diagnosis) -> str:
    if diagnosis.fix and diagnosis.fix.verified:
        return VERIFIED
    return diagnosis.rule + ("" if diagnosis.is_settled else "/open")


def prior(feature: str) -> float:
    return SIGNALS[feature].prior if feature in SIGNALS else 0.0


def line_prior(feature: str) -> float:
    """The lines of one function are always few."""
    return SIGNALS[feature].prior + SIGNALS[feature].among_few if feature in SIGNALS else 0.0


def load_model(case: Case, candidates: int) -> Model:
    # The variable lets the benchmark score a repository with weights that were fitted without it.
    fitted = _read(os.environ.get("TRACEWHY_WEIGHTS") or str(WEIGHTS_FILE))
    model = Model.of(fitted, case.kind, candidates)
    if not (case.reruns.trials and "experiment" in fitted):
        return model
    return model.after_experiment(
        fitted["experiment"], has_mutants=any(t.change.is_mutation for t in case.reruns.trials)
    )


@cache
def _read(path: str) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def abstain_features(case: Case) -> dict[Signal, float]:
    return {
        Abstain.ALWAYS: 1.0,
        Abstain.PROJECT_SIZE: math.log(1 + len(case.workspace.index)) / 5,
        Abstain.FOREIGN_WORDS: 0.0 if case.failure else 1 - case.text.known_share(case.prose),
        Abstain.NO_PRODUCT_FRAME: float(case.failure is not None and all(frame.is_test for frame in case.frames)),
    }


def calibration_features(case: Case) -> Features:
    """What makes any first suspect less sure, whichever it is."""
    outermost = case.stacks[0].error.frames[-1:] if case.stacks else ()
    return {
        "always": 1.0,
        "frames": math.log(1 + len(case.on_stack)) / 2,
        "project_size": math.log(1 + len(case.workspace.index)) / 3 - 2,
        "from_a_script": float(any(frame.origin is Origin.OUT_OF_CORPUS for frame in outermost)),
        "from_a_prompt": float(any((frame.printed.file or "").startswith(("<", "In", "Cell")) for frame in outermost)),
    }


def probabilities(scores: Sequence[float], abstain: float) -> list[float]:
    top = max([*scores, abstain])
    odds = [math.exp(score - top) for score in scores]
    total = sum(odds) + math.exp(abstain - top)
    return [share / total for share in odds]


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-9), 0.99)
    return math.log(bounded / (1 - bounded))


def calibrated(best_first: Sequence[float], circumstances: Features, calibration: Mapping[str, float]) -> list[float]:
    """A softmax is too sure at its ends. The first suspect is corrected, and the others share what that leaves."""
    if not best_first:
        return []
    best, *others = best_first
    shift = sum(calibration.get(name, 0) * value for name, value in circumstances.items())
    first = min(1 / (1 + math.exp(-(calibration["slope"] * log_odds(best) + shift))), _MOST_RAISED * best)
    scale = min((1 - first) / max(1 - best, 1e-9), _MOST_RAISED, first / max(others[0], 1e-12) if others else 1)
    return [first, *(scale * probability for probability in others)]


def with_diagnoses(leads: Mapping[T, float], precisions: Mapping[T, float], cured: Container[T] = ()) -> dict[T, float]:
    """Confidences, best first. Rival diagnoses share by their odds, and the leads share what is left.

    `cured` are the places in which an edit made the test pass, and which may therefore be highly confident too.
    """
    odds = {place: precision / (1 - precision) for place, precision in precisions.items()}
    total = 1 + sum(odds.values())
    confidences = {
        place: min(
            (odds.get(place, 0) + leads.get(place, 0)) / total,
            _HIGHEST if place in cured else max(precisions.get(place, 0), BELOW_HIGH),
        )
        for place in {**leads, **odds}
    }
    return dict(sorted(confidences.items(), key=lambda item: (-item[1], -odds.get(item[0], 0))))


def merged_confidence(confidences: Sequence[float], failures: int, *, share_a_cause: bool) -> float:
    """Tests that fail together mostly have one cause, so a suspect that only some of them lead to counts for less."""
    best = max(confidences)
    return (best + sum(confidences) / failures) / 2 if share_a_cause else best
