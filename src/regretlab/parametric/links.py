"""Links φ, each with the law of a response around its mean."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from numpy.random import Generator

from regretlab.compiled import formula
from regretlab.compiler import Static
from regretlab.counts import binomial


class Noise(NamedTuple):
    """Additive noise of standard deviation σ: Gaussian, or Student's with finite degrees of freedom."""

    sigma: float
    freedom: float = math.inf


@dataclass(frozen=True)
class Link(Static):
    mean: Callable[[float], float]  # φ
    slope: Callable[[float], float]  # φ′
    respond: Callable[[float, Noise, Generator], float]
    is_variance: bool  # whether φ′ is the response's variance, as in Example 3
    respond_sum: Callable[[float, float, Noise, Generator], float] | None = None  # of a count of responses


@formula
def _same(z: float) -> float:
    return z


@formula
def _one(z: float) -> float:
    return 1.0


@formula
def _add_noise(mean: float, noise: Noise, rng: Generator) -> float:
    if noise.freedom == math.inf:
        return mean + noise.sigma * rng.standard_normal()
    return mean + noise.sigma * math.sqrt(1 - 2 / noise.freedom) * rng.standard_t(noise.freedom)


@formula
def _add_noises(mean: float, count: float, noise: Noise, rng: Generator) -> float:
    """Exact for Gaussian noise. Student's keeps its variance."""
    return count * mean + math.sqrt(count) * _add_noise(0.0, noise, rng)


@formula
def logistic(z: float) -> float:
    return 1 / (1 + math.exp(min(-z, 700.0)))


@formula
def logistic_slope(z: float) -> float:
    mean = logistic(z)
    return mean * (1 - mean)


@formula
def _toss(mean: float, noise: Noise, rng: Generator) -> float:
    return 1.0 if rng.random() < mean else 0.0


@formula
def _toss_many(mean: float, count: float, noise: Noise, rng: Generator) -> float:
    return binomial(count, mean, rng)


IDENTITY = Link(_same, _one, _add_noise, is_variance=False, respond_sum=_add_noises)
LOGISTIC = Link(logistic, logistic_slope, _toss, is_variance=True, respond_sum=_toss_many)
LOGISTIC_CURVATURE = 1 / (6 * math.sqrt(3))  # sup |φ″|
