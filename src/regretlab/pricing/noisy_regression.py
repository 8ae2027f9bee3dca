"""Least squares of y on z = (1, …), from sums of products that carry noise of known variance v.

With V = Σzzᵀ, the error of θ̂ is V⁻¹(Σzη + noise in Σzy − noise in V·θ). Its covariance is about
C = σ²V⁻¹ + v(1 + ‖θ‖²)V⁻², and the uncertainty set is {θ : (θ − θ̂)ᵀC⁻¹(θ − θ̂) ≤ ρ²}.
"""

import math
from typing import NamedTuple

import numpy as np

from regretlab.compiled import lean


class Fit(NamedTuple):
    theta: np.ndarray
    covariance: np.ndarray  # C
    totals: np.ndarray  # of all releases, laid out as `products`
    swept: np.ndarray  # workspace: the Gram matrix of (z, y)


def new_fit(size: int) -> Fit:
    statistics = (size + 1) * (size + 2) // 2 - 1
    return Fit(np.zeros(size), np.eye(size), np.zeros(statistics), np.zeros((size + 1, size + 1)))


@lean
def products(row: np.ndarray, vector: np.ndarray) -> None:
    """The lower triangle of row·rowᵀ, less its leading 1. A square s goes in as 2s − 1, to fill [−1, 1]."""
    place = 0
    for i in range(1, len(row)):
        for j in range(i):
            vector[place + j] = row[i] * row[j]
        vector[place + i] = 2 * row[i] * row[i] - 1
        place += i + 1


@lean
def refit(fit: Fit, release: np.ndarray, count: int, variance: float) -> None:
    """Empty a release into the totals, which then cover `count` rows, each total with this noise variance."""
    theta, covariance, totals, swept = fit
    for place in range(len(totals)):
        totals[place] += release[place]
        release[place] = 0.0
    _unpack(totals, count, swept)
    size, squares = len(theta), 1.0
    for pivot in range(size):
        _sweep(swept, pivot, 1 + math.sqrt(variance))
    for i in range(size):
        theta[i] = swept[i, size]
        squares += theta[i] * theta[i]
    residual = (max(swept[size, size], 0.0) + math.sqrt(variance) * squares) / max(count - size, 1)
    for i in range(size):
        for j in range(size):
            covariance[i, j] = -min(residual, 1.0) * swept[i, j]
            for k in range(size):
                covariance[i, j] += variance * squares * swept[i, k] * swept[k, j]


@lean
def _unpack(totals: np.ndarray, count: int, gram: np.ndarray) -> None:
    gram[0, 0], place = count, 0
    for i in range(1, len(gram)):
        for j in range(i):
            gram[i, j] = gram[j, i] = totals[place + j]
        gram[i, i] = (totals[place + i] + count) / 2
        place += i + 1


@lean
def _sweep(gram: np.ndarray, k: int, least: float) -> None:
    """Sweeping all of z leaves −V⁻¹, θ̂ and the residual sum of squares (Goodnight 1979).

    Noise can make V indefinite. Raising a pivot to `least` adds a ridge to that coordinate alone.
    """
    pivot = max(gram[k, k], least)
    for i in range(len(gram)):
        for j in range(len(gram)):
            if i != k and j != k:
                gram[i, j] -= gram[i, k] * gram[k, j] / pivot
    for i in range(len(gram)):
        gram[i, k] = gram[k, i] = gram[i, k] / pivot
    gram[k, k] = -1 / pivot
