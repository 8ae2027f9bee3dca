"""Demand and revenue against a flat price, averaged over the log's customers."""

import numpy as np
import pandas as pd

from regretlab.extras.saleslog.fit import DemandFit
from regretlab.extras.saleslog.prices import FITTED, LOWER, UPPER
from regretlab.streams import stream

SAMPLE = 100_000  # customers, past which a drawn curve no longer changes
POINTS = 25
BINS = 10
SIDES = {"estimate": FITTED, "low": LOWER, "high": UPPER}


def _mean_chances(fit: DemandFit, prices: np.ndarray, side: int) -> list[float]:
    some = stream(0, "curves").permutation(len(fit.offered))[:SAMPLE]
    customers, weights = fit.customers.take(some), fit.outcomes.trials[some]
    return [np.average(customers.chance(price, side), weights=weights) for price in prices]


def demand_curve(fit: DemandFit) -> pd.DataFrame:
    """The band is the mean of the customers' own bounds, so it holds at all prices at once."""
    levels = fit.customers.levels
    prices = np.linspace(fit.offered.min(), fit.offered.max(), POINTS) if levels is None else levels
    means = {name: _mean_chances(fit, prices, side) for name, side in SIDES.items()}
    return pd.DataFrame({"price": prices, **means})


def observed_demand(fit: DemandFit) -> pd.DataFrame:
    """The share sold at each price, or in each tenth of the prices, with its standard error.

    Those offered one price may differ from the rest, so a share is adjusted to the whole log's customers:
    it is the curve plus the group's mean residual. A point far from the curve shows a poor fit.
    """
    (residual, variance), trials = fit.moments(), fit.outcomes.trials
    parts = {"trials": trials, "paid": trials * fit.offered, "residual": residual, "variance": variance}
    few = len(fit.design.offered) <= 2 * BINS or fit.customers.levels is not None
    groups = fit.offered if few else pd.qcut(fit.offered, BINS, labels=False, duplicates="drop")
    sums = pd.DataFrame(parts).groupby(groups).sum()
    prices = sums.index if few else sums.paid / sums.trials
    shares = sums.residual / sums.trials + _mean_chances(fit, prices, FITTED)
    errors = np.sqrt(sums.variance) / sums.trials
    return pd.DataFrame({"price": prices, "estimate": shares, "error": errors}).reset_index(drop=True)
