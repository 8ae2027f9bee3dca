"""Rank-one matrix estimation (Section 5.2): f = (xᵀθ)(aᵀθ), whose square loss is not convex."""

import math

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.compiled import formula, lean
from regretlab.inputs import InputError
from regretlab.parametric.links import IDENTITY, Noise
from regretlab.parametric.model import Constants, Continuum, Instance, Model, Region, Statistics
from regretlab.parametric.models.linear import add_to_normal_equations, directions, loss_of_normal_equations
from regretlab.parametric.numerics.linalg import (
    Scratch,
    add,
    cholesky,
    congruence,
    diagonalise,
    dot,
    multiply,
    rescale,
)
from regretlab.parametric.numerics.trust_region import draw_direction, maximise_on_ball, optimistic_direction
from regretlab.parametric.sets import Belief
from regretlab.parametric.settings import ActionCount, Contexts, GaussianSettings

LOW, HIGH = 0.5, 1.0  # Θ = [LOW, HIGH]^d


@formula
def predictor(theta: Array, x: Array, a: Array) -> float:
    return dot(x, theta) * dot(a, theta)


@formula
def predictor_gradient(theta: Array, x: Array, a: Array) -> Array:
    gradient = np.zeros(theta.size)
    add(gradient, a, dot(x, theta))
    add(gradient, x, dot(a, theta))
    return gradient


@formula
def _extreme_reward(theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
    """With θ = θ̂ + Ku and KKᵀ = ρ²V⁻¹, f is an indefinite quadratic in u on the unit ball."""
    d, sign = theta.size, math.copysign(1.0, radius)
    square, flat = np.zeros((4, d, d)), np.zeros((6, d))
    work = Scratch(square[0], square[1], square[2], square[3], flat[0], flat[1], flat[2], flat[3], flat[3])
    along_x, along_a = flat[4], flat[5]
    cholesky(inverse, work.product)
    for i in range(d):
        work.basis[i, i] = 1.0
        add(along_x, work.product[i], radius * x[i])
        add(along_a, work.product[i], radius * a[i])
    for i in range(d):
        add(work.matrix[i], along_a, sign * along_x[i] / 2)
        add(work.matrix[i], along_x, sign * along_a[i] / 2)
    add(work.vector, along_a, sign * dot(x, theta) / 2)
    add(work.vector, along_x, sign * dot(a, theta) / 2)
    diagonalise(work.matrix, work)
    multiply(work.basis, work.vector, work.rotated_vector)
    maximise_on_ball(work.values, work.rotated_vector, work.unit)
    gain = 2 * dot(work.rotated_vector, work.unit)
    for i in range(d):
        gain += work.values[i] * work.unit[i] ** 2
    return predictor(theta, x, a) + sign * gain


def _shape(instance: Instance, most: int) -> tuple[int, int]:
    pairs = math.comb(instance.start.size + 1, 2)
    return pairs + 1, pairs


@formula
def _remember(model: Model, memory: Array, index: int, x: Array, a: Array, y: float, count: float) -> None:
    """f is linear in the products θᵢθⱼ, so their normal equations are sufficient."""
    lifted, pair = np.empty(memory.shape[1]), 0
    for i in range(x.size):
        for j in range(i + 1):
            lifted[pair] = x[i] * a[j] + x[j] * a[i] if i != j else x[i] * a[i]
            pair += 1
    add_to_normal_equations(memory, lifted, y, count)


@formula
def _moments(model: Model, memory: Array, records: int, theta: Array, score: Array, matrix: Array) -> float:
    d, pairs = theta.size, memory.shape[1]
    products, jacobian, pair = np.empty(pairs), np.zeros((d, pairs)), 0
    for i in range(d):
        for j in range(i + 1):
            products[pair] = theta[i] * theta[j]
            jacobian[i, pair] += theta[j]
            jacobian[j, pair] += theta[i]
            pair += 1
    weighted = np.empty((d, pairs))
    congruence(memory[:pairs], jacobian, weighted, matrix)
    for i in range(d):
        score[i] += dot(jacobian[i], memory[pairs]) - dot(weighted[i], products)
    return loss_of_normal_equations(memory, products)


@lean
def _optimistic(belief: Belief, x: Array, scratch: Scratch, a: Array) -> None:
    """Linearised only. ∇f = Ba with B = (xᵀθ̂)I + xθ̂ᵀ, so the bonus is ρ‖a‖ in the matrix BᵀV⁻¹B."""
    theta, transposed = belief.estimate, scratch.rotated
    rescale(scratch.vector, theta, dot(x, theta))
    for i in range(a.size):
        rescale(transposed[i], x, theta[i])
        transposed[i, i] += dot(x, theta)
    congruence(belief.inverse, transposed, scratch.product, scratch.matrix)
    optimistic_direction(belief.radius, scratch, a)


@lean
def _new_context(x: Array, actions: Array, rng: Generator) -> None:
    draw_direction(x, rng)


MODEL = Model(
    IDENTITY,
    predictor,
    predictor_gradient,
    Statistics(_shape, _remember, _moments),
    extreme_reward=_extreme_reward,
    continuum=Continuum(draw_direction, _optimistic, directions, is_exact=False),
    new_round=_new_context,
)


class RankOneSettings(GaussianSettings):
    actions: ActionCount | None = None
    context: Contexts = "fixed"


def rank_one(settings: RankOneSettings) -> Instance:
    """Actions on the unit sphere; the context is its diagonal point, or uniform on it."""
    theta = np.array(settings.theta or (0.9, 0.6, 0.75))
    d = theta.size
    if d > 16 or theta.min() < LOW or theta.max() > HIGH:
        raise InputError(f"theta: should be at most 16 numbers from {LOW} to {HIGH}")
    bound = HIGH * math.sqrt(d)
    constants = Constants(
        d, settings.sigma, 2 * bound, bound, 2 * bound**2, LOW / HIGH, hessian_f=2.0, hessian_r=2.0
    )
    return Instance(
        "rank-one",
        MODEL,
        theta,
        directions(settings.actions or 0, d),
        constants,
        Region(low=LOW, high=HIGH),
        settings.warm_up(100),
        start=np.full(d, (LOW + HIGH) / 2),
        noise=Noise(settings.sigma),
        context=np.full(d, 1 / math.sqrt(d)),
        redraws=settings.context == "iid",
    )
