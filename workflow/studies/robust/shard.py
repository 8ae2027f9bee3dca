"""Reward bounds and robust decisions on fresh data sets, judged against the true rewards."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from regretlab.inputs import InputError
from regretlab.parametric.extremes import best_action, certain, extreme_rewards, rewards
from regretlab.parametric.model import Instance, sample_parameters
from regretlab.parametric.robust import Bounds, UncertaintySet
from regretlab.parametric.sets import Belief, Ellipsoid
from regretlab.parametric.simulator import uniform_design
from regretlab.running.offline import NoEstimate
from regretlab.streams import stream

from ..common import data_sets
from ..common.data_sets import DataSet, offline_instance, with_radius
from ..common.hypotheses import reaches_lambda_0

Row = dict[str, Any]
PROBES = 24  # the actions that stand for a continuum in the check of coverage
PICTURE_ATTEMPTS = 21
RADII = ("theorem-1", "chi2", "zero")
NEAR_MISSES = ("half theorem-1", "half chi2")
MEASURES = ["covered", "width", "needed", "certified", "gap", "allowance", "loss"]
MEASURES += ["rho", "trivial", "farthest", "longest_gradient", "floored"]


class Judge:
    """Knows θ*. A model with no solver of its own for (UQ) is judged on the linearised problems."""

    def __init__(self, instance: Instance) -> None:
        self.instance, self.exact = instance, instance.model.extreme_reward is not None
        has_list = len(instance.actions) > 0
        self.probes = instance.actions if has_list else _probes(instance)
        self.truth = rewards(instance.model, instance.theta, instance.context, self.probes)
        self.best = self.earned(self.chosen(certain(instance.theta)))
        self.lipschitz = self._lipschitz()

    def chosen(self, belief: Belief) -> Array:
        return best_action(self.instance.model, belief, self.instance.context, self.instance.actions)

    def earned(self, action: Array, belief: Belief | None = None) -> float:
        """The action's true reward, or its extreme under a belief."""
        instance = self.instance
        belief = belief or certain(instance.theta)
        return extreme_rewards(instance.model, belief, instance.context, action[None]).item()

    def coverage(self, found: UncertaintySet, margin: float) -> Row:
        """Both lines of (12). `needed` is the least radius at which the linearised bounds would cover."""
        linearised = found.reward_bounds(self.probes, exact=False)
        widened = linearised._replace(low=linearised.low - margin, high=linearised.high + margin)
        bounds = found.reward_bounds(self.probes) if self.exact else widened
        error, width = abs(self.truth - linearised.estimate), linearised.high - linearised.estimate
        return {
            "covered": self._holds(bounds) and self._holds(widened),
            "width": float(np.mean(bounds.high - bounds.low)),
            "needed": found.radius * float(np.max(error[width > 0] / width[width > 0], initial=0)),
        }

    def decision(self, found: UncertaintySet, margin: float) -> Row:
        """Both intervals of (13), the first of which is Corollary 2. A gap is R* less the robust value."""
        worst_case, allowance = found.belief(-1, exact=False), 2 * self.lipschitz * found.ellipsoid.reach
        action = self.chosen(worst_case)
        gap = self.best - self.earned(action, worst_case)
        certified = -margin <= gap <= allowance + margin
        if self.exact:
            action, value, _ = found.robust_decision()
            gap = self.best - value
            certified = certified and 0 <= gap <= allowance
        return {"certified": certified, "gap": gap, "allowance": allowance, "loss": self.loss(action)}

    def loss(self, action: Array) -> float:
        return max(self.best - self.earned(action), 0.0)

    def margin(self, found: UncertaintySet) -> float:
        """h_r ϱ²."""
        return self.instance.constants.hessian_r * found.ellipsoid.reach**2

    def _holds(self, bounds: Bounds) -> bool:
        return bool(np.all((bounds.low <= self.truth) & (self.truth <= bounds.high)))

    def _lipschitz(self) -> float:
        """κ_r: the largest ‖∇r‖ at sampled points of Θ. With V = I and ρ = 1 it is the half-width."""
        instance, d = self.instance, self.instance.theta.size
        thetas = [instance.theta, *sample_parameters(instance.region, d, 200, stream(0, "lipschitz"))]
        balls = (UncertaintySet(instance, Ellipsoid(theta, np.eye(d), 1.0)) for theta in thetas)
        bounds = (ball.reward_bounds(self.probes, exact=False) for ball in balls)
        return max(float(np.max(high - estimate)) for _, estimate, high in bounds)


