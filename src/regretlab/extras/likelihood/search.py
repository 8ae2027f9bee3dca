"""Newton's method on the loss within Θ: the best fit, and the extreme reward where the loss is under a level.

The loss is Σ b(f) − yf, the negative log-likelihood in the units of V. Where f is linear in θ it is convex,
and the searches are global. Otherwise they find a local optimum.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy import ndarray as Array

from regretlab.compiled import formula, lean
from regretlab.extras.likelihood import quadratic
from regretlab.parametric import oracle
from regretlab.parametric.model import Model, Region
from regretlab.parametric.numerics.linalg import Scratch, add, clear, copy, dot, norm_in, rescale

MOST_STEPS = 60
MOST_FITTING_STEPS = 800  # from above, a step lowers the f of an exponential link by only 1
DAMPING = 1e-10  # on the diagonal of V, relative to it and to the prior's, since V may be singular
MOST_PULL = 1e6  # a pull this many times what the level allows leaves only Θ to stop θ


class Data(NamedTuple):
    """The model's statistics, as `oracle.Knowledge` holds them."""

    memory: Array
    records: int


class Point(NamedTuple):
    """A θ, with the loss there and its quadratic model."""

    theta: Array
    loss: Array  # one number
    score: Array  # minus the gradient
    matrix: Array

    @classmethod
    def at(cls, theta: Array) -> Self:
        return cls(np.array(theta, float), np.zeros(1), np.zeros(theta.size), np.eye(theta.size))


class Search(NamedTuple):
    """A search's fixed terms, and its room to work."""

    region: Region
    prior: float  # the precision of a Gaussian prior as wide as Θ, in the units of V
    tolerance: float  # on the loss
    mode: Array  # the prior's
    scratch: Scratch
    origin: Array
    step: Array
    slope: Array  # of the height
    target: Array

    @classmethod
    def of(cls, region: Region, mode: Array, prior: float, tolerance: float) -> Self:
        terms = Region(*map(float, region)), prior, tolerance, np.array(mode, float)
        return cls(*terms, Scratch.of(mode.size), *np.zeros((4, mode.size)))


@lean
def evaluate(model: Model, data: Data, search: Search, ridge: float, point: Point) -> None:
    """Fill in the rest of the point from its θ. The loss gains ½·ridge·‖θ − mode‖²."""
    theta, loss, score, matrix = point
    clear(score)
    clear(matrix)
    loss[0] = model.statistics.moments(model, data.memory, data.records, theta, score, matrix)
    for i in range(theta.size):
        loss[0] += ridge * (theta[i] - search.mode[i]) ** 2 / 2
        score[i] -= ridge * (theta[i] - search.mode[i])
        matrix[i, i] += ridge + DAMPING * (matrix[i, i] + search.prior)


@lean
def fit(model: Model, data: Data, search: Search, ridge: float, point: Point) -> None:
    """Move the point to the least loss in Θ."""
    evaluate(model, data, search, ridge, point)
    for _step in range(MOST_FITTING_STEPS):
        quadratic.prepare(search.region, point.matrix, search.scratch)
        if -_rise(search, point, 0.0) <= search.tolerance / 100:
            return
        before = point.loss[0]
        copy(search.origin, point.theta)
        for halvings in range(40):
            _move(model, data, search, ridge, point, 0.5**halvings)
            if point.loss[0] <= before:
                break
        if point.loss[0] == before:
            return


@lean
def climb(
    model: Model,
    data: Data,
    search: Search,
    best: Point,
    level: float,
    x: Array,
    a: Array,
    sign: float,
    point: Point,
) -> None:
    """Move the point to the highest reward, or for a sign of −1 the lowest, with a loss within `level`.

    It starts at the best fit. Each step solves the problem for the loss's quadratic model, and it stops once
    that model has foretold the result of a step.
    """
    copy(point.theta, best.theta)
    copy(point.score, best.score)
    for i in range(point.theta.size):
        copy(point.matrix[i], best.matrix[i])
    point.loss[0], room = best.loss[0], level - best.loss[0]
    for _step in range(MOST_STEPS if room > 0 else 0):
        high = sign * height(model, point.theta, x, a)
        _fill_slope(model, point.theta, x, a, sign, search.slope)
        if not dot(search.slope, search.slope) > 0:
            break
        pull = _pull_to(level - point.loss[0], room, search, point)
        before, foretold = point.loss[0], point.loss[0] + _rise(search, point, pull)
        copy(search.origin, point.theta)
        halvings, gain = 0, 0.0
        for halvings in range(40):
            _move(model, data, search, 0.0, point, 0.5**halvings)
            gain = sign * height(model, point.theta, x, a) - high
            if point.loss[0] - before - pull * gain <= search.tolerance / 100:
                break
        bent = abs(gain - dot(search.slope, search.step)) * min(pull, room / abs(gain)) if gain else 0.0
        is_foretold = abs(point.loss[0] - foretold) + bent <= search.tolerance
        if halvings == 0 and is_foretold and foretold <= level + search.tolerance:
            break


@lean
def height(model: Model, theta: Array, x: Array, a: Array) -> float:
    """The reward, or f where the reward is φ(f): that ranks alike, and does not saturate."""
    return model.predictor(theta, x, a) if model.reward is None else model.reward(theta, x, a)


@formula
def _fill_slope(model: Model, theta: Array, x: Array, a: Array, sign: float, slope: Array) -> None:
    if model.reward_gradient is None:
        rescale(slope, model.predictor_gradient(theta, x, a), sign)
    else:
        rescale(slope, model.reward_gradient(theta, x, a), sign)


@lean
def _move(model: Model, data: Data, search: Search, ridge: float, point: Point, share: float) -> None:
    copy(point.theta, search.origin)
    add(point.theta, search.step, share)
    oracle.hold(search.region, point.theta)
    evaluate(model, data, search, ridge, point)


@lean
def _rise(search: Search, point: Point, pull: float) -> float:
    """Fill `step` with the one that minimises the modelled loss less pull × height. The loss's rise on it."""
    copy(search.target, point.score)
    if pull:
        add(search.target, search.slope, pull)
    quadratic.best_step(search.region, point.matrix, search.target, point.theta, search.scratch, search.step)
    return norm_in(point.matrix, search.step) ** 2 / 2 - dot(point.score, search.step)


@lean
def _pull_to(allowed: float, room: float, search: Search, point: Point) -> float:
    """The pull at which the modelled loss rises by `allowed`. That rise grows about as the pull's square."""
    quadratic.prepare(search.region, point.matrix, search.scratch)
    least = _rise(search, point, 0.0)
    if least >= allowed:
        return 0.0
    slope, goal = search.slope, math.sqrt(allowed - least)
    usual = math.sqrt(2 * room) * norm_in(point.matrix, slope) / dot(slope, slope)
    most = MOST_PULL * max(usual, math.sqrt(room * search.prior / dot(slope, slope)))
    low, below, high, above, pull, side = 0.0, -goal, math.inf, 0.0, usual, 0
    for _try in range(100):
        excess = math.sqrt(max(_rise(search, point, pull) - least, 0.0)) - goal
        if abs(excess) * goal <= search.tolerance / 20 or (excess < 0 and pull >= most):
            break
        if excess < 0:  # the Illinois method: an end that has stood twice counts for half
            low, below, above, side = pull, excess, above / (2 if side < 0 else 1), -1
        else:
            high, above, below, side = pull, excess, below / (2 if side > 0 else 1), 1
        pull = 16 * pull if high == math.inf else (low * above - high * below) / (above - below)
    return pull
