"""Private policies and flat prices in the market built from a log."""

from pathlib import Path
from typing import Any

import pandas as pd

from regretlab.extras.saleslog.fit import fit_log
from regretlab.extras.saleslog.options import Options
from regretlab.pricing.market import Market
from regretlab.streams import stream

from ..common.yardsticks import experiment_of, flat_losses
from .market import market_of
from .shard import offers_of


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
    market, rows = market_in(log, options), []
    for horizon in customers:
        experiment = experiment_of(market, policy, horizon, epsilon=epsilon)
        for run in replicates:
            loss = experiment.run(seed, "sales", horizon, run).percent_regret
            rows.append((policy, epsilon, horizon, run, loss))
    return pd.DataFrame(rows, columns=["policy", "epsilon", "customers", "replicate", "loss"])


def flat_prices(seed: int, log: Path | str, options: dict[str, Any], replicates: range) -> pd.DataFrame:
    market = market_in(log, options)
    return pd.DataFrame(flat_losses(market, stream(seed, "sales", "flat", run)) for run in replicates)


def market_in(log: Path | str, options: dict[str, Any]) -> Market:
    chosen = Options(**options)
    return market_of(fit_log(offers_of(log, chosen), chosen))
