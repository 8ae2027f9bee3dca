"""The estimate's error over each radius, on fixed designs and on those that DOO chose.

A shard has a row for each run and radius. The set covers where `ratio` is at most 1, and would hold all of Θ
if its radius `rho` reached `trivial`. A run whose `in_event` is false gave the radius nothing to cover.
"""

from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from regretlab.catalogue.model_policies import make_policy
from regretlab.parametric import leap, radii, schedules, theorems
from regretlab.parametric.design import Design, evaluate
from regretlab.parametric.model import Instance
from regretlab.parametric.robust import UncertaintySet
from regretlab.parametric.simulator import Trace, run
from regretlab.running.offline import NoEstimate

from ..common import data_sets
from ..common.cases import make_case
from ..common.data_sets import DELTA, DataSet, radius_holding
from ..common.hypotheses import reaches_lambda_0

Row = dict[str, Any]
USUAL = 0  # the `resized` of an instance with its own θ*
ROWS_PER_DIMENSION = 100
SMALL_FEATURE_ROWS = 500  # enough that the repaired set is well inside Θ
LEAP_GROWTH = 0.2  # Theorem 2 allows any adaptive design, so long leaps bias nothing
PICTURE = "picture"
FIXED_RADII = ("theorem-1", "printed", "lemma-3", "chi2")
UNCOUNTED = {"in_event": False, "ratio": np.nan, "rho": np.nan, "trivial": np.nan}


def instance_of(name: str | Path, resized: int) -> Instance:
    """The usual instance, or one with θ* of unit length in this many dimensions."""
    if resized == USUAL:
        return make_case(name)
    theta = np.linspace(0.9, 0.5, resized)
    return make_case(name, theta=list(theta / np.linalg.norm(theta)))


def fixed(
    seed: int,
    instance: str | Path,
    label: str,
    sizes: list[int],
    dimensions: list[int],
    delta: float,
    replicates: range,
) -> pd.DataFrame:
    """Each replicate draws its own design, and its smaller data sets are the start of its largest."""
    rows = []
    for resized, counts in [(USUAL, sizes), *((d, [ROWS_PER_DIMENSION * d]) for d in dimensions)]:
        model = instance_of(instance, resized)
        for replicate in replicates:
            data = DataSet.drawn(model, max(counts), (seed, "coverage", "fixed", label, resized), replicate)
            for n in counts:
                key = {"instance": label, "resized": resized, "n": n, "replicate": replicate}
                if n == max(counts):  # where the verdicts are
                    key["floored"] = float(reaches_lambda_0(model, data.design))
                rows += [key | row for row in _on_a_data_set(model, data.first(n), delta)]
    return pd.DataFrame(rows)


def small_features(seed: int, kappas: list[float], replicates: range, delta: float = DELTA) -> pd.DataFrame:
    """The linear model on actions of length κ_f."""
    rows = []
    for kappa in kappas:
        model = data_sets.with_features_of_length(kappa)
        for replicate in replicates:
            data = DataSet.drawn(model, SMALL_FEATURE_ROWS, (seed, "coverage", "small", kappa), replicate)
            key = {"kappa": kappa, "replicate": replicate}
            rows += [key | row for row in _on_a_data_set(model, data, delta)]
    return pd.DataFrame(rows)


def _on_a_data_set(instance: Instance, data: DataSet, delta: float) -> list[Row]:
    try:
        found = data.fitted(instance, delta)
    except NoEstimate as failure:
        shared = UNCOUNTED | {"outcome": failure.outcome.name.lower(), "longest_gradient": np.nan}
        return [shared | {"radius": name} for name in FIXED_RADII]
    c, n = instance.constants, data.responses.size + 1
    gradients = data.gradients(found)
    unweighted = data_sets.theorem_1_set(found, gradients, delta)
    repaired = _of_a_set(unweighted) | {"in_event": data_sets.is_in_event(found)}
    score = data.noise @ gradients
    noise = np.sqrt(score @ np.linalg.solve(unweighted.ellipsoid.matrix, score))
    noise_bound = theorems.lemma_3(c, n, delta)
    by_radius = {
        "theorem-1": repaired,
        "printed": _at_radius(repaired, theorems.theorem_1(c, n, delta, printed=True)),
        "lemma-3": repaired | {"ratio": noise / noise_bound, "rho": noise_bound, "trivial": np.nan},
        "chi2": _of_a_set(found) if instance.model.link.is_variance else _at_radius(repaired, found.radius),
    }
    by_radius["chi2"]["in_event"] = True  # it makes no use of Θ
    shared = {"outcome": found.outcome.name.lower(), "longest_gradient": data_sets.longest(gradients)}
    return [shared | by_radius[name] | {"radius": name} for name in FIXED_RADII]


