"""Binomial counts of any size, as floats."""

import math

import numpy as np

from regretlab.compiled import lean

MOST_EXACT_TRIALS = 2.0**53  # past this, a float skips whole numbers
LEAST_EXACT_CHANCE = 1e-9  # the exact sampler takes 1 − chance, which rounds a smaller one away
NORMAL_FROM = 1e9  # the mean at which the Berry-Esseen bound on the error in any probability is below 3e-5


@lean
def binomial(trials: float, chance: float, rng: np.random.Generator) -> float:
    """Exact within the limits above. Past them it is normal or, if the mean is too small, has fewer trials.

    Fewer trials keep the mean. Both laws are then Poisson to within their chance, which is below 2e-7.
    """
    rarer = min(chance, 1 - chance)
    mean = trials * rarer
    if trials > MOST_EXACT_TRIALS and mean >= NORMAL_FROM:
        count = np.rint(mean + math.sqrt(mean * (1 - rarer)) * rng.standard_normal())
    else:
        drawn = max(int(min(trials, MOST_EXACT_TRIALS, mean / LEAST_EXACT_CHANCE)), 1)
        count = rng.binomial(drawn, float(mean / drawn))
    return count if rarer == chance else trials - count
