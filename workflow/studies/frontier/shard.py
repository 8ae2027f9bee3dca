"""Runs of any policy on a built-in market or a random one, and what two flat prices lose there.

A run's streams are named by the market's `label`, and not by the policy or ε, so all meet the same customers.
"""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from regretlab.catalogue.markets import MARKETS
from regretlab.catalogue.python_sellers import stepper
from regretlab.extras.private.noisy_regression import distances
from regretlab.extras.private.private_doo import scaled, unscaled
from regretlab.extras.random_markets import POPULATION, random_market
from regretlab.pricing.market import Market
from regretlab.registry import Registry
from regretlab.streams import stream

from ..common.yardsticks import experiment_of, flat_losses

UNSEEN = "frontier", "after tuning"  # names the streams of the random markets, which no tuning may use
BLOCK = 500  # runs in a shard


def sales(
    seed: int, label: str, market: str, policy: str, horizon: int, replicates: range, **settings: Any
) -> pd.DataFrame:
    """Percent regret in each run. `settings` holds ε and the market's own."""
    experiment, rows = experiment_of(market, policy, horizon, **settings), []
    for run in replicates:
        outcome, state = experiment.step(seed, "frontier", label, run)
        row = {"market": label, "policy": policy, "replicate": run, "lost": outcome.percent_regret}
        if policy in SET_ERRORS:
            row["error"] = SET_ERRORS[policy](state, experiment.market(seed, "frontier", label, run))
        rows.append(row)
    return pd.DataFrame(rows).assign(epsilon=settings["epsilon"])


def flat_prices(seed: int, label: str, market: str, replicates: range, **settings: Any) -> pd.DataFrame:
    built = MARKETS[market](**settings).build(1, stream(seed))
    rows = [flat_losses(built, stream(seed, "frontier", label, run, "flat")) for run in replicates]
    return pd.DataFrame({"market": label, **row} for row in rows)


def growth(
    seed: int, label: str, market: str, policy: str, horizons: list[int], replicates: range, **settings: Any
) -> pd.DataFrame:
    rows = []
    for horizon in horizons:
        experiment = experiment_of(market, policy, horizon, **settings)
        for run in replicates:
            lost = experiment.run(seed, "frontier", label, horizon, run).percent_regret
            rows.append({"policy": policy, "horizon": horizon, "replicate": run, "lost": lost})
    return pd.DataFrame(rows)


def unseen_sales(seed: int, policy: str, epsilon: float, horizon: int, replicates: range) -> pd.DataFrame:
    """One run on each random market."""
    experiment = experiment_of(_unseen_market(seed, replicates[0]), policy, horizon, epsilon=epsilon)
    seller, rows = stepper(experiment.policy, horizon, experiment.settings), []
    for index in replicates:
        outcome, _ = seller.run(_unseen_market(seed, index), *experiment.streams(seed, *UNSEEN, index))
        rows.append(
            {"policy": policy, "epsilon": epsilon, "replicate": index, "lost": outcome.percent_regret}
        )
    return pd.DataFrame(rows)


def unseen_flat_prices(seed: int, replicates: range) -> pd.DataFrame:
    rows = []
    for index in replicates:
        market, rng = _unseen_market(seed, index), stream(seed, *UNSEEN, index, "flat")
        rows.append({"replicate": index, **flat_losses(market, rng, 4 * POPULATION)})
    return pd.DataFrame(rows)


@lru_cache(maxsize=BLOCK)
def _unseen_market(seed: int, index: int) -> Market:
    return random_market(stream(seed, *UNSEEN, index))


def _set_error(state: Any, market: Market) -> float:
    """The least multiple of the radius at which all of a run's sets hold θ, or 0 if it has none."""
    return distances(state.estimates, linear_theta(market)).max(initial=0.0) / state.radius


def linear_theta(market: Market) -> np.ndarray:
    """Mean demand at the centre and its step along each axis, in `private-doo`'s units: θ, if linear."""
    declared = market.declared
    points = np.eye(declared.dimension + 2)[:, 1:]
    demands = [market.demand.mean((1 + z[:-1]) / 2, unscaled(z[-1], declared.prices)) for z in points]
    centre, *moved = (scaled(demand, declared.demand) for demand in demands)
    return np.array([centre, *(value - centre for value in moved)])


# A plain dict would spell out the name, and so make every policy's shards depend on that policy.
SET_ERRORS = Registry("policy with a set", {"private-doo": _set_error})
