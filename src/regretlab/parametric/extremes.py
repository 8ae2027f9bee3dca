"""Extremes of the reward over an ellipsoid, for arrays of actions. A negative radius asks for the least."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array

from regretlab.compiled import lean
from regretlab.parametric.bounds import NotExact, bound, choose
from regretlab.parametric.model import Model
from regretlab.parametric.numerics.arrays import floats
from regretlab.parametric.numerics.entry import compiled_for
from regretlab.parametric.numerics.linalg import Scratch
from regretlab.parametric.sets import Belief


class Extreme(NamedTuple):
    value: float
    theta: Array  # where it is attained


def extreme_rewards(model: Model, belief: Belief, x: Array, actions: Array) -> Array:
    """(UQ) or its linearisation for each action, by the model's own solver or else by `searched`."""
    if model.extreme_reward or not (belief.exact and belief.radius):
        with suppress(NotExact):
            values = np.empty(len(actions))
            compiled_for(_bounds, model)(_for_machine(belief), floats(x), floats(actions), values)
            return values
    return np.array([searched(model, belief, x, a).value for a in actions])


@lean
def _bounds(model: Model, belief: Belief, x: Array, actions: Array, values: Array) -> None:
    for k in range(len(actions)):
        values[k] = bound(model, belief, x, actions[k])


def _for_machine(belief: Belief) -> Belief:
    return Belief(floats(belief.estimate), floats(belief.inverse), float(belief.radius), bool(belief.exact))


def rewards(model: Model, theta: Array, x: Array, actions: Array) -> Array:
    """r(x, a; θ) for each action."""
    return extreme_rewards(model, certain(theta), x, actions)


def certain(theta: Array) -> Belief:
    return Belief(np.array(theta, dtype=float), np.eye(len(theta)), 0.0, False)


def best_action(model: Model, belief: Belief, x: Array, actions: Array) -> Array:
    """The action whose extreme reward is highest. With no rows in `actions`, the model's continuum serves."""
    if len(actions):
        return actions[np.argmax(extreme_rewards(model, belief, x, actions))].copy()
    action = np.zeros(actions.shape[1])
    scratch = Scratch.of(belief.estimate.size)
    compiled_for(choose, model)(_for_machine(belief), floats(x), floats(actions), scratch, action)
    return action


def reward_function(model: Model, x: Array, a: Array) -> Callable[[Array], float]:
    """θ ↦ r(x, a; θ), for a solver."""
    return lambda theta: rewards(model, theta, x, a[None]).item()


def searched(model: Model, belief: Belief, x: Array, a: Array) -> Extreme:
    """(UQ) for any model, by SLSQP from the centre and both ends of each axis. It can miss a narrow peak."""
    d, centre = belief.estimate.size, belief.estimate
    lengths, directions = np.linalg.eigh(belief.inverse)
    axes = abs(belief.radius) * directions * np.sqrt(np.maximum(lengths, 0))
    reward, sign = reward_function(model, x, a), np.sign(belief.radius)
    ball = {"type": "ineq", "fun": lambda u: 1 - u @ u, "jac": lambda u: -2 * u}
    starts = np.vstack([np.zeros(d), np.eye(d), -np.eye(d)])
    ends = climbed(lambda u: sign * reward(centre + axes @ u), starts, [ball])
    thetas = [centre + axes @ u / max(1.0, float(np.linalg.norm(u))) for u in (*starts, *ends)]
    best = max(thetas, key=lambda theta: sign * reward(theta))
    return Extreme(reward(best), best)


def climbed(
    height: Callable[[Array], float], starts: Array, constraints: list, **options: Any
) -> list[Array]:
    """Where SLSQP stops from each start. Its tolerance is absolute, so the height is put on a unit scale."""
    from scipy.optimize import minimize  # slow to import, and most models never need it

    heights = np.array([height(start) for start in (0 * starts[0], *starts)])
    scale = np.ptp(heights[np.isfinite(heights)]) or 1.0
    options |= {"method": "SLSQP", "constraints": constraints, "tol": 1e-11}
    ends = [minimize(lambda u: (heights[0] - height(u)) / scale, start, **options).x for start in starts]
    return [end for end in ends if np.isfinite(end).all()]
