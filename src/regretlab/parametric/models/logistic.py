"""The generalised linear model of Example 3, with a logistic link."""

import math
from dataclasses import replace
from typing import Annotated

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator
from pydantic import Field

from regretlab.compiled import formula, lean
from regretlab.inputs import InputError, Number
from regretlab.parametric import links
from regretlab.parametric.model import Constants, Instance, Model, Region, ball_around
from regretlab.parametric.models import linear
from regretlab.parametric.models.bent_sphere import sphere_under
from regretlab.parametric.numerics.linalg import rescale
from regretlab.parametric.numerics.tallies import BY_ACTION, Tallies
from regretlab.parametric.numerics.trust_region import draw_direction
from regretlab.parametric.settings import ActionCount, Dimension, InstanceSettings


@formula
def _extreme_reward(theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
    """The link is monotone, so the extreme of φ(aᵀθ) is φ of the extreme."""
    return links.logistic(linear.extreme_predictor(theta, inverse, radius, x, a))


@formula
def _bend(z: float) -> float:
    """φ″/φ′."""
    return 1 - 2 * links.logistic(z)


@lean
def _fresh_actions(x: Array, actions: Array, rng: Generator) -> None:
    """Uniform in the unit ball."""
    for action in actions:
        draw_direction(action, rng)
        rescale(action, action, rng.random() ** (1 / action.size))


MODEL = Model(
    links.LOGISTIC,
    linear.predictor,
    linear.predictor_gradient,
    Tallies(),
    extreme_reward=_extreme_reward,
    exact_rank=linear.extreme_predictor,
)
TALLIED = replace(MODEL, statistics=BY_ACTION)
IN_DISC = replace(MODEL, new_round=_fresh_actions)
ON_SPHERE = replace(MODEL, continuum=sphere_under(links.logistic, links.logistic_slope, _bend))


def logistic_constants(theta: Array, bound: float | None = None) -> Constants:
    """For features of norm at most 1 and θ in a ball."""
    bound = bound or ball_around(theta)
    if bound > 20:
        raise InputError("theta: its norm should be at most 16, beyond which responses are all but certain")
    least_slope = links.logistic_slope(bound)
    known = Constants(theta.size, 0.5, 1.0, bound, 1.0, least_slope, least_slope, 0.25)
    return known._replace(hessian_r=links.LOGISTIC_CURVATURE, link_curvature=links.LOGISTIC_CURVATURE)


class LogisticSettings(InstanceSettings):
    actions: ActionCount | None = 128  # None is the whole sphere


def logistic(settings: LogisticSettings) -> Instance:
    """Actions at equal angles on the circle, or for d ≠ 2 at fixed points of the sphere."""
    theta, count = np.array(settings.theta or (0.6, 0.8)), settings.actions or 0
    if 0 < count <= theta.size:
        raise InputError(f"actions: use more than {theta.size}, to identify θ")
    angles = 2 * math.pi * np.arange(count) / count
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    actions = circle if theta.size == 2 else linear.directions(count, theta.size)
    constants, model = logistic_constants(theta), TALLIED if count else ON_SPHERE
    region, tau = Region(constants.theta_bound), settings.warm_up(100)
    return Instance("logistic", model, theta, actions, constants, region, tau, 0 * theta, links.Noise(0.5))


class DiscSettings(InstanceSettings):
    bound: Annotated[Number, Field(ge=1, le=20)] = 4.0  # S, the radius of Θ
    dimension: Dimension | None = None  # 2, or that of `theta`
    actions: ActionCount = 20


def logistic_disc(settings: DiscSettings) -> Instance:
    """The benchmark of Lee, Yun & Jun (2024): new actions in each round, ‖θ*‖ = S − 1, and no warm-up."""
    bound, d = settings.bound, settings.dimension or len(settings.theta or (0, 0))
    theta = np.array(settings.theta or [(bound - 1) / math.sqrt(d)] * d)
    if theta.size != d:
        raise InputError(f"theta: should have {d} entries, as dimension says")
    if theta @ theta > bound**2:
        raise InputError(f"theta: its norm is {np.linalg.norm(theta):.3g}, so bound should be at least that")
    actions, constants = linear.directions(settings.actions, d), logistic_constants(theta, bound)
    known = constants, Region(bound), settings.warm_up(0), 0 * theta, links.Noise(0.5)
    return Instance("logistic-disc", IN_DISC, theta, actions, *known, redraws=True)
