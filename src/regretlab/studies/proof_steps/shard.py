"""Runs of DOO and of uniform exploration, reduced to the quantities that the proofs bound."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from regretlab.parametric import guarantees
from regretlab.parametric.design import Design, evaluate, uniform_design
from regretlab.parametric.instances import make_instance
from regretlab.parametric.loop import run
from regretlab.parametric.oracle import fit
from regretlab.parametric.policy import make_policy
from regretlab.streams import stream
from regretlab.studies.proof_steps import assumptions, potentials
from regretlab.studies.proof_steps.cases import make_case, parameter_grid, spectrum

CHECKPOINTS = 7


def trajectories(seed: int, instance: str, replicates: range, horizon: int, delta: float) -> pd.DataFrame:
    """A row per run and checkpoint. DOO refits in every round, as Algorithm 1 does."""
    case = make_case(instance)
    known, policy = case.constants, make_policy("doo", case, horizon, delta=delta, refit=0)
    rounds = np.unique(np.geomspace(case.warm_up + 1, horizon, CHECKPOINTS).round().astype(int))
    at, limits = rounds - case.warm_up - 1, potentials.thresholds(case, horizon, delta)
    lambda_low, _ = spectrum(case)
    rows = []
    for replicate in replicates:
        names = (seed, "proof-steps", instance, replicate)
        trace, rng = run(case, policy, names, trace=True).trace, stream(*names, "probes")
        columns = potentials.lemma_6(case, trace, at)
        if not known.hessian_f:
            columns |= potentials.lemmas_7_and_8(case, trace, at, limits)
        for k, n in enumerate(rounds):
            design = Design(trace.contexts[: trace.seen[n - 1]], trace.actions[: trace.seen[n - 1]])
            gamma = guarantees.gamma(n, known.hessian_f, lambda_low)
            row: dict[str, object] = dict(
                assumptions.measure(case, design, trace.estimates[n - 1], gamma, rng)
            )
            row |= {name: values[k] if np.ndim(values) else values for name, values in columns.items()}
            rows.append({"instance": instance, "replicate": replicate, "n": n, **row})
    return pd.DataFrame(rows)


def exploration(
    seed: int, instances: list[str], runs: int, floors: list[float], delta: float
) -> pd.DataFrame:
    """Corollary 3: how many runs reach λ₀ by round τ₁. The control has half the rounds needed on average."""
    rows = []
    for name in instances:
        case = replace(make_case(name), warms_up_in_turn=False, warm_up=1)
        d, (low, high), grid = case.theta.size, spectrum(case), parameter_grid(case)
        lengths = {}
        for floor in floors:
            lengths[floor, "printed"] = guarantees.tau_1_printed(d, delta, floor - 1e-9, low, high)
            lengths[floor, "repaired"] = guarantees.tau_1_repaired(
                d, delta, floor, low, case.constants.kappa_f
            )
            lengths[floor, "control"] = floor / (2 * low)
        terms = np.array([max(math.ceil(tau - 1e-9) - 1, 1) for tau in lengths.values()])  # V_τ has τ − 1
        reached = np.zeros(len(terms), int)
        for replicate in range(runs):
            design = uniform_design(case, int(terms.max()), (seed, "proof-steps", name, replicate, "explore"))
            matrices = [potentials.grams(evaluate(case.model, t, design).gradients, terms) for t in grid]
            reached += np.linalg.eigvalsh(matrices)[..., 0].min(axis=0) >= [floor for floor, _ in lengths]
        for (floor, form), count, successes in zip(lengths, terms, reached, strict=True):
            rows.append((name, floor, form, count + 1, successes, runs))
    return pd.DataFrame(rows, columns=["instance", "floor", "form", "tau", "reached", "runs"])


def tightness(seed: int, dimensions: list[int]) -> pd.DataFrame:
    """EC.2.4, with no sampling error. The oracle's error is linear in the noise, so its expected squared norm
    is σ² times the sum of those that one unit of noise on each observation causes."""
    rows = []
    for d in dimensions:
        case = make_instance("linear", theta=[1 / d] * d)
        design = uniform_design(case, 5 * d, (seed, "proof-steps", "tightness", d))
        truth = evaluate(case.model, case.theta, design)
        errors = [fit(case, *design, truth.means + unit).estimate - case.theta for unit in np.eye(5 * d)]
        rows.append({"d": d, "expected": sum(error @ truth.gram() @ error for error in errors)})
    return pd.DataFrame(rows)
