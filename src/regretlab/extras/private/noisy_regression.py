"""Bayesian least squares of y on z = (1, …), from batches whose means of products carry noise of variance v.

With G the mean of zzᵀ, the mean of zy is Gθ plus an error of covariance about σ²G/n + v(1 + ‖θ‖²)I. That is a
linear measurement of θ, which a Kalman step takes in. G is never inverted, so features may be collinear or
constant, and noise may leave G indefinite. The estimate θ̂ and its covariance C give the uncertainty set
{θ : (θ − θ̂)ᵀC⁻¹(θ − θ̂) ≤ ρ²}.
"""

import math
from typing import NamedTuple

import numpy as np

from regretlab.compiled import lean

ROUNDING = 1e-14  # the least v, which keeps rounding errors from being taken for data


class Estimates(NamedTuple):
    thetas: np.ndarray  # row k is θ̂ after k releases
    covariances: np.ndarray  # likewise C
    gram: np.ndarray  # workspace: the means of the products of (z, y)
    joint: np.ndarray  # workspace, for the Kalman step


def new_estimates(theta: np.ndarray, variances: np.ndarray, releases: int) -> Estimates:
    size, rows = len(theta), releases + 1
    workspace = np.zeros((size + 1, size + 1)), np.zeros((2 * size, 2 * size + 1))
    return Estimates(np.tile(theta, (rows, 1)), np.tile(np.diag(variances), (rows, 1, 1)), *workspace)


def count_products(size: int) -> int:
    return (size + 1) * (size + 2) // 2 - 1


def distances(estimates: Estimates, theta: np.ndarray) -> np.ndarray:
    """The least ρ whose set holds θ, after each release."""
    errors = (estimates.thetas[1:] - theta)[..., None]
    return np.sqrt(np.sum(errors * np.linalg.solve(estimates.covariances[1:], errors), axis=(1, 2)))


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
def refit(estimates: Estimates, release: int, sums: np.ndarray, count: int, variance: float) -> None:
    """Take in release number 1, 2, …: the `products` of `count` rows, each sum with this noise variance.

    The error's covariance depends on θ. So the step is taken with the last θ̂, and again with its result.
    """
    _unpack(sums, count, estimates.gram)
    noise = variance / count / count + ROUNDING
    for guess in range(release - 1, release + 1):
        residual, stretch = _misfit(estimates.gram, estimates.thetas[guess])
        sampling = min(residual + math.sqrt(noise) * stretch, 1.0) / count
        indefinite = 2 * math.sqrt(noise * len(estimates.gram))  # how far below 0 noise takes G's eigenvalues
        _step(estimates, release, sampling, noise * stretch + sampling * indefinite)


@lean
def _unpack(sums: np.ndarray, count: int, gram: np.ndarray) -> None:
    gram[0, 0], place = 1.0, 0
    for i in range(1, len(gram)):
        for j in range(i):
            gram[i, j] = gram[j, i] = sums[place + j] / count
        gram[i, i] = (sums[place + i] / count + 1) / 2
        place += i + 1


@lean
def _misfit(gram: np.ndarray, theta: np.ndarray) -> tuple[float, float]:
    """The mean of (y − θ·z)², and 1 + ‖θ‖²."""
    residual, stretch = gram[-1, -1], 1.0
    for i in range(len(theta)):
        stretch += theta[i] * theta[i]
        residual -= 2 * theta[i] * gram[i, -1]
        for j in range(len(theta)):
            residual += theta[i] * gram[i, j] * theta[j]
    return max(residual, 0.0), stretch


@lean
def _step(estimates: Estimates, release: int, sampling: float, noise: float) -> None:
    """Eliminating the first block of [[GCG + R, GC, Gθ̂ − mean zy], [CG, C, θ̂]] leaves the new C and θ̂.

    R = sampling·G + noise·I is the error's covariance. Only the upper triangle is read.
    """
    theta, covariance = estimates.thetas[release - 1], estimates.covariances[release - 1]
    gram, joint, size = estimates.gram, estimates.joint, len(theta)
    for i in range(size):
        joint[i, -1], joint[size + i, -1] = -gram[i, -1], theta[i]
        for j in range(size):
            joint[i, -1] += gram[i, j] * theta[j]
            joint[size + i, size + j], joint[i, size + j] = covariance[i, j], 0.0
            for k in range(size):
                joint[i, size + j] += gram[i, k] * covariance[k, j]
        for j in range(size):
            joint[i, j] = sampling * gram[i, j] + noise * (i == j)
            for k in range(size):
                joint[i, j] += joint[i, size + k] * gram[k, j]
    for k in range(size):
        for i in range(k + 1, 2 * size):
            for j in range(i, 2 * size + 1):
                joint[i, j] -= joint[k, i] * joint[k, j] / joint[k, k]
    for i in range(size):
        estimates.thetas[release, i] = joint[size + i, -1]
        for j in range(size):
            estimates.covariances[release, i, j] = joint[size + min(i, j), size + max(i, j)]
