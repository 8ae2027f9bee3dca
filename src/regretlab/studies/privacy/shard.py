"""Percent regret of each policy and of its placebo. A replicate has the same customers for all of them."""

from pathlib import Path

import pandas as pd

from regretlab.plugins import label
from regretlab.pricing.experiment import Experiment
from regretlab.pricing.step import BATCH, best_flat_price, draw_customers
from regretlab.streams import stream


def private(
    seed: int,
    market: str | Path,
    policies: list[str | Path],
    epsilon: float,
    horizons: list[int],
    replicates: range,
) -> pd.DataFrame:
    rows = []
    for policy in policies:
        for horizon in horizons:
            real, placebo = (
                Experiment(market, policy, horizon, epsilon=epsilon, placebo=fed) for fed in (False, True)
            )
            for run in replicates:
                names = ("privacy", label(market), horizon, run)
                lost = real.run(seed, *names).percent_regret, placebo.run(seed, *names).percent_regret
                rows.append((label(market), label(policy), epsilon, horizon, run, *lost))
    return pd.DataFrame(
        rows, columns=["market", "policy", "epsilon", "horizon", "replicate", "lost", "placebo"]
    )


def baselines(seed: int, market: str | Path, horizons: list[int], replicates: range) -> pd.DataFrame:
    """`quadrisection`, whose placebo never cuts, and the best flat price on a large sample of customers."""
    table = private(seed, market, ["quadrisection"], 1.0, horizons, replicates).drop(columns="epsilon")
    flat = {}
    for run in replicates:
        names = ("privacy", label(market), max(horizons), run)
        built = Experiment(market, "quadrisection", max(horizons)).market(seed, *names)
        customers = draw_customers(built, stream(seed, *names, "flat"), BATCH)
        flat[run] = best_flat_price(built, customers)[1].percent_regret
    return table.assign(flat=table.replicate.map(flat))
