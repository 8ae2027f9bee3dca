"""The linear model of Example 1, and the d-armed bandit of Example 2 as its special case."""

from typing import Any

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.compiled import formula, lean
from regretlab.inputs import InputError
from regretlab.parametric.links import IDENTITY, Noise
from regretlab.parametric.model import (
    Constants,
    Continuum,
    Instance,
    Model,
    Region,
    Statistics,
    ball_around,
)
from regretlab.parametric.numerics.linalg import Scratch, add, copy, dot, norm_in
from regretlab.parametric.numerics.trust_region import draw_direction, optimistic_direction
from regretlab.parametric.sets import Belief
from regretlab.parametric.settings import ActionCount, GaussianSettings
from regretlab.streams import stream

USUAL_THETA = (0.6, -0.48, 0.64)


@formula
def predictor(theta: Array, x: Array, a: Array) -> float:
    return dot(theta, a)


@formula
def predictor_gradient(theta: Array, x: Array, a: Array) -> Array:
    return a


@lean
def extreme_predictor(theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
    """(2): aᵀθ̂ + ρ‖a‖_{V⁻¹}."""
    return dot(theta, a) + (radius * norm_in(inverse, a) if radius else 0.0)


@lean
def add_to_normal_equations(memory: Array, features: Array, y: float, count: float) -> None:
    """The rows of Σzzᵀ, and under them ΣYz."""
    for i in range(features.size):
        add(memory[i], features, count * features[i])
    add(memory[features.size], features, y)


@lean
def loss_of_normal_equations(memory: Array, weights: Array) -> float:
    """Σ f²/2 − Yf, where f is linear in the features with these weights."""
    loss = 0.0
    for i in range(weights.size):
        loss += weights[i] * (dot(memory[i], weights) / 2 - memory[weights.size, i])
    return loss


@lean
def _remember(model: Model, memory: Array, index: int, x: Array, a: Array, y: float, count: float) -> None:
    add_to_normal_equations(memory, a, y, count)


@lean
def _moments(model: Model, memory: Array, records: int, theta: Array, score: Array, matrix: Array) -> float:
    for i in range(theta.size):
        score[i] += memory[theta.size, i] - dot(memory[i], theta)
        add(matrix[i], memory[i], 1.0)
    return loss_of_normal_equations(memory, theta)


@lean
def optimistic(belief: Belief, x: Array, scratch: Scratch, a: Array) -> None:
    copy(scratch.vector, belief.estimate)
    for i in range(a.size):
        copy(scratch.matrix[i], belief.inverse[i])
    optimistic_direction(belief.radius, scratch, a)


@lean
def _fresh_actions(x: Array, actions: Array, rng: Generator) -> None:
    for action in actions:
        draw_direction(action, rng)


def directions(count: int, d: int) -> Array:
    """Points of the unit sphere, the same on every run."""
    points = stream(0, "directions", d).standard_normal((count, d))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def _shape(instance: Instance, most: int) -> tuple[int, int]:
    return instance.start.size + 1, instance.start.size


MODEL = Model(
    IDENTITY,
    predictor,
    predictor_gradient,
    Statistics(_shape, _remember, _moments),
    extreme_reward=extreme_predictor,
    continuum=Continuum(draw_direction, optimistic, directions),
    new_round=_fresh_actions,
)


class LinearSettings(GaussianSettings):
    actions: ActionCount | None = None
    fresh: bool = False  # new actions every round


def linear(settings: LinearSettings) -> Instance:
    """Actions on the unit sphere: all of it, or `actions` points of it."""
    theta = np.array(settings.theta or USUAL_THETA)
    if settings.fresh and not settings.actions:
        raise InputError("fresh: needs a number of actions, such as actions=10")
    if settings.actions and settings.actions < theta.size and not settings.fresh:
        raise InputError(f"actions: fewer than {theta.size} cannot identify θ")
    actions = directions(settings.actions or 0, theta.size)
    tau = settings.warm_up(max(50, 2 * theta.size))
    return _instance("linear", theta, actions, settings.sigma, tau, redraws=settings.fresh)


def arms(settings: GaussianSettings) -> Instance:
    """θ holds the arms' means, and the warm-up pulls each arm once."""
    theta = np.array(settings.theta or (0.9, 0.8, 0.7, 0.6, 0.5))
    tau = settings.warm_up(theta.size)
    return _instance("arms", theta, np.eye(theta.size), settings.sigma, tau, warms_up_in_turn=True)


def _instance(name: str, theta: Array, actions: Array, sigma: float, tau: int, **flags: Any) -> Instance:
    bound = ball_around(theta)
    constants = Constants(theta.size, sigma, kappa_f=1.0, theta_bound=bound, reward_bound=2 * bound)
    return Instance(
        name, MODEL, theta, actions, constants, Region(bound), tau, 0 * theta, Noise(sigma), **flags
    )