def decisions(seed: int, instance: str | Path, sizes: list[int], replicates: range) -> pd.DataFrame:
    """A row per data set and radius. Each replicate has its own design, and near misses at the last size."""
    judge, rows = Judge(offline_instance(instance)), []
    label = judge.instance.name
    for replicate in replicates:
        data = DataSet.drawn(judge.instance, max(sizes), (seed, "robust", label), replicate)
        for n in sizes:
            key = {"instance": label, "n": n, "replicate": replicate}
            rows += [
                key | row for row in _judged(judge, data.first(n), RADII + NEAR_MISSES * (n == max(sizes)))
            ]
    columns = ["instance", "n", "replicate", "radius", "outcome", "in_event", *MEASURES]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(MEASURES, float))


def band(seed: int, instance: str | Path, size: int) -> pd.DataFrame:
    """One data set's bounds on each action, for a picture."""
    judge = Judge(offline_instance(instance))
    sets = _first_fitted(judge.instance, size, seed)
    is_scalar = judge.probes.shape[1] == 1
    place = judge.probes[:, 0] if is_scalar else np.argsort(np.argsort(judge.truth)) + 1
    shared = {"instance": judge.instance.name, "n": size, "is_scalar": is_scalar}
    bounds = {name: sets[name].reward_bounds(judge.probes, exact=judge.exact) for name in RADII[:2]}
    return pd.concat(
        pd.DataFrame(shown._asdict()).assign(radius=name, action=place, truth=judge.truth, **shared)
        for name, shown in bounds.items()
    )


def _judged(judge: Judge, data: DataSet, radii: tuple[str, ...]) -> Iterator[Row]:
    try:
        sets, gradients = _sets(judge.instance, data)
    except NoEstimate as failure:
        yield from ({"radius": name, "outcome": failure.outcome.name, "in_event": False} for name in radii)
        return
    fit = sets["chi2"]
    shared = {"outcome": fit.outcome.name, "longest_gradient": data_sets.longest(gradients), "in_event": True}
    shared["floored"] = reaches_lambda_0(judge.instance, data.design)
    for name in radii:
        if name == "zero":
            yield shared | {"radius": name, "loss": judge.loss(judge.chosen(certain(fit.estimate)))}
        else:
            yield shared | {"radius": name} | _of_a_set(judge, sets[name], is_ours=name.endswith("chi2"))


def _of_a_set(judge: Judge, found: UncertaintySet, is_ours: bool) -> Row:
    """Our own set makes no use of Θ, and where only linearised bounds exist they get no margin."""
    ellipsoid = found.ellipsoid
    margin = 0.0 if is_ours and not judge.exact else judge.margin(found)
    return {
        **judge.coverage(found, margin),
        **judge.decision(found, margin),
        "in_event": is_ours or data_sets.is_in_event(found),
        "rho": found.radius,
        "trivial": data_sets.radius_holding(judge.instance.region, ellipsoid.centre, ellipsoid.matrix),
        "farthest": np.linalg.norm(ellipsoid.centre) + ellipsoid.reach,
    }


def _sets(instance: Instance, data: DataSet) -> tuple[dict[str, UncertaintySet], Array]:
    """Each radius's set, and ∇f at the estimate."""
    chi2 = data.fitted(instance)
    gradients = data.gradients(chi2)
    repaired = data_sets.theorem_1_set(chi2, gradients)
    sets = {"theorem-1": repaired, "chi2": chi2}
    halves = {f"half {name}": with_radius(found, found.radius / 2) for name, found in sets.items()}
    return sets | halves, gradients


def _first_fitted(instance: Instance, size: int, seed: int) -> dict[str, UncertaintySet]:
    for attempt in range(PICTURE_ATTEMPTS):
        with suppress(NoEstimate):
            return _sets(instance, DataSet.drawn(instance, size, (seed, "robust", "picture"), attempt))[0]
    raise InputError(f"sizes: {size} observations give {instance.name} no estimate")


def _probes(instance: Instance) -> Array:
    drawn = np.unique(uniform_design(instance, 20 * PROBES, (0, "probes")).actions, axis=0)
    return drawn[np.linspace(0, len(drawn) - 1, PROBES).astype(int)]
