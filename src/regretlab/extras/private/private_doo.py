"""`private-doo`: optimism (Cao & Gao's Algorithm 1) over linear demand, under central privacy.

This project's own; no regret bound is claimed. The model is y = θ·z with z = (1, x, p), where features, price
and demand are scaled to [−1, 1]. Each batch releases the sums of products of (z, y) once, with K-norm noise.
`private-greedy` is the same policy with radius 0.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from regretlab.compiled import formula, lean
from regretlab.extras.private.k_norm import SENSITIVITY, contribute, k_norm_epsilon, k_norm_variance, release
from regretlab.extras.private.noisy_regression import (
    Estimates,
    count_products,
    new_estimates,
    products,
    refit,
)
from regretlab.pricing.market import Declared, Range, Sale, clip
from regretlab.pricing.policy import Policy, PricingSettings

FIRST_BATCH = 2.5  # scales the number of customers who get the two trial prices
GROWTH = 2.0  # of a batch over the last
PRIOR = 0.4  # the first standard error of the constant, of the slope, and of all the features together
REACH, STEPS = 0.1, 4  # optimism may move the estimate's best price by this share, in so many steps
MISS = 0.003  # that some set misses θ, were the noise Gaussian; its tails are heavier, so this is set low


class PrivateDoo(NamedTuple):
    declared: Declared
    scale: float  # of the noise
    radius: float
    ends: np.ndarray  # of the batches; the last is never reached
    batch: np.ndarray  # (1,)
    estimates: Estimates  # public: a function of the releases
    sums: np.ndarray  # the batch's, exact and never shown
    released: np.ndarray  # the last batch's, with noise
    row: np.ndarray  # (z, y) of the current customer
    vector: np.ndarray  # its products


def start(declared: Declared, horizon: int, settings: PricingSettings) -> PrivateDoo:
    """ρ² is the χ² quantile that shares the chance of a miss among the releases."""
    size = declared.dimension + 2
    statistics = count_products(size)
    scale = SENSITIVITY / settings.epsilon
    ends = _batch_ends(horizon, size, k_norm_variance(scale, statistics))
    radius = math.sqrt(chdtri(size, MISS / max(len(ends) - 1, 1)))
    sums, released, vector = np.zeros((3, statistics))
    batch, estimates = np.zeros(1, np.int64), new_estimates(*_prior(declared), len(ends) - 1)
    return PrivateDoo(
        declared, scale, radius, ends, batch, estimates, sums, released, np.ones(size + 1), vector
    )


def _prior(declared: Declared) -> tuple[np.ndarray, np.ndarray]:
    """Demand at the middle price is half the highest declared, and that price is the best."""
    (low, high), (least, most), d = declared.prices, declared.demand, declared.dimension
    slope = -most / (most - least) * (high - low) / (high + low)
    theta = np.r_[scaled(most / 2, declared.demand), np.zeros(d), slope]
    return theta, PRIOR**2 * np.r_[1, np.full(d, 1 / d), 1]


def _batch_ends(horizon: int, size: int, variance: float) -> np.ndarray:
    """A first batch of n costs about n and leaves a loss of about T·v/n², so n grows as (T·v)^(1/3)."""
    first = max(FIRST_BATCH * (horizon * variance) ** (1 / 3), math.sqrt(horizon) / 2, 4 * size)
    ends = [2 * math.ceil(first / 2)]
    while ends[-1] < horizon:
        ends.append(round(ends[0] + GROWTH * ends[-1]))
    return np.array([*ends[:-1], horizon + 1])


def start_greedy(declared: Declared, horizon: int, settings: PricingSettings) -> PrivateDoo:
    return start(declared, horizon, settings)._replace(radius=0.0)


def epsilon(state: PrivateDoo) -> float:
    """What the whole run spends. A customer is in one batch only, so the batches do not add up."""
    return k_norm_epsilon(state.scale)


@formula
def scaled(value: float, limits: Range) -> float:
    """The declared range becomes [−1, 1]."""
    return (2 * value - limits[0] - limits[1]) / (limits[1] - limits[0])


@formula
def unscaled(value: float, limits: Range) -> float:
    return (limits[0] * (1 - value) + limits[1] * (1 + value)) / 2


@lean
def offer(state: PrivateDoo, t: int, x: np.ndarray, rng: np.random.Generator) -> float:
    """The range's quartiles in turn, and after the first release the price of highest optimistic revenue."""
    for axis in range(len(x)):
        state.row[1 + axis] = 2 * x[axis] - 1
    if state.batch[0] == 0:
        return unscaled((t & 1) - 0.5, state.declared.prices)
    return _optimistic_price(state)


@lean
def _optimistic_price(state: PrivateDoo) -> float:
    """The set's highest demand at z is θ̂·z + ρ·√(zᵀCz), and zᵀCz is a quadratic in the price.

    Only prices near the estimate's best are tried, as a wide set would send every price to the top. The slope
    is taken to be no flatter than its own standard error.
    """
    batch, z = state.batch[0], state.row
    theta, covariance = state.estimates.thetas[batch], state.estimates.covariances[batch]
    last = len(theta) - 1
    level = constant = linear = 0.0
    for i in range(last):
        level += theta[i] * z[i]
        linear += 2 * covariance[i, last] * z[i]
        for j in range(last):
            constant += z[i] * covariance[i, j] * z[j]
    slope = min(theta[last], -math.sqrt(covariance[last, last]))
    low, high = state.declared.prices
    choke = unscaled((scaled(0.0, state.declared.demand) - level) / slope, (low, high))  # which sells nothing
    best, most = low, -math.inf
    for step in range(-STEPS, STEPS + 1):
        price = clip(choke / 2 * (1 + REACH * step / STEPS), (low, high))
        q = scaled(price, (low, high))
        bonus = state.radius * math.sqrt(abs(constant + q * (linear + q * covariance[last, last])))
        revenue = price * unscaled(level + slope * q + bonus, state.declared.demand)
        if revenue > most:
            best, most = price, revenue
    return best


@lean
def observe(state: PrivateDoo, t: int, x: np.ndarray, sale: Sale, rng: np.random.Generator) -> None:
    state.row[-2] = scaled(sale.price, state.declared.prices)
    state.row[-1] = scaled(sale.demand, state.declared.demand)
    products(state.row, state.vector)
    contribute(state.sums, state.vector)
    if t + 1 == state.ends[state.batch[0]]:
        release(state.sums, state.released, state.scale, rng)
        count = t + 1 - (state.ends[state.batch[0] - 1] if state.batch[0] else 0)
        state.batch[0] += 1
        refit(
            state.estimates,
            state.batch[0],
            state.released,
            count,
            k_norm_variance(state.scale, len(state.sums)),
        )


POLICY = Policy("private-doo", PricingSettings, start, offer, observe)
GREEDY = Policy("private-greedy", PricingSettings, start_greedy, offer, observe)
