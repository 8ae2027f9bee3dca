"""What is not the paper's: rival policies, which run through Algorithm 1's code, and our practical radii."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.compiled import formula, lean
from regretlab.inputs import InputError
from regretlab.parametric import bounds
from regretlab.parametric.model import Instance, Model
from regretlab.parametric.numerics.linalg import Scratch, add, cholesky, copy, diagonalise, multiply
from regretlab.parametric.schedules import Schedule, Terms
from regretlab.parametric.sets import Belief


@lean
def logdet(terms: Terms, n: float, inverse: Array, scratch: Scratch) -> float:
    """σ √((1 + 1/λ_min(V)) (ln det(I + V) + 2 ln 1/δ)).

    The bound of Abbasi-Yadkori, Pál & Szepesvári (2011), carried to an estimate with no ridge by
    I + V ≤ (1 + 1/λ_min) V. It holds at all times for a linear model, and is a heuristic for others.
    """
    diagonalise(inverse, scratch)
    largest, log_det = 0.0, 0.0
    for value in scratch.values:  # of V⁻¹
        largest, log_det = max(largest, value), log_det + math.log(1 + 1 / value)
    least = 1 / largest
    return terms.dispersion * math.sqrt((1 + 1 / least) * (log_det - 2 * math.log(terms.delta)))


@formula
def chi2(terms: Terms, n: float, inverse: Array, scratch: Scratch) -> float:
    """The radius for a fixed design, which does not hold in all rounds of an adaptive one."""
    return terms.dispersion * terms.chi2


def greedy(instance: Instance, doo: Schedule) -> Schedule:
    return doo._replace(scale=0.0)


def thompson(instance: Instance, doo: Schedule) -> Schedule:
    return doo._replace(scale=0.0, sampling=instance.dispersion)


def uniform(instance: Instance, doo: Schedule) -> Schedule:
    return doo._replace(scale=0.0, explores_for=doo.horizon, learns_for=0)


def explore_commit(instance: Instance, doo: Schedule) -> Schedule:
    rounds = max(instance.warm_up, math.ceil(doo.horizon ** (2 / 3) - 1e-9))
    return doo._replace(scale=0.0, explores_for=rounds, learns_for=rounds)


@lean
def choose(
    model: Model,
    plan: Schedule,
    belief: Belief,
    scratch: Scratch,
    n: float,
    x: Array,
    actions: Array,
    rng: Generator,
    a: Array,
) -> None:
    """In place of line 4: act on a draw of θ, or ask a user's rule."""
    if plan.sampling:
        _sample(plan.sampling, belief, scratch, rng)
        belief = Belief(scratch.draw, belief.inverse, belief.radius, belief.exact)
    if model.rule is None:
        bounds.choose(model, belief, x, actions, scratch, a)
    else:
        _ask_rule(model, belief, int(n), int(plan.horizon), x, actions, rng, a)


@lean
def _sample(scale: float, belief: Belief, scratch: Scratch, rng: Generator) -> None:
    """Fill `scratch.draw` with Thompson's draw from N(θ̂, s²V⁻¹)."""
    lower, normal, draw = scratch.product, scratch.unit, scratch.draw
    cholesky(belief.inverse, lower)
    for i in range(normal.size):
        normal[i] = scale * rng.standard_normal()
    multiply(lower, normal, draw)
    add(draw, belief.estimate, 1.0)


class View(NamedTuple):
    """What a user's policy sees in a round after the warm-up."""

    round: int  # from 1
    horizon: int
    context: Array
    actions: Array
    estimate: Array
    inverse: Array  # V⁻¹
    radius: float
    rewards: Array  # r(x, a; θ̂) for each action
    widths: Array  # ‖∇r(x, a; θ̂)‖ in V⁻¹ for each action


@formula
def _ask_rule(
    model: Any, belief: Belief, n: int, horizon: int, x: Array, actions: Array, rng: Generator, a: Array
) -> None:
    copy(a, chosen_row(actions, model.rule(view_of(model, belief, n, horizon, x, actions), rng)))


@formula
def view_of(model: Model, belief: Belief, n: int, horizon: int, x: Array, actions: Array) -> View:
    theta, inverse, radius, _ = belief
    rewards, widths = np.empty(len(actions)), np.empty(len(actions))
    for k in range(len(actions)):
        rewards[k] = bounds.reward(model, theta, x, actions[k])
        widths[k] = bounds.bound(model, Belief(theta, inverse, 1.0, False), x, actions[k]) - rewards[k]
    return View(n, horizon, x, actions, theta, inverse, radius, rewards, widths)


@formula
def chosen_row(actions: Array, choice: int) -> Array:
    if not 0 <= choice < len(actions):
        raise InputError("choose should return the index of a row of view.actions")
    return actions[choice]
