"""A softmax over each question's choices, with one shared set of weights and a small correction for each kind."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from tracewhy.rank.scoring import Features, log_odds, prior
from tracewhy.signals.signal import SIGNALS

Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Choice:
    """The options of one question, and which of them are right."""

    kind: int
    options: Sequence[Features]
    right: Sequence[bool]
    weight: float = 1.0
    scale: float = 1.0  # of its features


class Problem:
    def __init__(self, choices: Sequence[Choice], kinds: int, left_out: tuple[str, ...] = ()) -> None:
        options = [option for choice in choices for option in choice.options]
        self.names = sorted({name for option in options for name in option})
        self.kinds = kinds
        column = {name: number for number, name in enumerate(self.names)}
        self.sizes = np.array([len(choice.options) for choice in choices])
        self.starts = np.cumsum(self.sizes) - self.sizes
        counts = np.array([len(option) for option in options])
        columns = np.array([column[name] for option in options for name in option])
        values = np.array([value for option in options for value in option.values()], dtype=float)
        values *= np.repeat(np.repeat([choice.scale for choice in choices], self.sizes), counts)
        values *= np.array([not name.startswith(left_out) for name in self.names])[columns]
        columns += np.repeat(np.repeat([choice.kind for choice in choices], self.sizes), counts) * len(self.names)
        shape = (len(options), kinds * len(self.names))
        self.matrix = sparse.csr_matrix((values, columns, np.concatenate([[0], np.cumsum(counts)])), shape=shape)
        self.right = np.array([right for choice in choices for right in choice.right], dtype=float)
        self.weights = np.array([choice.weight for choice in choices])
        self.priors = np.array([prior(name) for name in self.names])
        self.corrections = np.array([SIGNALS[name].among_few if name in SIGNALS else 0 for name in self.names])

    def scores(self, weights: Vector) -> Vector:
        return np.asarray(self.matrix @ weights.ravel())

    def probabilities(self, scores: Vector) -> list[Vector]:
        return np.split(_softmax(scores, self.starts, self.sizes), self.starts[1:])

    def fit(self, used: NDArray[np.bool_], shared_pull: float, kind_pull: float, base: Vector | None = None) -> Vector:
        """Maximise the probability given to any right option. Returns one row of weights a kind.

        With `base`, the scores that the options have already, these are the corrections for small projects.
        """
        rows = np.repeat(used, self.sizes)
        priors, offsets = (self.priors, 0) if base is None else (self.corrections, base[rows])
        matrix, right, sizes, importance = self.matrix[rows], self.right[rows], self.sizes[used], self.weights[used]
        starts = np.cumsum(sizes) - sizes
        row_importance = np.repeat(importance, sizes)

        def loss(flat: Vector) -> tuple[float, Vector]:
            shifts = flat.reshape(self.kinds + 1, -1)
            chances = _softmax(offsets + matrix @ (priors + shifts[0] + shifts[1:]).ravel(), starts, sizes)
            found = np.add.reduceat(chances * right, starts) + 1e-12
            error = (chances - chances * right / np.repeat(found, sizes)) * row_importance
            slopes = (matrix.T @ error).reshape(self.kinds, -1)
            penalty = shared_pull * (shifts[0] ** 2).sum() + kind_pull * (shifts[1:] ** 2).sum()
            gradient = np.vstack([slopes.sum(axis=0) + shared_pull * shifts[0], slopes + kind_pull * shifts[1:]])
            return float(-(importance * np.log(found)).sum() + penalty / 2), gradient.ravel()

        start = np.zeros((self.kinds + 1) * len(self.names))
        best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200, "ftol": 1e-5})
        shifts = best.x.reshape(self.kinds + 1, -1)
        return np.asarray(priors + shifts[0] + shifts[1:])


def _softmax(scores: Vector, starts: NDArray[np.int_], sizes: NDArray[np.int_]) -> Vector:
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    return np.asarray(odds / np.repeat(np.add.reduceat(odds, starts), sizes))


def fit_calibration(firsts: Sequence[tuple[float, Features, bool]], names: Sequence[str]) -> Features:
    """A logistic regression on first suspects (probability, circumstances, hit), pulled towards changing nothing."""
    rows = [[log_odds(chance), *(circumstances[name] for name in names)] for chance, circumstances, _ in firsts]
    matrix, right = np.array(rows).reshape(-1, 1 + len(names)), np.array([hit for _, _, hit in firsts], dtype=float)
    neutral = np.array([1.0, *(0.0 for _ in names)])

    def loss(weights: Vector) -> float:
        scores = matrix @ weights
        return float((np.logaddexp(0, scores) - right * scores).sum() + 2 * ((weights - neutral) ** 2).sum())

    best = optimize.minimize(loss, neutral).x
    return {name: round(float(weight), 3) for name, weight in zip(("slope", *names), best, strict=True)}