def _of_a_set(found: UncertaintySet) -> Row:
    instance, ellipsoid = found.instance, found.ellipsoid
    return {
        "ratio": float(ellipsoid.distance(instance.theta)) / found.radius,
        "rho": found.radius,
        "trivial": radius_holding(instance.region, ellipsoid.centre, ellipsoid.matrix),
    }


def _at_radius(row: Row, radius: float) -> Row:
    return row | {"ratio": row["ratio"] * row["rho"] / radius if radius else np.inf, "rho": radius}


class Sets(NamedTuple):
    """The centre and the matrix at some decisions of one run, and how many rows of its design came before."""

    rows: Array
    estimates: Array
    matrices: Array
    radii: Array

    def where(self, kept: Array | slice) -> "Sets":
        return Sets(*(part[kept] for part in self))

    def at_radius(self, radius: Array | float) -> "Sets":
        return self._replace(radii=np.broadcast_to(radius, self.rows.shape))

    def ratios(self, theta: Array) -> Array:
        miss = self.estimates - theta
        return np.sqrt(np.maximum(np.einsum("ni,nij,nj->n", miss, self.matrices, miss), 0)) / self.radii

    def judged(self, instance: Instance) -> Row:
        """The worst ratio at any decision. A set is least likely to hold all of Θ at the last."""
        if not len(self.rows):
            return UNCOUNTED
        worst = self.ratios(instance.theta).max()
        trivial = radius_holding(instance.region, self.estimates[-1], self.matrices[-1])
        return {"in_event": True, "ratio": worst, "rho": self.radii[-1], "trivial": trivial}


def online(
    seed: int,
    instance: str | Path,
    label: str,
    horizon: int,
    delta: float,
    replicates: range,
) -> pd.DataFrame:
    """DOO with the logdet radius chooses the design, and solves the oracle afresh in every round."""
    model, rows = make_case(instance), []
    policy = make_policy("doo", model, horizon, delta=delta, refit=0)
    counts = range(horizon * model.most_arrivals + 1)
    by_count = np.array([theorems.equation_14(model.constants, max(k + 1, 2), delta) for k in counts])
    for replicate in replicates:
        result = run(model, policy, (seed, "coverage", label, USUAL, replicate), trace=True)
        key = {"instance": label, "replicate": replicate, **result.outcomes}
        rows += [key | row for row in _along_a_run(model, result.trace, by_count, delta)]
    return pd.DataFrame(rows)


def _along_a_run(instance: Instance, trace: Trace, equation_14: Array, delta: float) -> Iterator[Row]:
    """A round with no estimate has no set, and so cannot miss."""
    c, design, fitted = instance.constants, Design(trace.contexts, trace.actions), trace.fitted
    matrices = np.linalg.inv(trace.inverses[fitted])
    fisher = Sets(trace.seen[fitted], trace.estimates[fitted], matrices, trace.radii[fitted])
    counted = _theorem_2s(instance, fisher, design, np.ones(len(design.actions)))
    last, n = counted.where(counted.rows == trace.seen[-1]), max(trace.seen[-1] + 1, 2)
    by_radius = {
        "equation-14": counted.at_radius(equation_14[counted.rows]),
        "theorem-2": last.at_radius(theorems.theorem_2(c, n, delta)),
        "logdet": fisher,
        "chi2": fisher.at_radius(radii.chi2_radius(c.dimension, delta, instance.dispersion)),
    }
    if data_sets.is_least_squares(instance):  # where the noise that Lemma 4 bounds is the error itself
        bound = radii.lemma_4_radius(n, c.dimension, delta, c.sigma, theorems.weighted_eta(c))
        by_radius["lemma-4"] = last.at_radius(bound)
    return _judged(instance, design, by_radius)


