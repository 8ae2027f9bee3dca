"""Leap-engine runs on `purchase` with the theory's constants."""

import pandas as pd

from regretlab.pricing.experiment import Experiment

NEVER = "never cutting"


def leaps(
    seed: int, policies: list[str], epsilon: float, sizes: list[list[int]], sample: int, replicates: range
) -> pd.DataFrame:
    """A row for each policy, (dimension, horizon) in `sizes`, and replicate."""
    tables = [
        leap_runs(seed, policy, horizon, sample, replicates, dimension=dimension, epsilon=epsilon)
        for policy in policies
        for dimension, horizon in sizes
    ]
    return pd.concat(tables, ignore_index=True)


def leap_runs(
    seed: int, policy: str, horizon: int, sample: int, replicates: range, **settings: float
) -> pd.DataFrame:
    """Each replicate samples its own cubes, and policies with equal grids sample the same ones.

    Fed a constant, `quadrisection` never cuts, and one cube then serves as well as many.
    """
    name, own = ("quadrisection", {"placebo": True, "cubes": 1}) if policy == NEVER else (policy, {})
    experiment = Experiment("purchase", name, horizon, engine="leap", constants="theory", **own, **settings)
    leaper = experiment.leaper(seed, "exponents")
    names = ("exponents", experiment.market(seed).declared.dimension, horizon)
    outcomes = [leaper.run(*experiment.streams(seed, *names, run), sample) for run in replicates]
    table = pd.DataFrame(outcomes)[["regret", "best_revenue", "discretisation", "cuts"]]
    return table.assign(policy=policy, horizon=horizon, replicate=replicates, **settings)
