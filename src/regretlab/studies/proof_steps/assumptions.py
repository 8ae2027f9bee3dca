"""Assumptions 3 to 5 and Lemma 5, on the observations that a run holds at one round."""

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.parametric.design import Design, Values, evaluate
from regretlab.parametric.model import Instance
from regretlab.parametric.models.queue import CUSTOMERS
from regretlab.parametric.oracle import contains
from regretlab.parametric.sampled_constants import sample_parameters

NEGLIGIBLE = 1e-6  # a ratio whose denominator is smaller is mostly rounding error
ALPHA_F = 1 / 16  # the paper's choice for a nonlinear f


def secants(values: Values, truth: Values, step: Array) -> tuple[Array, float]:
    """The α that Assumption 3 allows at θ = θ* + step: for each observation, and for their sum."""
    change, linear = values.means - truth.means, values.gradients @ step
    clear = np.abs(linear) > NEGLIGIBLE
    return change[clear] / linear[clear], float(change @ linear / (linear @ linear))


def largest_ratio(top: Array, bottom: Array) -> float:
    """The least c with top ≼ c × bottom."""
    return float(np.linalg.eigvals(np.linalg.solve(bottom, top)).real.max())


def gradient_drift(values: Values, truth: Values) -> float:
    """The least α_f that satisfies (17)."""
    change = values.gradients - truth.gradients
    return largest_ratio(change.T @ change, truth.gram()) ** 0.5


def reward_ratios(instance: Instance, theta: Array, design: Design, values: Values, truth: Values) -> Array:
    """Assumption 4's largest |Δr| / μ|Δf| with ħ = 0, then with a term in r that f does not see."""
    step, reward = theta - instance.theta, instance.model.reward
    gain = values.means - truth.means
    change = np.abs(values.gradients @ step if instance.model.link.is_variance else gain)
    if reward:  # the queue, whose reward follows the whole population of customers
        prices = design.actions[:: len(gain) // 8 + 1]
        gain = np.array(
            [reward(theta, instance.context, p) - reward(instance.theta, instance.context, p) for p in prices]
        )
        change = np.full(len(prices), np.abs(CUSTOMERS @ step).mean())
    unseen = np.array([[0.0], [instance.constants.reward_bound * step[0]]])
    return (np.abs(gain + unseen) / (instance.constants.mu * np.maximum(change, NEGLIGIBLE))).max(axis=1)


def measure(
    instance: Instance, design: Design, estimate: Array, gamma: float, rng: Generator
) -> dict[str, float]:
    """At the estimate, at a random θ in Θ, and at a random θ at a distance γ from θ*."""
    miss = estimate - instance.theta
    _on_the_boundary, anywhere = sample_parameters(instance.region, miss.size, 2, rng)
    direction = rng.standard_normal(miss.size)
    edge = instance.theta + gamma * direction / np.linalg.norm(direction) if np.isfinite(gamma) else anywhere
    truth, fitted, far, near = (
        evaluate(instance.model, theta, design) for theta in (instance.theta, estimate, anywhere, edge)
    )
    pointwise, summed = secants(far, truth, anywhere - instance.theta)
    ratio, unseen = reward_ratios(instance, anywhere, design, far, truth)
    return {
        "inside": contains(instance.region, estimate),
        "alpha_pointwise": pointwise.min(initial=np.inf),
        "alpha_failures": np.sum(pointwise < instance.constants.alpha - NEGLIGIBLE) / len(design.actions),
        "alpha_summed_anywhere": summed,
        "alpha_summed": secants(fitted, truth, miss)[1],
        "reward_ratio": ratio,
        "reward_control": unseen,
        "drift": gradient_drift(near, truth),
        "drift_control": gradient_drift(far, truth),
        "near": bool(np.linalg.norm(miss) <= gamma),
        "lemma_5": largest_ratio(truth.gram(), fitted.gram()),
        "lemma_5_control": largest_ratio(truth.gram(), fitted.gram(0.5)),
    }