def far(seed: int, instance: str, horizon: int, delta: float, replicates: range) -> pd.DataFrame:
    """Algorithm 1 with the radius (14) chooses the design in leaps, and solves the oracle at every decision.

    The rows of the `PICTURE` have the set at each power of ten, and its longest half-axis `reach`.
    """
    model, rows = make_case(instance), []
    policy = schedules.schedule_for(model, horizon, schedules.equation_14, delta, refit=0)
    for replicate in replicates:
        names = (seed, "coverage", "far", instance, replicate)
        result = leap.run(model, policy, names, trace=True, growth=LEAP_GROWTH)
        key = {"instance": instance, "replicate": replicate, **result.outcomes}
        rows += [key | row for row in _along_leaps(model, result.trace, delta)]
    return pd.DataFrame(rows)


def _along_leaps(instance: Instance, leaps: leap.Leaps, delta: float) -> Iterator[Row]:
    design = Design(np.tile(instance.context, (len(leaps.played), 1)), leaps.played)
    (decided,) = np.nonzero(leaps.radii)
    fisher = Sets(
        decided, leaps.estimates[decided], np.linalg.inv(leaps.inverses[decided]), leaps.radii[decided]
    )
    counted = _theorem_2s(instance, fisher, design, leaps.lengths)
    last = counted.where(counted.rows == len(leaps.starts) - 1)
    radius = theorems.theorem_2(instance.constants, leaps.starts[-1] + 1, delta)
    yield from _judged(instance, design, {"equation-14": counted, "theorem-2": last.at_radius(radius)})
    rounds = 10.0 ** np.arange(1, np.log10(leaps.starts[-1] + leaps.lengths[-1]) + 0.01)
    places = np.searchsorted(leaps.starts[counted.rows], rounds) - 1
    shown = counted.where(places[places >= 0])
    reaches = shown.radii / np.sqrt(np.linalg.eigvalsh(shown.matrices)[:, 0])
    for n, reach, ratio in zip(rounds[places >= 0], reaches, shown.ratios(instance.theta), strict=True):
        yield {"radius": PICTURE, "round": n, "reach": reach, "ratio": ratio, "in_event": True}


def _judged(instance: Instance, design: Design, by_radius: dict[str, Sets]) -> Iterator[Row]:
    gradients = evaluate(instance.model, instance.theta, design).gradients
    shared = {"longest_gradient": data_sets.longest(gradients)}
    return (shared | sets.judged(instance) | {"radius": name} for name, sets in by_radius.items())


def _theorem_2s(instance: Instance, fisher: Sets, design: Design, counts: Array) -> Sets:
    """The sets that Theorem 2 speaks of. V has reached λ₀ on Θ, and the estimate lies in Θ if it has to."""

    def is_floored(rows: int) -> bool:
        return reaches_lambda_0(instance, Design(*(part[:rows] for part in design)), counts[:rows])

    first = 0 if any(map(is_floored, fisher.rows[:1])) else bisect_left(fisher.rows, True, key=is_floored)
    late, region = _unweighted(instance, fisher, design, counts).where(slice(first, None)), instance.region
    if data_sets.is_least_squares(instance):
        return late
    in_box = np.all((region.low <= late.estimates) & (late.estimates <= region.high), axis=1)
    return late.where(in_box & (np.linalg.norm(late.estimates, axis=1) <= region.radius))


def _unweighted(instance: Instance, fisher: Sets, design: Design, counts: Array) -> Sets:
    """With the matrix (9). For a link over a nonlinear f, Remark 1's lower bound on it has to serve."""
    if instance.model.link.is_variance and not instance.constants.hessian_f:
        gradients = evaluate(instance.model, instance.theta, design).gradients
        terms = np.einsum("n,ni,nj->nij", counts, gradients, gradients)
        return fisher._replace(matrices=np.cumsum(terms, axis=0)[fisher.rows - 1])
    return fisher._replace(matrices=fisher.matrices / instance.constants.slope_high)
