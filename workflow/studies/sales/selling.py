"""Private policies and flat prices in the market built from a log."""

from pathlib import Path
from typing import Any

import pandas as pd

from regretlab.catalogue.markets import POLICIES
from regretlab.extras.saleslog.fit import fit_log
from regretlab.extras.saleslog.options import Options
from regretlab.pricing.market import Market
from regretlab.pricing.search import SearchPolicy
from regretlab.streams import stream

from ..common.yardsticks import ONE_CUBE, experiment_of, flat_losses
from .market import MOST_FEATURES, market_of
from .shard import offers_of

MOST_ON_A_GRID = 5  # features; with more, a search's cubes can pass the step engine's limits


def selling(
    seed: int,
    log: Path | str,
    options: dict[str, Any],
    epsilon: float,
    policy: str,
    customers: list[int],
    replicates: range,
) -> pd.DataFrame:
    """`loss` is the percentage of the best revenue that a run gives up."""
    market, rows = market_in(log, options, policy), []
    for horizon in customers:
        experiment = experiment_of(market, policy, horizon, epsilon=epsilon)
        for run in replicates:
            loss = experiment.run(seed, "sales", horizon, run).percent_regret
            rows.append((policy, epsilon, horizon, run, loss))
    return pd.DataFrame(rows, columns=["policy", "epsilon", "customers", "replicate", "loss"])


def flat_prices(seed: int, log: Path | str, options: dict[str, Any], replicates: range) -> pd.DataFrame:
    market = market_in(log, options)
    return pd.DataFrame(flat_losses(market, stream(seed, "sales", "flat", run)) for run in replicates)


def market_in(log: Path | str, options: dict[str, Any], policy: str | None = None) -> Market:
    """The customers and their demand are the same for every policy."""
    chosen = Options(**options)
    offers = offers_of(log, chosen)
    on_grid = policy is not None and isinstance(POLICIES[policy.removesuffix(ONE_CUBE)], SearchPolicy)
    return market_of(offers, fit_log(offers, chosen), MOST_ON_A_GRID if on_grid else MOST_FEATURES)
