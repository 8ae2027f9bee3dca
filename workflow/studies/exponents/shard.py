"""Leap-engine runs on `purchase` with the theory's constants. `sizes` are pairs (dimension, horizon)."""

from typing import Any

import numpy as np
import pandas as pd

from regretlab.catalogue.markets import POLICIES
from regretlab.pricing.cubes import ceil_root, cube_of
from regretlab.pricing.search import PRICES
from regretlab.running.pricing import Experiment
from regretlab.streams import stream

GROWTH = 0.02  # of the times of tests


def leaps(seed: int, policy: str, epsilon: float, sizes: list[list[int]], **runs: Any) -> pd.DataFrame:
    return pd.concat(leap_runs(seed, policy, t, **runs, dimension=d, epsilon=epsilon) for d, t in sizes)


def budgets(seed: int, policy: str, epsilons: list[float], size: list[int], **runs: Any) -> pd.DataFrame:
    return pd.concat(leaps(seed, policy, epsilon, [size], **runs) for epsilon in epsilons)


def wrong_grids(seed: int, policy: str, epsilon: float, sizes: list[list[int]], **runs: Any) -> pd.DataFrame:
    """The near miss of a rate in T: the policy with the cubes, and so the rate, of dimension d + 1."""
    tables = []
    for d, horizon in sizes:
        cubes = ceil_root(_cubes(policy, horizon, d + 1, epsilon), d) ** d
        tables.append(leap_runs(seed, policy, horizon, **runs, dimension=d, epsilon=epsilon, cubes=cubes))
    return pd.concat(tables)


def wrong_noise(seed: int, policy: str, epsilons: list[float], size: list[int], **runs: Any) -> pd.DataFrame:
    """The near miss of a rate in ε: the policy keeps its grid, but its noise grows as 1/ε^(4/3).

    That is as far off as N^(2/3) is from √N. The noise is right at the largest budget. The margins follow
    it, or the cuts would be unsound.
    """
    (d, horizon), tables = size, []
    for epsilon in epsilons:
        spent, cubes = epsilon * (epsilon / max(epsilons)) ** (1 / 3), _cubes(policy, horizon, d, epsilon)
        table = leap_runs(seed, policy, horizon, **runs, dimension=d, epsilon=spent, cubes=cubes)
        tables.append(table.assign(epsilon=epsilon))
    return pd.concat(tables)


def privacy_led(seed: int, **settings: Any) -> pd.DataFrame:
    """At a budget so small that privacy makes nearly all the regret: the policy, and its near miss in T."""
    return pd.concat(
        [leaps(seed, **settings).assign(wrong=False), wrong_grids(seed, **settings).assign(wrong=True)]
    )


def _cubes(policy: str, horizon: int, d: int, epsilon: float) -> int:
    search: Any = POLICIES[policy]
    return search.variant.side(horizon, d, epsilon) ** d


def baselines(seed: int, policy: str, dimensions: list[int]) -> pd.DataFrame:
    """For each customer: the best revenue, and what never cutting and the best single price lose of it.

    Any search will do, since its first cycle of five prices comes before any cut.
    """
    rows = []
    for d in dimensions:
        cycle = Experiment("purchase", policy, PRICES, engine="leap", cubes=1, dimension=d)
        run = cycle.leaper(seed).run_cube(0, *cycle.streams(seed))
        rows.append((d, run.best_revenue / PRICES, run.regret / PRICES, run.discretisation / PRICES))
    return pd.DataFrame(rows, columns=["dimension", "best", "never", "flat"])


def leap_runs(
    seed: int, policy: str, horizon: int, pairs: int, replicates: range, **settings: Any
) -> pd.DataFrame:
    """A replicate runs the cubes that hold a few uniform points x and their mirror images 1 − x.

    Each is a uniform cube, so the totals are unbiased. The points are the same for every policy, horizon and
    ε, which steadies differences and slopes.
    """
    settings = {"test_growth": GROWTH, **settings}
    experiment = Experiment("purchase", policy, horizon, engine="leap", constants="theory", **settings)
    leaper, dimension = experiment.leaper(seed), experiment.market(seed).declared.dimension
    regrets = []
    for run in replicates:
        points = stream(seed, "exponents", dimension, run, "points").random((pairs, dimension))
        numbers = [cube_of(x, leaper.side) for x in (*points, *(1 - points))]
        streams = experiment.streams(seed, "exponents", dimension, horizon, run)
        regrets.append(leaper.cubes * np.mean([leaper.run_cube(j, *streams).regret for j in numbers]))
    table = pd.DataFrame({"replicate": replicates, "regret": regrets})
    return table.assign(policy=policy, horizon=float(horizon), **settings)
