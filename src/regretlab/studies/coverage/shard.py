"""The estimate's error in each of the paper's norms, on fixed designs and on those that DOO chose."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from regretlab.parametric import radii
from regretlab.parametric.design import Design, draw_responses, evaluate, uniform_design
from regretlab.parametric.instances import make_instance
from regretlab.parametric.loop import Trace, run
from regretlab.parametric.model import Instance
from regretlab.parametric.oracle import Outcome, fit
from regretlab.parametric.policy import make_policy
from regretlab.plugins import label
from regretlab.streams import stream
from regretlab.studies.coverage.all_times import planned_radii

USUAL = 0  # the `resized` of an instance with its own θ*


def instance_of(name: str | Path, resized: int) -> Instance:
    """The usual instance, or one with θ* of unit length in this many dimensions."""
    if resized == USUAL:
        return make_instance(name)
    theta = np.linspace(0.9, 0.5, resized)
    return make_instance(name, theta=list(theta / np.linalg.norm(theta)))


def fixed(
    seed: int, instance: str | Path, sizes: list[int], dimensions: list[int], replicates: range
) -> pd.DataFrame:
    """One design per size, with fresh responses in each replicate. Other dimensions use 100 rows for each."""
    rows = []
    for resized, n in [(USUAL, n) for n in sizes] + [(d, 100 * d) for d in dimensions]:
        model, names = instance_of(instance, resized), (seed, "coverage", label(instance), resized, n)
        key = {"instance": label(instance), "resized": resized, "n": n}
        rows += [key | row for row in _refits(model, uniform_design(model, n, names), names, replicates)]
    return pd.DataFrame(rows)


def small_features(seed: int, kappas: list[float], replicates: range) -> pd.DataFrame:
    """The linear model on 100 actions of length κ_f."""
    rows, model = [], make_instance("linear")
    for kappa in kappas:
        names = (seed, "coverage", "small features", kappa)
        contexts, actions = uniform_design(model, 100, names)
        rows += [
            {"kappa": kappa, **row}
            for row in _refits(model, Design(contexts, kappa * actions), names, replicates)
        ]
    return pd.DataFrame(rows)


def _refits(instance: Instance, design: Design, names: tuple[Any, ...], replicates: range) -> Iterator[dict]:
    truth = evaluate(instance.model, instance.theta, design)
    for replicate in replicates:
        responses = draw_responses(instance, truth.means, stream(*names, replicate))
        estimate, inverse, outcome = fit(instance, *design, responses)
        row = {"replicate": replicate, "outcome": outcome.name.lower()}
        if outcome > Outcome.OUTSIDE:  # no estimate, so no set: it counts as a miss
            yield row | dict.fromkeys(("error", "weighted_error", "noise", "residual_error"), np.inf)
            continue
        fitted = evaluate(instance.model, estimate, design) if instance.constants.hessian_f else truth
        miss, matrix = estimate - instance.theta, fitted.gram()
        residual_weights = 2 * (responses - fitted.means) ** 2  # Section 5.2's printed matrix
        yield row | {
            "error": np.sqrt(miss @ matrix @ miss),
            "weighted_error": _dual_norm(inverse, miss),
            "noise": _dual_norm(matrix, (responses - truth.means) @ fitted.gradients),
            "residual_error": np.sqrt(residual_weights @ (fitted.gradients @ miss) ** 2),
        }


def _dual_norm(matrix: Array, v: Array) -> float:
    return float(np.sqrt(v @ np.linalg.solve(matrix, v)))


def online(
    seed: int, instance: str | Path, dimensions: list[int], horizon: int, delta: float, replicates: range
) -> pd.DataFrame:
    """DOO with the practical radius, and the oracle solved afresh in every round."""
    tables = []
    for resized in [USUAL, *dimensions]:
        model = instance_of(instance, resized)
        policy = make_policy("doo", model, horizon, delta=delta, refit=0)
        rounds = np.unique(np.geomspace(model.warm_up + 1, horizon, 8).round().astype(int))
        planned = planned_radii(model, horizon, delta)
        for replicate in replicates:
            result = run(model, policy, (seed, "coverage", label(instance), resized, replicate), trace=True)
            columns = _along_the_run(model, result.trace, planned, delta)
            at_rounds = {name: values[rounds - 1 - model.warm_up] for name, values in columns.items()}
            key = {"instance": label(instance), "resized": resized, "replicate": replicate, "round": rounds}
            tables.append(pd.DataFrame(key | at_rounds | _last_noise(model, result.trace) | result.outcomes))
    return pd.concat(tables)


def _along_the_run(
    instance: Instance, trace: Trace, planned: dict[str, Array], delta: float
) -> dict[str, Array]:
    """For each round after the warm-up: the errors, and each radius's worst error/radius so far."""
    late = slice(instance.warm_up, None)
    fitted, seen, miss = trace.fitted[late], trace.seen[late], trace.estimates[late] - instance.theta
    inverses = np.where(fitted[:, None, None], trace.inverses[late], np.eye(miss.shape[1]))
    weighted = np.sqrt(np.einsum("ni,ni->n", miss, np.linalg.solve(inverses, miss[..., None])[..., 0]))
    error = weighted
    if instance.model.link.is_variance:  # (9) has no weights; a linear f has the same gradients at every θ
        g = evaluate(instance.model, instance.theta, Design(trace.contexts, trace.actions)).gradients
        error = np.sqrt(
            np.einsum("ni,nij,nj->n", miss, np.cumsum(g[:, :, None] * g[:, None], axis=0)[seen - 1], miss)
        )
    error, weighted = np.where(fitted, error, np.inf), np.where(fitted, weighted, np.inf)
    ratios = {
        name: (weighted if name.startswith("glm") else error) / rho[seen] for name, rho in planned.items()
    }
    ratios["logdet"] = weighted / trace.radii[late]
    ratios["chi2"] = weighted / radii.chi2_radius(miss.shape[1], delta, instance.dispersion)
    worst = {f"worst_{name}": np.maximum.accumulate(ratio) for name, ratio in ratios.items()}
    return {"n": seen + 1, "error": error, "weighted_error": weighted, **worst}


def _last_noise(instance: Instance, trace: Trace) -> dict[str, float]:
    """‖ξ(θ)‖ in V(θ)⁻¹ in the last round, at θ* and at θ̂: the two parts of Lemma 4."""
    seen = trace.seen[-1]
    design = Design(trace.contexts[:seen], trace.actions[:seen])
    truth, fitted = (
        evaluate(instance.model, theta, design) for theta in (instance.theta, trace.estimates[-1])
    )
    noise = trace.responses[:seen] - truth.means
    return {
        "last_true_noise": _dual_norm(truth.gram(), noise @ truth.gradients),
        "last_noise": _dual_norm(fitted.gram(), noise @ fitted.gradients),
    }
