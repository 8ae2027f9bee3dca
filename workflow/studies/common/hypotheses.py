"""Measures two hypotheses that Cao & Gao's radii make on all of Θ. Sampled points stand for Θ."""

from functools import lru_cache

import numpy as np
from numpy import ndarray as Array

from regretlab.parametric.design import Design, evaluate
from regretlab.parametric.model import Instance, sample_parameters
from regretlab.parametric.simulator import uniform_design
from regretlab.streams import stream

POINTS, SECANT_ROWS = 32, 2000
FIRST_ROWS = 64  # V only grows, so a design's first rows usually settle whether it has reached λ₀
ROUNDING = 1e-9
NEGLIGIBLE = 1e-6  # a ratio whose denominator is smaller is mostly rounding error


def least_secants(instance: Instance, design: Design, thetas: Array, start: int) -> tuple[float, float]:
    """The α that Assumption 3 allows at these θ: at each observation, and summed over the first n ≥ start."""
    truth, each, summed = evaluate(instance.model, instance.theta, design), np.inf, np.inf
    for theta in thetas:
        values = evaluate(instance.model, theta, design)
        change, linear = values.means - truth.means, values.gradients @ (theta - instance.theta)
        clear = np.abs(linear) > NEGLIGIBLE
        each = np.min(change[clear] / linear[clear], initial=each)
        summed = np.min((np.cumsum(change * linear) / np.cumsum(linear**2))[start - 1 :], initial=summed)
    return float(each), float(summed)


def meets_assumption_3(instance: Instance) -> bool:
    """With the instance's own α. For a linear f, a secant is some slope of φ. No seed affects the answer."""
    c = instance.constants
    if not c.hessian_f:
        return c.slope_low >= c.alpha
    design = uniform_design(instance, SECANT_ROWS, (0, "secants"))
    return least_secants(instance, design, _points_of_theta(instance), start=SECANT_ROWS)[0] >= c.alpha


def reaches_lambda_0(instance: Instance, design: Design, counts: Array | None = None) -> bool:
    """Whether λ_min(V(θ)) ≥ λ₀ on Θ, for the matrix (9). `counts` are how often each row was observed."""
    weights = np.ones(len(design.actions)) if counts is None else counts

    def within(rows: int) -> bool:
        first = Design(*(part[:rows] for part in design))
        grams = [evaluate(instance.model, t, first).gram(weights[:rows]) for t in _points_of_theta(instance)]
        return bool(np.linalg.eigvalsh(grams).min() >= instance.constants.lambda_0 * (1 - ROUNDING))

    return within(FIRST_ROWS) or (len(weights) > FIRST_ROWS and within(len(weights)))


@lru_cache(maxsize=1)
def _points_of_theta(instance: Instance) -> Array:
    """One point serves if ∇f does not depend on θ."""
    if not instance.constants.hessian_f:
        return instance.theta[None]
    return sample_parameters(instance.region, instance.theta.size, POINTS, stream(0, "points of Θ"))
