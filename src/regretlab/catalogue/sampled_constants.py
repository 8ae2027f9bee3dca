"""The constants of Assumptions 1 to 4 for a user's model, estimated at sampled parameters and designs.

A sample can miss an extreme, so a supremum may come out too low and an infimum too high.
"""

import math

import numpy as np
from numpy import ndarray as Array

from regretlab.parametric.model import Constants, Function, Instance, sample_parameters
from regretlab.streams import stream

PARAMETERS, POINTS = 64, 32
LEAST_ALPHA = 1e-9  # where Assumption 3 fails, the paper's radius is as good as infinite


def derivative(function: Function, theta: Array, *rest: Array) -> Array:
    """Central differences in θ, a row for each of its entries."""
    steps = 1e-6 * (1 + np.abs(theta))
    return np.array(
        [
            (function(theta + move, *rest) - function(theta - move, *rest)) / (2 * step)
            for step, move in zip(steps, np.diag(steps), strict=True)
        ]
    )


def sampled_constants(instance: Instance, points: list[tuple[Array, Array]]) -> Constants:
    """`points` are pairs (x, a). α is that of Assumption 3 summed over them, which is all that proofs use."""
    model, region, d = instance.model, instance.region, instance.theta.size
    thetas = np.vstack([instance.theta, sample_parameters(region, d, PARAMETERS, stream(0, "constants"))])

    def table(function: Function) -> Array:
        return np.array([[function(theta, x, a) for x, a in points] for theta in thetas], dtype=float)

    def mean_gradient(theta: Array, x: Array, a: Array) -> Array:
        return model.link.slope(model.predictor(theta, x, a)) * model.predictor_gradient(theta, x, a)

    def curvature(gradient: Function) -> float:
        hessians = [derivative(gradient, t, *points[i % len(points)]) for i, t in enumerate(thetas)]
        return float(np.linalg.norm(np.nan_to_num(hessians), 2, axis=(1, 2)).max())

    predictions, gradients = table(model.predictor), table(model.predictor_gradient)
    mean, slope = (np.vectorize(part, otypes=[float]) for part in (model.link.mean, model.link.slope))
    means, slopes = mean(predictions), slope(predictions)
    rewards = table(model.reward) if model.reward else means
    reward_gradient = model.reward_gradient or mean_gradient
    lengths, reward_lengths = (np.linalg.norm(g, axis=2) for g in (gradients, table(reward_gradient)))
    moves = np.einsum("tpi,ti->tp", gradients, thetas - instance.theta)
    squares = np.sum(moves**2, axis=1)
    ratios = np.sum((means - means[0]) * moves, axis=1)[squares > 0] / squares[squares > 0]
    return Constants(
        d,
        sigma=math.sqrt(abs(slopes).max()) if model.link.is_variance else instance.noise.sigma,
        kappa_f=float(lengths.max()),
        theta_bound=min(region.radius, max(-region.low, region.high) * math.sqrt(d)),
        reward_bound=float(rewards.max() - min(rewards.min(), 0)),
        alpha=float(max(ratios.min(initial=1.0), LEAST_ALPHA)),
        slope_low=float(max(slopes.min(), LEAST_ALPHA)),
        slope_high=float(slopes.max()),
        hessian_f=curvature(model.predictor_gradient),
        hessian_r=curvature(reward_gradient),
        mu=float((reward_lengths[lengths > 0] / lengths[lengths > 0]).max(initial=0.0)),
        link_curvature=float(abs(slope(predictions + 1e-5) - slopes).max() / 1e-5),
    )
