"""Reward bounds and robust decisions on fresh data sets, judged against the true rewards."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from regretlab.inputs import InputError
from regretlab.parametric import radii
from regretlab.parametric.design import evaluate, uniform_design
from regretlab.parametric.ellipsoid import Ellipsoid
from regretlab.parametric.extremes import best_action, certain, extreme_rewards, rewards
from regretlab.parametric.model import Belief, Instance
from regretlab.parametric.offline import NoEstimate
from regretlab.parametric.sampled_constants import sample_parameters
from regretlab.parametric.uncertainty import Bounds, UncertaintySet
from regretlab.streams import stream
from regretlab.studies.robust.samples import DELTA, Sampler, offline_instance

PROBES = 24  # the actions that stand for a continuum in the check of coverage
PILOT_RUNS = 21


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

    def needed(self, found: UncertaintySet, linearised: Bounds) -> float:
        """The least radius at which the linearised bounds would hold every action's reward."""
        error, width = abs(self.truth - linearised.estimate), linearised.high - linearised.estimate
        return found.radius * float(np.max(error[width > 0] / width[width > 0], initial=0))

    def coverage(self, found: UncertaintySet, margin: float) -> dict[str, Any]:
        """Both lines of (12)."""
        linearised = found.reward_bounds(self.probes, exact=False)
        bounds = found.reward_bounds(self.probes) if self.exact else linearised
        return {
            "covered": self._holds(bounds, 0.0),
            "covered_with_margin": self._holds(linearised, margin),
            "width": float(np.mean(bounds.high - bounds.low)),
            "rho": found.radius,
            "needed": self.needed(found, linearised),
        }

    def decision(self, found: UncertaintySet) -> dict[str, Any]:
        """Corollary 2 and (13). A gap is R* less the robust value."""
        worst_case = found.belief(-1, exact=False)
        action = self.chosen(worst_case)
        value = linearised_value = self.earned(action, worst_case)
        if self.exact:
            action, value, _ = found.robust_decision()
        return {
            "gap": self.best - value,
            "linearised_gap": self.best - linearised_value,
            "allowance": 2 * self.lipschitz * found.ellipsoid.reach,
            "margin": self.margin(found),
            "loss": max(self.best - self.earned(action), 0.0),
        }

    def plug_in(self, found: UncertaintySet) -> dict[str, Any]:
        """`decision` at radius zero."""
        belief = certain(found.estimate)
        action = self.chosen(belief)
        gap, loss = self.best - self.earned(action, belief), max(self.best - self.earned(action), 0.0)
        return {"gap": gap, "linearised_gap": gap, "allowance": 0.0, "margin": 0.0, "loss": loss}

    def margin(self, found: UncertaintySet) -> float:
        """h_r ϱ²."""
        return self.instance.constants.hessian_r * found.ellipsoid.reach**2

    def _holds(self, bounds: Bounds, margin: float) -> bool:
        return bool(np.all((bounds.low - margin <= self.truth) & (self.truth <= bounds.high + margin)))

    def _lipschitz(self) -> float:
        """κ_r: the largest ‖∇r‖ at sampled points of Θ. With V = I and ρ = 1 it is the half-width."""
        instance, d = self.instance, self.instance.theta.size
        thetas = [instance.theta, *sample_parameters(instance.region, d, 200, stream(0, "lipschitz"))]
        balls = (UncertaintySet(instance, Ellipsoid(theta, np.eye(d), 1.0)) for theta in thetas)
        bounds = (ball.reward_bounds(self.probes, exact=False) for ball in balls)
        return max(float(np.max(high - estimate)) for _, estimate, high in bounds)


def decisions(seed: int, instance: str | Path, sizes: list[int], replicates: range) -> pd.DataFrame:
    """A row per data set and radius. A data set with no estimate has one row, which holds its outcome."""
    judge, rows = Judge(offline_instance(instance)), []
    for n in sizes:
        sampler = Sampler.of(judge.instance, n, seed, "robust")
        median = _pilot_median(judge, sampler)
        for replicate in replicates:
            shared = {"instance": judge.instance.name, "n": n, "replicate": replicate, "exact": judge.exact}
            try:
                found = sampler.fitted(sampler.responses(replicate))
                rows += [
                    shared | {"outcome": found.outcome.name} | r
                    for r in _judged(judge, sampler, found, median)
                ]
            except NoEstimate as failure:
                rows.append(shared | {"outcome": failure.outcome.name, "radius": "chi2"})
    flags = dict.fromkeys(("covered", "covered_with_margin"), float)
    return pd.DataFrame(rows).astype(flags).assign(reward_bound=judge.instance.constants.reward_bound)


def band(seed: int, instance: str | Path, size: int) -> pd.DataFrame:
    """One data set's bounds on each action, for a picture."""
    judge = Judge(offline_instance(instance))
    sampler = Sampler.of(judge.instance, size, seed, "robust")
    found = next(_pilots(sampler))
    is_scalar = judge.probes.shape[1] == 1
    place = judge.probes[:, 0] if is_scalar else np.argsort(np.argsort(judge.truth)) + 1
    tables = [
        pd.DataFrame(shown.reward_bounds(judge.probes, exact=judge.exact)._asdict()).assign(radius=radius)
        for radius, shown in (("paper", _as_printed(sampler, found)), ("chi2", found))
    ]
    shared = {"instance": judge.instance.name, "n": size, "is_scalar": is_scalar}
    return pd.concat(table.assign(action=place, truth=judge.truth, **shared) for table in tables)


def _judged(judge: Judge, sampler: Sampler, found: UncertaintySet, median: float) -> Iterator[dict[str, Any]]:
    for radius, judged in (("chi2", found), ("paper", _as_printed(sampler, found))):
        yield {"radius": radius} | judge.coverage(judged, judge.margin(judged)) | judge.decision(judged)
    control = replace(found, ellipsoid=replace(found.ellipsoid, radius=median))
    yield {"radius": "median"} | judge.coverage(control, margin=0.0)
    yield {"radius": "zero"} | judge.plug_in(found)


def _as_printed(sampler: Sampler, found: UncertaintySet) -> UncertaintySet:
    """Corollary 1 to the letter: the unweighted matrix (9) and the radius (11)."""
    instance, known = sampler.instance, sampler.instance.constants
    matrix = found.ellipsoid.matrix
    if instance.model.link.is_variance:
        matrix = evaluate(instance.model, found.estimate, sampler.design).gram()
    alpha = min(known.alpha, known.slope_low)
    radius = radii.fixed_radius_printed(known.dimension, DELTA, known.sigma, known.kappa_f, alpha)
    return replace(found, ellipsoid=Ellipsoid(found.estimate, matrix, radius))


def _pilots(sampler: Sampler) -> Iterator[UncertaintySet]:
    """Fits to data sets that no replicate sees."""
    any_fitted = False
    for run in range(PILOT_RUNS):
        with suppress(NoEstimate):
            yield sampler.fitted(sampler.responses(f"pilot {run}"))
            any_fitted = True
    if not any_fitted:
        raise InputError(f"sizes: {sampler.means.size} observations give {sampler.instance.name} no estimate")


def _pilot_median(judge: Judge, sampler: Sampler) -> float:
    needed = [
        judge.needed(found, found.reward_bounds(judge.probes, exact=False)) for found in _pilots(sampler)
    ]
    return float(np.median(needed))


def _probes(instance: Instance) -> Array:
    drawn = np.unique(uniform_design(instance, 20 * PROBES, (0, "probes")).actions, axis=0)
    return drawn[np.linspace(0, len(drawn) - 1, PROBES).astype(int)]
