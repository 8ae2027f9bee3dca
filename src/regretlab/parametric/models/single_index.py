"""Our nonlinear model inside all of the paper's assumptions: f = g(aᵀθ), with g(z) = z + sin(z)/2.

docs/theorems.md derives its constants.
"""

import math

import numpy as np
from numpy import ndarray as Array

from regretlab.compiled import formula, lean
from regretlab.parametric.links import IDENTITY, Noise
from regretlab.parametric.model import Constants, Exploration, Instance, Model, Region, ball_around
from regretlab.parametric.models import linear
from regretlab.parametric.models.bent_sphere import sphere_under
from regretlab.parametric.numerics.linalg import dot
from regretlab.parametric.numerics.tallies import Tallies
from regretlab.parametric.settings import GaussianSettings


@formula
def _g(z: float) -> float:
    return z + math.sin(z) / 2


@formula
def _slope(z: float) -> float:
    return 1 + math.cos(z) / 2


@formula
def _bend(z: float) -> float:
    """g″/g′."""
    return -math.sin(z) / 2 / _slope(z)


@formula
def predictor(theta: Array, x: Array, a: Array) -> float:
    return _g(dot(theta, a))


@formula
def predictor_gradient(theta: Array, x: Array, a: Array) -> Array:
    return _slope(dot(theta, a)) * a


@formula
def _extreme_reward(theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
    return _g(linear.extreme_predictor(theta, inverse, radius, x, a))


@lean
def _moments(model: Model, memory: Array, records: int, theta: Array, score: Array, matrix: Array) -> float:
    """The tallies' own sums, to the last bit. An array for each row's gradient would slow them."""
    loss, d = 0.0, theta.size
    for row in memory[:records]:
        if row[0] > 0:
            count, total, a = row[0], row[1], row[3 + int(row[2]) :]
            z = dot(theta, a)
            f, slope = _g(z), _slope(z)
            for i in range(d):
                score[i] += (total - count * model.link.mean(f)) * (slope * a[i])
                for j in range(d):
                    matrix[i, j] += count * model.link.slope(f) * ((slope * a[i]) * (slope * a[j]))
            if model.method is not None:
                loss += count * model.link.cumulant(f) - total * f
    return loss


MODEL = Model(
    IDENTITY,
    predictor,
    predictor_gradient,
    Tallies(moments=_moments),
    extreme_reward=_extreme_reward,
    continuum=sphere_under(_g, _slope, _bend),
)


def single_index(settings: GaussianSettings) -> Instance:
    """Actions on the unit sphere."""
    theta = np.array(settings.theta or linear.USUAL_THETA)
    d, bound = theta.size, ball_around(theta)
    constants = Constants(d, settings.sigma, 1.5, bound, 2 * _g(bound), 1 / 3, hessian_f=0.5, hessian_r=0.5)
    return Instance(
        "single-index",
        MODEL,
        theta,
        np.zeros((0, d)),
        constants,
        Region(bound),
        settings.warm_up(max(50, 2 * d)),
        start=0 * theta,
        noise=Noise(settings.sigma),
        exploration=Exploration(_slope(min(bound, math.pi)) ** 2 / d, 1.5**2 / d),
    )
