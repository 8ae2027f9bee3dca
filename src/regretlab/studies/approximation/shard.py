"""The best case of one action's reward under each problem of Section 2, on the same data."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy.optimize import root

from regretlab.parametric.chain import LOG_COSH, NotConfined, ScoreSet
from regretlab.parametric.design import evaluate
from regretlab.parametric.extremes import reward_function, searched
from regretlab.parametric.instances import make_instance
from regretlab.parametric.model import Instance
from regretlab.parametric.offline import NoEstimate, fit_set
from regretlab.parametric.uncertainty import UncertaintySet
from regretlab.studies.robust.samples import Sampler, offline_instance

STUDY = "approximation"
SMALL = 60  # observations, where (UQ₀) is solved with a variable for each
SMALL_RADIUS = 1.0  # in units of the estimate's dispersion: set (5) is then confined even at this size
CURVED_RADII = (0.01, 0.04, 0.16)
PRICE = 6.0
FAR = 1e6  # a multiple of θ̂ at which a logistic link has saturated
GRID = np.linspace(-1, 1, 48)  # an even count misses θ = 0, where the rank-one V(θ) vanishes


def gaps(seed: int, instance: str, sizes: list[int], replicates: range) -> pd.DataFrame:
    """A row per data set: (UQ₀) against (5) at a small size, and the later steps at each of `sizes`."""
    built, rows = offline_instance(instance), []
    for n, measure in [(SMALL, _first_step), *((n, _later_steps) for n in sizes)]:
        sampler = Sampler.of(built, n, seed, STUDY)
        for replicate in replicates:
            row = {"instance": instance, "n": n, "replicate": replicate, "is_first": measure is _first_step}
            responses = sampler.responses(replicate)
            try:
                found = sampler.fitted(responses)
                row |= {"outcome": found.outcome.name} | measure(found, _score_set(sampler, responses, found))
            except NoEstimate as failure:
                row["outcome"] = failure.outcome.name
            rows.append(row)
    return pd.DataFrame(rows)


def curved_loss(seed: int, replicates: range) -> pd.DataFrame:
    """Lemma 1 where it has something to bound: a linear model under the loss ln cosh."""
    sampler, rows = Sampler.of(make_instance("linear"), SMALL, seed, STUDY), []
    for replicate in replicates:
        y, actions = sampler.responses(replicate), sampler.design.actions
        found = sampler.fitted(y)
        centre = root(lambda theta, y, a: LOG_COSH.slope(a @ theta - y) @ a, found.estimate, (y, actions)).x
        for radius in CURVED_RADII:
            ellipsoid = replace(found.ellipsoid, centre=centre, radius=radius)
            scores = replace(_score_set(sampler, y, found), ellipsoid=ellipsoid, loss=LOG_COSH)
            reward = _reward(found)
            exact = scores.exact_maximum(reward).value
            gap = abs(exact - scores.reformulated_maximum(reward).value)
            rows.append({"replicate": replicate, "rho": radius, "gap": gap, "width": exact - reward(centre)})
    return pd.DataFrame(rows)


def shapes(seed: int) -> pd.DataFrame:
    """Both distances, as shares of the radius, on a grid of θ in two dimensions."""
    logistic, rank_one = make_instance("logistic"), make_instance("rank-one", theta=[0.9, 0.6], context="iid")
    return pd.concat(
        [
            _shape(Sampler.of(logistic, SMALL, seed, STUDY), "chi2", logistic.theta, 2.2),
            _shape(Sampler.of(logistic, 1000, seed, STUDY), "paper", logistic.theta, 12),
            _shape(Sampler.of(rank_one, SMALL // 2, seed, STUDY), "chi2", np.zeros(2), 1.5),
        ]
    )


def _first_step(found: UncertaintySet, scores: ScoreSet) -> dict[str, Any]:
    radius = SMALL_RADIUS * found.instance.dispersion
    scores, reward = replace(scores, ellipsoid=replace(scores.ellipsoid, radius=radius)), _reward(found)
    try:
        exact, reformulated = scores.exact_maximum(reward).value, scores.reformulated_maximum(reward).value
    except NotConfined:
        return {"confined": 0.0}
    return {"confined": 1.0, "width": exact - reward(found.estimate), "first_gap": abs(exact - reformulated)}


def _later_steps(found: UncertaintySet, scores: ScoreSet) -> dict[str, Any]:
    instance, theta, a = found.instance, found.estimate, _action(found.instance)
    exact, linearised = (found.reward_bounds([a], exact=way).high.item() for way in (True, False))
    curvature, moved = instance.constants.hessian_r, 0 * theta
    if curvature:
        moved = searched(instance.model, found.belief(1, exact=True), instance.context, a).theta - theta
    paper = fit_set(instance, scores.design.actions, scores.responses, scores.design.contexts, radius="paper")
    row = {
        "width": exact - _reward(found)(theta),
        "linear_gap": abs(exact - linearised),
        "printed_bound": curvature * moved @ moved,
        "repaired_bound": curvature / 2 * found.ellipsoid.reach**2,
        "paper_radius": paper.radius,
        "chi2_radius": found.radius,
        "escape": scores.distance(FAR * theta),
        "mirror": scores.distance(-theta),
    }
    try:
        reformulated = scores.reformulated_maximum(_reward(found)).value
    except NotConfined:
        return row | {"confined": 0.0}
    return row | {"confined": 1.0, "ellipsoid_gap": abs(reformulated - exact)}


def _shape(sampler: Sampler, radius: str, middle: Array, half_side: float) -> pd.DataFrame:
    instance, (contexts, actions), responses = sampler.instance, sampler.design, sampler.responses("picture")
    found = fit_set(instance, actions, responses, contexts, radius=radius)
    scores = _score_set(sampler, responses, found)
    thetas = middle + half_side * np.array([(first, second) for first in GRID for second in GRID])
    return pd.DataFrame(thetas, columns=["first", "second"]).assign(
        instance=instance.name,
        radius=radius,
        n=responses.size,
        score=[scores.distance(theta) / found.radius for theta in thetas],
        ellipsoid=found.ellipsoid.distance(thetas) / found.radius,
        **dict(zip(("true_1", "true_2", "fit_1", "fit_2"), [*instance.theta, *found.estimate], strict=True)),
    )


def _score_set(sampler: Sampler, responses: Array, found: UncertaintySet) -> ScoreSet:
    """With the ellipsoid's own weights, ω² = φ′ at θ̂."""
    model = sampler.instance.model
    weights = np.sqrt(evaluate(model, found.estimate, sampler.design).slopes)
    return ScoreSet(model, sampler.design, responses, weights, found.ellipsoid)


def _action(instance: Instance) -> Array:
    """The first axis, or for the queue a price near the best."""
    return np.array([PRICE]) if instance.name == "queue" else np.eye(instance.actions.shape[1])[0]


def _reward(found: UncertaintySet) -> Any:
    instance = found.instance
    return reward_function(instance.model, found.estimate, instance.context, _action(instance))
