"""The reward, its bound (UQ) over an ellipsoid, and the action whose bound is highest."""

import math

from numpy import ndarray as Array

from regretlab.compiled import formula, lean
from regretlab.inputs import InputError
from regretlab.parametric.model import Model
from regretlab.parametric.numerics.linalg import Scratch, copy, norm_in
from regretlab.parametric.sets import Belief


class NotExact(InputError):
    """A model's `extreme_reward` has found that its closed form does not hold."""


@lean
def reward(model: Model, theta: Array, x: Array, a: Array) -> float:
    """r(x, a; θ)."""
    if model.reward is None:
        return model.link.mean(model.predictor(theta, x, a))
    return model.reward(theta, x, a)


@lean
def bound(model: Model, belief: Belief, x: Array, a: Array) -> float:
    """The best case of r, exact or linearised. A negative radius gives the worst case."""
    theta, inverse, radius, exact = belief
    if radius == 0:
        return reward(model, theta, x, a)
    if model.extreme_reward is not None and exact:
        return model.extreme_reward(theta, inverse, radius, x, a)
    return _linearised(model, theta, inverse, radius, x, a)


@formula
def _linearised(model: Model, theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
    """r(θ̂) + ρ‖∇r(θ̂)‖ in V⁻¹."""
    if model.reward_gradient is None:
        f, gradient = model.predictor(theta, x, a), model.predictor_gradient(theta, x, a)
        return model.link.mean(f) + radius * model.link.slope(f) * norm_in(inverse, gradient)
    return reward(model, theta, x, a) + radius * norm_in(inverse, model.reward_gradient(theta, x, a))


@lean
def choose(model: Model, belief: Belief, x: Array, actions: Array, scratch: Scratch, a: Array) -> None:
    """(DOO), or with a negative radius (RCO): fill a with the best action, the first on a tie."""
    if model.continuum is not None and len(actions) == 0:
        model.continuum.optimistic(belief, x, scratch, a)
        return
    best, highest = 0, -math.inf
    for k in range(len(actions)):
        if model.exact_rank is not None and (belief.exact or belief.radius == 0):
            value = model.exact_rank(belief.estimate, belief.inverse, belief.radius, x, actions[k])
        else:
            value = bound(model, belief, x, actions[k])
        if not value <= highest:
            if math.isnan(value):
                raise InputError("the reward or its gradient is undefined at the estimate, for some action")
            best, highest = k, value
    copy(a, actions[best])
