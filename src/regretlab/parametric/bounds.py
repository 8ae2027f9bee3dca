"""A model's reward, and its confidence bounds over an ellipsoid, as kernels."""

import math
from functools import cache

from numpy import ndarray as Array

from regretlab.compiled import inlined, kernel
from regretlab.parametric.linalg import Scratch, copy, norm_in
from regretlab.parametric.model import Belief, Function, Model


@cache
def reward_of(model: Model) -> Function:
    """(θ, x, a) → r."""
    mean, predictor = model.link.mean, model.predictor

    @inlined
    def mean_response(theta: Array, x: Array, a: Array) -> float:
        return mean(predictor(theta, x, a))

    return model.reward or mean_response


@cache
def bound_of(model: Model) -> Function:
    """(belief, x, a) → the best case of r, exact or linearised. A negative radius gives the worst case."""
    reward, reward_gradient, extreme = reward_of(model), model.reward_gradient, model.extreme_reward
    slope, predictor, gradient = model.link.slope, model.predictor, model.predictor_gradient

    @inlined
    def bound(belief: Belief, x: Array, a: Array) -> float:
        theta, inverse, radius, exact = belief
        if radius == 0:
            return reward(theta, x, a)
        if extreme is not None and exact:
            return extreme(theta, inverse, radius, x, a)
        if reward_gradient is None:
            width = slope(predictor(theta, x, a)) * norm_in(inverse, gradient(theta, x, a))
        else:
            width = norm_in(inverse, reward_gradient(theta, x, a))
        return reward(theta, x, a) + radius * width

    return bound


@cache
def chooser_of(model: Model) -> Function:
    """(belief, x, actions, scratch, a): fills a with the action of the highest bound, the first on a tie."""
    bound = bound_of(model)
    optimistic = model.continuum.optimistic if model.continuum else None

    @kernel
    def choose(belief: Belief, x: Array, actions: Array, scratch: Scratch, a: Array) -> None:
        if optimistic is not None and len(actions) == 0:
            optimistic(belief, x, scratch, a)
            return
        best, highest = 0, -math.inf
        for k in range(len(actions)):
            value = bound(belief, x, actions[k])
            if value > highest:
                best, highest = k, value
        copy(a, actions[best])

    return choose
