"""The warm-up that a regret theorem asks for on an instance."""

from dataclasses import replace
from itertools import product

import numpy as np
from numpy import ndarray as Array

from regretlab.inputs import InputError
from regretlab.parametric.design import Design, evaluate
from regretlab.parametric.model import Exploration, Instance
from regretlab.parametric.simulator import uniform_design
from regretlab.parametric.theorems import Guarantee, proposition_1, theorem_3

MOST_GRIDDED = 8  # dimensions
SAMPLED_ROUNDS = 10_000
RANGE_POINTS = 1000


def parameter_grid(instance: Instance) -> Array:
    """Stands for Θ in an infimum: three points a side of a cube in it, or one point if f is linear in θ."""
    if not instance.constants.hessian_f:
        return instance.theta[None]
    if instance.theta.size > MOST_GRIDDED:
        raise InputError(
            f"theta: the warm-up needs a search of Θ, which takes at most {MOST_GRIDDED} numbers"
        )
    reach = instance.region.radius / np.sqrt(instance.theta.size)
    side = np.linspace(max(instance.region.low, -reach), min(instance.region.high, reach), 3)
    return np.array(list(product(side, repeat=instance.theta.size)))


def exploration_of(instance: Instance) -> Exploration:
    """Corollary 3's bounds on λ_min(E ∇f∇fᵀ) over Θ, and on λ_min(E XXᵀ) where the context is random."""
    if instance.exploration:
        return instance.exploration
    if instance.model.files and instance.model.continuum and not len(instance.actions):  # a range of actions
        instance = replace(instance, actions=instance.model.continuum.grid(RANGE_POINTS, 1))
    design = _uniform_play(instance)
    moments = [evaluate(instance.model, theta, design).gram() for theta in parameter_grid(instance)]
    if instance.redraws and not len(instance.actions):
        moments.append(design.contexts.T @ design.contexts)
    least = np.linalg.eigvalsh(moments)[:, 0] / len(design.actions)
    return Exploration(float(least.min()), float(least.max()))


def _uniform_play(instance: Instance) -> Design:
    """Where ∇f is linear in x and in a, the axes stand for a sphere, since their second moments agree."""
    if instance.redraws and len(instance.actions):
        return uniform_design(instance, SAMPLED_ROUNDS, (0, "exploration"))
    actions = instance.actions if len(instance.actions) else np.eye(instance.actions.shape[1])
    contexts = np.eye(instance.context.size) if instance.redraws else instance.context[None]
    if instance.population is not None:
        contexts = instance.population
    return Design(np.repeat(contexts, len(actions), axis=0), np.tile(actions, (len(contexts), 1)))


def own_guarantee(instance: Instance, horizon: float, delta: float) -> Guarantee:
    """Theorem 3's as repaired, or where V is the Fisher matrix Proposition 1's, to go with `radius=paper`."""
    model, exploration = instance.model, exploration_of(instance)
    if model.link.is_variance and (model.reward or instance.constants.hessian_f):
        raise InputError(
            f"tau=paper: no theorem covers {instance.name}. With a link, Proposition 1 needs a predictor "
            "that is linear in θ and a reward that is the mean response"
        )
    if exploration.low <= 1e-12 * instance.constants.kappa_f**2:
        raise InputError(f"tau=paper: uniform play on {instance.name} does not identify θ on all of Θ")
    statement = proposition_1 if model.link.is_variance else theorem_3
    return statement(instance.constants, horizon, delta, exploration)


def with_warm_up(instance: Instance, rounds: float) -> Instance:
    """Corollary 3 draws every action of the warm-up at random."""
    return replace(instance, warm_up=int(rounds), warms_up_in_turn=False)
