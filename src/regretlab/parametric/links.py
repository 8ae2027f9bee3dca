"""Links φ, each with the law of a response around its mean."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from numpy.polynomial.legendre import leggauss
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
    cumulant: Callable[[float], float]  # b = ∫φ, so that b(f) − yf is a response's negative log-likelihood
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
def _half_square(z: float) -> float:
    return z * z / 2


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
def _softplus(z: float) -> float:
    """ln(1 + eᶻ), with the exponential that `logistic` takes, so that the compiler shares it."""
    return max(z, -700.0) + math.log(1 + math.exp(min(-z, 700.0)))


@formula
def _toss(mean: float, noise: Noise, rng: Generator) -> float:
    return 1.0 if rng.random() < mean else 0.0


@formula
def _toss_many(mean: float, count: float, noise: Noise, rng: Generator) -> float:
    return binomial(count, mean, rng)


IDENTITY = Link(_same, _one, _half_square, _add_noise, is_variance=False, respond_sum=_add_noises)
LOGISTIC = Link(logistic, logistic_slope, _softplus, _toss, is_variance=True, respond_sum=_toss_many)
LOGISTIC_CURVATURE = 1 / (6 * math.sqrt(3))  # sup |φ″|
NODES, WEIGHTS = leggauss(6)


def integral_of(
    mean: Callable[..., float], slope: Callable[..., float], start: float
) -> Callable[..., float]:
    """z ↦ ∫φ from `start`, by Gauss's rule on stretches where φ′ is tame. Infinite outside φ's domain."""

    @formula
    def integral(z: float) -> float:
        total, low, step = 0.0, start, z - start
        for _try in range(2000):
            step = math.copysign(min(abs(step), abs(z - low)), z - low)
            middle, ends = slope(low + step / 2) + 1e-30, (slope(low) + 1e-30, slope(low + step) + 1e-30)
            if not (max(ends) <= 3 * middle and middle <= 3 * min(ends)):
                step /= 2
                continue
            for i in range(NODES.size):
                total += WEIGHTS[i] * mean(low + step * (1 + NODES[i]) / 2) * step / 2
            if abs(step) == abs(z - low):
                return total
            if total > 1e290:  # φ is about to overflow
                break
            low, step = low + step, 2 * step
        return math.inf

    return integral
