"""GLM-UCB (Filippi, Cappé, Garivier & Szepesvári, 2010): the mean response plus ρₙ‖a‖ in the inverse of Σaaᵀ.

We start Σaaᵀ at λ₀I where they first play a basis, and hold the estimate in Θ where they project it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.compiled import formula, lean
from regretlab.extras.likelihood import sequence
from regretlab.extras.likelihood.sequence import Sequence
from regretlab.inputs import InputError
from regretlab.parametric import radii, rivals
from regretlab.parametric.bounds import reward
from regretlab.parametric.model import Constants, Instance, Method, Model
from regretlab.parametric.models import linear
from regretlab.parametric.numerics.linalg import Scratch, add_outer, copy, dot, multiply, norm_in
from regretlab.parametric.oracle import Knowledge
from regretlab.parametric.schedules import Schedule, Terms, unit


class Unweighted(NamedTuple):
    sequence: Sequence  # for its estimate
    inverse: Array  # of λ₀I + Σaaᵀ


@formula
def radius_of(c: Constants, n: float, horizon: float, delta: float) -> float:
    """Their ρ(t). A response that ranges over R is R/2-sub-Gaussian, so we write 2σ for R."""
    logs = math.log(max(n, 2.0)) * math.log(2 * c.dimension * horizon / delta)
    factor = 4 * c.sigma * radii.eta_of(c.kappa_f, c.lambda_0) * c.slope_high / c.slope_low
    return factor * math.sqrt(2 * c.dimension * logs)


@formula
def radius(terms: Terms, n: float, inverse: Array, scratch: Scratch) -> float:
    return radius_of(terms.constants, n, terms.horizon, terms.delta)


@lean
def _decide(
    model: Model,
    plan: Schedule,
    known: Knowledge,
    n: float,
    x: Array,
    actions: Array,
    rng: Generator,
    a: Array,
) -> float:
    sequence.renew(model, plan, known, known.own.sequence)
    rho = plan.scale * plan.radius(plan.terms, n * 1.0, known.own.inverse, known.scratch)
    choice, highest = 0, -math.inf
    for k in range(len(actions)):
        value = reward(model, known.estimate, x, actions[k]) + rho * norm_in(known.own.inverse, actions[k])
        if value > highest:
            choice, highest = k, value
    copy(a, actions[choice])
    return rho


@lean
def _observe(model: Model, plan: Schedule, known: Knowledge, x: Array, a: Array, y: float) -> None:
    sequence.observe(model, plan, known, known.own.sequence, x, a, y)
    inverse, gain = known.own.inverse, known.scratch.vector
    multiply(inverse, a, gain)
    add_outer(inverse, gain, -1 / (1 + dot(a, gain)))


def _start(instance: Instance, plan: Schedule) -> Unweighted:
    return Unweighted(Sequence.of(instance), np.eye(instance.start.size) / instance.constants.lambda_0)


GLM_UCB = Method(_start, _observe, _decide)


def glm_ucb(instance: Instance, doo: Schedule) -> Schedule:
    """A number for the radius replaces theirs."""
    if instance.model.predictor is not linear.predictor:
        raise InputError(f"glm-ucb needs a built-in model whose f is θ·a, which {instance.name} is not")
    if doo.method or doo.radius not in (unit, rivals.logdet):  # the default
        raise InputError("radius: glm-ucb has one of its own, so give a number or leave the radius out")
    return doo._replace(method=GLM_UCB, explores_for=0, radius=unit if doo.radius is unit else radius)
