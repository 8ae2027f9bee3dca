"""The exact bound (UQ) for a user's model whose reward rises, or falls, with a predictor linear in θ.

Over an ellipsoid such a predictor ranges between two points that (2) gives, and so the reward does too.
That is tested on a sample, and again at the centre and those two points whenever a bound is computed.
"""

import math
from dataclasses import replace

import numpy as np
from numpy import ndarray as Array

from regretlab.compiled import formula
from regretlab.parametric.bounds import NotExact, reward
from regretlab.parametric.model import Model
from regretlab.parametric.numerics.linalg import add, copy, dot, multiply, norm_in
from regretlab.streams import stream

POINTS = 64  # pairs of a context and an action
REACHES = np.geomspace(0.01, 100, 24)  # of the sampled θ, in units of 1 + ‖θ*‖: an ellipsoid leaves Θ
ROUNDING = 1e-7
UNDERFLOW = 1e-200  # a smaller square may have lost its digits
HALVINGS = 53  # the bits of a float


def solved_if_possible(model: Model, theta: Array, points: list[tuple[Array, Array]]) -> Model:
    """With an `extreme_reward`, or else with the reason why it has none."""
    rng = stream(0, "exact bounds")
    with np.errstate(all="ignore"):
        for x, a in points:
            moves = rng.standard_normal((REACHES.size, theta.size)) * REACHES[:, None]
            try:
                reason = _obstacle(model, theta, (1 + np.linalg.norm(theta)) * moves, x, a)
            except Exception as error:  # a file need not serve θ so far outside Θ
                reason = f"it raises {type(error).__name__} for some θ"
            if reason:
                return replace(model, why_inexact=f"{reason} (at the action {a.round(3)})")

    @formula
    def extreme_reward(theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
        return _extreme_reward(model, theta, inverse, radius, x, a)

    @formula
    def extreme_predictor(theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
        return model.predictor(_edge(model, theta, inverse, radius, x, a) if radius else theta, x, a)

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
    centre = reward(model, theta, x, a)
    if not math.isfinite(centre):
        return centre
    if model.reward_gradient is not None:
        _require_parallel(model.reward_gradient(theta, x, a), model.predictor_gradient(theta, x, a))
    one = _last_defined(model, theta, _edge(model, theta, inverse, radius, x, a), x, a)
    other = _last_defined(model, theta, _edge(model, theta, inverse, -radius, x, a), x, a)
    low, high = min(one, other), max(one, other)
    if not low - ROUNDING * abs(centre) <= centre <= high + ROUNDING * abs(centre):
        raise NotExact("the exact bound needs a reward that moves one way with the predictor: use doo")
    return high if radius > 0 else low


@formula
def _require_parallel(of_reward: Array, of_predictor: Array) -> None:
    whole, length = dot(of_reward, of_reward), dot(of_predictor, of_predictor)
    along = dot(of_reward, of_predictor) ** 2 / length if length else 0.0
    if whole > UNDERFLOW and math.isfinite(whole) and along < (1 - ROUNDING) * whole:
        raise NotExact("the exact bound needs a reward that depends on θ only through the predictor: use doo")


@formula
def _edge(model: Model, theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> Array:
    """Where on the ellipsoid the predictor is highest, or for a negative radius lowest."""
    gradient, end, move = model.predictor_gradient(theta, x, a), np.empty(theta.size), np.empty(theta.size)
    width, f = norm_in(inverse, gradient), model.predictor(theta, x, a)
    copy(end, theta)
    multiply(inverse, gradient, move)
    add(end, move, radius / width if width else 0.0)
    size = abs(f) + math.sqrt(dot(gradient, gradient) * (dot(end, end) + dot(theta, theta)))
    if abs(model.predictor(end, x, a) - f - radius * width) > 1e-4 * size:
        raise NotExact("the exact bound needs a predictor linear in θ, and this is not: use doo")
    return end


@formula
def _last_defined(model: Model, theta: Array, end: Array, x: Array, a: Array) -> float:
    """The reward at `end`, or as far towards it from θ as it is defined: a root or e^f/(1 + e^f) may fail."""
    value = reward(model, end, x, a)
    if not math.isnan(value):
        return value
    share, value = 0.0, reward(model, theta, x, a)
    for k in range(1, HALVINGS + 1):
        further = reward(model, theta + (share + 0.5**k) * (end - theta), x, a)
        if not math.isnan(further):
            share, value = share + 0.5**k, further
    return value
