"""A family of markets of our own, which vary the features, the demand curve, the price range and the noise.

A market is a fixed population, from which customers are drawn with replacement. Each has a best price w and a
volume v, and mean demand v·curve(p/w). Every curve is scaled so that its revenue peaks at p = w.
"""

import math

import numpy as np
from scipy.special import ndtr

from regretlab.compiled import formula
from regretlab.pricing.market import Declared, Demand, Market

POPULATION = 4096
PARALLEL, LINEAR, WEIBULL, LOGISTIC = range(4)  # the curves; parallel lines have a volume that grows with w
BEST, VOLUME, CURVE, SHAPE, NOISE = range(-5, 0)  # a customer's hidden columns; no noise means yes or no


@formula
def mean_demand(x: np.ndarray, price: float) -> float:
    ratio, shape = price / x[BEST], x[SHAPE]
    if x[CURVE] == WEIBULL:
        return x[VOLUME] * math.exp(-(ratio**shape) / shape)
    if x[CURVE] == LOGISTIC:
        return x[VOLUME] / (1 + math.exp((shape + 1) * (ratio - 1)) / shape)
    return x[VOLUME] * max(1 - ratio / 2, 0.0)


@formula
def demand(x: np.ndarray, price: float, shock: float) -> float:
    mean = mean_demand(x, price)
    return mean * (1 + x[NOISE] * (2 * shock - 1)) if x[NOISE] else 1.0 * (shock < mean)


@formula
def best_price(x: np.ndarray) -> float:
    return x[BEST]


def random_market(rng: np.random.Generator) -> Market:
    """docs/practical-policies.md lists what is drawn."""
    features = _features(rng)
    best, volume = (_effect(features, rng) for _ in range(2))
    curve, shape = rng.integers(4), rng.uniform(1, 3)
    if curve == PARALLEL:
        volume = best
    unit, noise = 10 ** rng.uniform(-1, 2), rng.choice([0, rng.uniform(0.1, 1)])
    prices = unit * rng.uniform(0, 0.7), unit * rng.uniform(1.3, 3.5)
    volume = volume / volume.max() * (rng.uniform(0.05, 0.4) if rng.random() < 0.25 else rng.uniform(0.4, 1))
    rows = np.c_[features, unit * best, volume, np.tile([curve, shape, noise], (POPULATION, 1))]
    most_revenue = (1 + noise) * unit * (best * volume).max() if noise else prices[1]
    declared = Declared(features.shape[1], prices, (0.0, 1 + noise), (0.0, most_revenue))
    return Market(
        declared.in_floats(),
        lambda rng, n: rows.take(rng.integers(POPULATION, size=n), axis=0),
        Demand(mean_demand, demand, best_price),
    )


def _features(rng: np.random.Generator) -> np.ndarray:
    """Uniform, flags, skewed or constant. In half the markets one common factor correlates them."""
    dimension, shared = rng.integers(1, 11), rng.choice([0, rng.uniform(0.3, 0.95)])
    common, own = rng.normal(size=(POPULATION, 1)), rng.normal(size=(POPULATION, dimension))
    ranks = ndtr(math.sqrt(shared) * common + math.sqrt(1 - shared) * own)
    flags = ranks > rng.uniform(0.5, 0.95, dimension)
    skewed = 1 - (1 - ranks) ** (1 / rng.uniform(3, 12, dimension))
    kinds = rng.choice(4, dimension, p=[0.3, 0.3, 0.3, 0.1])
    return np.choose(kinds, [ranks, flags, skewed, rng.random(dimension)])


def _effect(features: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each customer's factor. A feature is useless with chance 0.3, and acts by a hump with chance 0.2."""
    dimension = features.shape[1]
    weights = rng.normal(size=dimension) * (rng.random(dimension) > 0.3)
    index = np.where(rng.random(dimension) < 0.2, 4 * features * (1 - features), features) @ weights
    standard = (index - index.mean()) / max(index.std(), 0.05)
    return np.exp(rng.uniform(0, 0.35) * standard.clip(-2.5, 2.5))
