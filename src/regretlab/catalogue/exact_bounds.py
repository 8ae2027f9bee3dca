"""The exact bound (UQ) for a user's model whose reward rises, or falls, with a predictor linear in θ.

Over an ellipsoid such a predictor ranges between two points that (2) gives, and so the reward does too.
Both properties are tested on a sample, and then again at those two points whenever a bound is computed.
"""

import math
from dataclasses import replace

import numpy as np
from numpy import ndarray as Array

from regretlab.compiled import formula
from regretlab.inputs import InputError
from regretlab.parametric.bounds import reward
from regretlab.parametric.model import Model
from regretlab.parametric.numerics.linalg import add, copy, dot, multiply, norm_in
from regretlab.streams import stream

POINTS = 64  # pairs of a context and an action
REACHES = np.geomspace(0.01, 100, 24)  # of the sampled θ, in units of 1 + ‖θ*‖: an ellipsoid leaves Θ
ROUNDING = 1e-7


def solved_if_possible(model: Model, theta: Array, points: list[tuple[Array, Array]]) -> Model:
    """With an `extreme_reward`, or else with the reason why it has none."""
    rng = stream(0, "exact bounds")
    with np.errstate(all="ignore"):
        for x, a in points:
            moves = rng.standard_normal((REACHES.size, theta.size)) * REACHES[:, None]
            if reason := _obstacle(model, theta, (1 + np.linalg.norm(theta)) * moves, x, a):
                return replace(model, why_inexact=f"{reason} (at the action {a.round(3)})")

    @formula
    def extreme_reward(theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
        return _extreme_reward(model, theta, inverse, radius, x, a)

    @formula
    def extreme_predictor(theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
        width = radius * norm_in(inverse, model.predictor_gradient(theta, x, a)) if radius else 0.0
        return model.predictor(theta, x, a) + width

    saturates = model.link.is_variance and model.reward is None  # the reward is the link, which rises
    return replace(model, extreme_reward=extreme_reward, exact_rank=extreme_predictor if saturates else None)


def _obstacle(model: Model, theta: Array, moves: Array, x: Array, a: Array) -> str:
    def values(at: Array) -> tuple[float, float]:
        try:
            return model.predictor(at, x, a), reward(model, at, x, a)
        except (ArithmeticError, ValueError):  # as `math` raises, where NumPy would give NaN
            return math.nan, math.nan

    gradient = np.array(model.predictor_gradient(theta, x, a), float)
    rises = moves @ gradient
    (predictions, rewards), centre = np.array([values(theta + move) for move in moves]).T, values(theta)[0]
    sizes = abs(centre) + (abs(theta) + abs(moves)) @ abs(gradient)
    if (abs(predictions - centre - rises) > ROUNDING * sizes).any() or np.isnan(predictions).all():
        return "its predictor is not linear in θ"
    direction = gradient / (gradient @ gradient or 1.0)
    alike = np.array([values(theta + rise * direction)[1] for rise in rises])  # at the same predictions
    defined = np.isfinite(rewards) & np.isfinite(alike)
    floor = abs(values(theta)[1]) + np.finfo(float).tiny
    if (abs(rewards - alike) > ROUNDING * (abs(rewards) + floor))[defined].any():
        return "its reward depends on θ other than through the predictor"
    ordered = rewards[defined][np.argsort(rises[defined])]
    steps, slack = np.diff(ordered), ROUNDING * (abs(ordered[1:]) + floor)
    if (steps < -slack).any() and (model.reward is None or (steps > slack).any()):
        return "its reward both rises and falls with the predictor" if model.reward else "its link falls"
    return ""


@formula
def _extreme_reward(model: Model, theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
    """The larger reward of the two ends, or for a negative radius the smaller."""
    gradient, centre = model.predictor_gradient(theta, x, a), reward(model, theta, x, a)
    width = norm_in(inverse, gradient)
    if width == 0:
        return centre
    move, end, f = np.empty(theta.size), np.empty(theta.size), model.predictor(theta, x, a)
    multiply(inverse, gradient, move)
    low, high, undefined = math.inf, -math.inf, False
    for reach in (radius, -radius):
        copy(end, theta)
        add(end, move, reach / width)
        size = abs(f) + math.sqrt(dot(gradient, gradient) * (dot(end, end) + dot(theta, theta)))
        if abs(model.predictor(end, x, a) - f - reach * width) > 1e-4 * size:
            raise InputError("the exact bound needs a predictor linear in θ, and this is not: linearise")
        value = reward(model, end, x, a)
        low, high, undefined = min(low, value), max(high, value), undefined or math.isnan(value)
    if undefined:
        raise InputError("the reward is undefined at the edge of the set: linearise, or narrow the radius")
    if not low - ROUNDING * abs(centre) <= centre <= high + ROUNDING * abs(centre):
        raise InputError("the exact bound needs a reward that moves one way with the predictor: linearise")
    return high if radius > 0 else low
