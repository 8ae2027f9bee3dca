"""Runs of uniform exploration and of DOO, reduced to the quantities that the proofs bound."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regretlab.catalogue.model_policies import make_policy
from regretlab.parametric.design import Design, evaluate
from regretlab.parametric.simulator import run, uniform_design
from regretlab.parametric.theorems import corollary_3
from regretlab.parametric.warm_up import exploration_of, parameter_grid

from ..common.cases import make_case
from ..common.hypotheses import least_secants
from .potential import grams

ROUNDING = 1e-9


def explorations(seed: int, instance: str, runs: int, floors: list[float], delta: float) -> pd.DataFrame:
    """Corollary 3, for an f that is linear in θ: the first round τ at which λ_min(V_τ) reaches each floor.

    `needed` is infinite for a run that is still short of it after the longest τ₁.
    """
    case, rows = replace(make_case(instance), warms_up_in_turn=False, warm_up=1), []
    known, exploration = case.constants, exploration_of(case)
    lengths = [[corollary_3(known, f, delta, exploration, p) for p in (True, False)] for f in floors]
    for replicate in range(runs):
        design = uniform_design(
            case, int(np.max(lengths)), (seed, "proof-steps", instance, replicate, "explore")
        )
        gradients = evaluate(case.model, case.theta, design).gradients
        least, longest = np.linalg.eigvalsh(grams(gradients))[:, 0], np.linalg.norm(gradients, axis=1).max()
        for floor, both in zip(floors, lengths, strict=True):
            reached = least >= floor - ROUNDING
            needed = reached.argmax() + 2 if reached.any() else np.inf  # V_τ has τ − 1 terms
            rows.append((instance, replicate, floor, *both, needed, longest))
    columns = ["instance", "replicate", "floor", "printed", "repaired", "needed", "longest_gradient"]
    return pd.DataFrame(rows, columns=columns)


def secants(seed: int, instance: str, replicates: range, horizon: int, delta: float) -> pd.DataFrame:
    """Assumption 3 on the designs of DOO, which refits in every round as Algorithm 1 does."""
    case = make_case(instance)
    policy, grid, rows = make_policy("doo", case, horizon, delta=delta, refit=0), parameter_grid(case), []
    for replicate in replicates:
        trace = run(case, policy, (seed, "proof-steps", instance, replicate), trace=True).trace
        design = Design(trace.contexts, trace.actions)
        rows.append((instance, replicate, *least_secants(case, design, grid, case.warm_up)))
    return pd.DataFrame(rows, columns=["instance", "replicate", "each", "summed"])
