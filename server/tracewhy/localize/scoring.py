"""The additive model: features, their weights, and the step from scores to probabilities."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tracewhy.localize.inquiry import Inquiry
from tracewhy.localize.lexical import known_share
from tracewhy.localize.priors import prior
from tracewhy.localize.symptom import Fault
from tracewhy.model import Origin
from tracewhy.syntax.languages import is_test

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

_MOST_RAISED = 2.5
# These mean more or less depending on what went wrong, so each also has a weight for each fault.
_BY_FAULT = ("stack.innermost", "stack.frame", "stack.second", "stack.near_top")


@dataclass(frozen=True, slots=True)
class Model:
    """The weights for one kind of input."""

    weights: Mapping[str, float]
    line_weights: Mapping[str, float]
    calibration: Mapping[str, float]  # on the log-odds and the circumstances

    def weight(self, signal: str, fault: Fault) -> float:
        return sum(self.weights.get(name, prior(name)) for name in feature_names(signal, fault))

    def line_score(self, features: Mapping[str, float]) -> float:
        return sum(self.line_weights.get(name, prior(name)) * value for name, value in features.items())


def load_model(kind: str) -> Model:
    # The variable lets the benchmark score a repository with weights that were fitted without it.
    fitted = _read(os.environ.get("TRACEWHY_WEIGHTS") or str(WEIGHTS_FILE))
    return Model(fitted["definitions"][kind], fitted["lines"], fitted["calibration"][kind])


@cache
def _read(path: str) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def feature_names(signal: str, fault: Fault) -> tuple[str, ...]:
    return (signal, f"{fault}:{signal}") if signal in _BY_FAULT else (signal,)


def describe_nobody(inquiry: Inquiry) -> dict[str, float]:
    """The signals of the answer "none of these"."""
    signals = {"nobody.always": 1.0, "nobody.project_size": math.log(1 + len(inquiry.workspace.index)) / 5}
    if inquiry.failure is None:
        signals["nobody.foreign_words"] = 1 - known_share(inquiry.workspace, inquiry.prose)
    elif not any(not is_test(site.location.file) for site in inquiry.sites):
        signals["nobody.no_product_frame"] = 1.0
    return signals


def probabilities(scores: Sequence[float], nobody: float) -> list[float]:
    top = max([*scores, nobody])
    odds = [math.exp(score - top) for score in scores]
    total = sum(odds) + math.exp(nobody - top)
    return [share / total for share in odds]


def describe_circumstances(inquiry: Inquiry) -> dict[str, float]:
    """What makes any first suspect less sure, whichever it is."""
    frames = inquiry.traces[0].error.frames if inquiry.traces else ()
    outer = (frames[-1].printed.file or "") if frames else ""
    return {
        "always": 1.0,
        "frames": math.log(1 + len(inquiry.on_stack)) / 2,
        "from_a_script": float(bool(frames) and frames[-1].origin is Origin.OUT_OF_CORPUS),
        "from_a_prompt": float(outer.startswith(("<", "In", "Cell"))),
    }


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-9), 0.99)
    return math.log(bounded / (1 - bounded))


def calibrated(
    best_first: Sequence[float], circumstances: Mapping[str, float], calibration: Mapping[str, float]
) -> list[float]:
    """A softmax is too sure at its ends. The first suspect is corrected, and the others share what that leaves."""
    if not best_first:
        return []
    best, *others = best_first
    shift = sum(calibration[name] * value for name, value in circumstances.items())
    first = min(1 / (1 + math.exp(-(calibration["slope"] * log_odds(best) + shift))), _MOST_RAISED * best)
    scale = min((1 - first) / max(1 - best, 1e-9), _MOST_RAISED, first / max(others[0], 1e-12) if others else 1)
    return [first, *(scale * probability for probability in others)]


def merged_confidence(confidences: Sequence[float], failures: int, *, share_a_cause: bool) -> float:
    """Tests that fail together mostly have one cause, so a suspect that only some of them lead to counts for less."""
    best = max(confidences)
    return (best + sum(confidences) / failures) / 2 if share_a_cause else best
