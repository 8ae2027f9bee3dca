"""A market whose customers are a log's rows, drawn with replacement, and whose demand is the log's fit.

A policy sees the log's own features, as the fit does, each scaled to [0, 1] by its range in the log. It sets
the margin over cost, in units of the highest margin, so that p·y is the revenue net of cost.
"""

import math

import numpy as np
import pandas as pd

from regretlab.compiled import formula
from regretlab.extras.saleslog.design import feature_columns
from regretlab.extras.saleslog.fit import DemandFit
from regretlab.extras.saleslog.prices import plugin_prices
from regretlab.pricing.market import Declared, Demand, Market

LOG_ODDS, SLOPE, BEST = -3, -2, -1  # the hidden columns of a customer's row
MOST_FEATURES = 10  # that any market has


@formula
def chance(x: np.ndarray, margin: float) -> float:
    return (1 + math.tanh((x[LOG_ODDS] + x[SLOPE] * margin) / 2)) / 2


@formula
def purchase(x: np.ndarray, margin: float, shock: float) -> float:
    return 1.0 if shock < chance(x, margin) else 0.0


@formula
def best_margin(x: np.ndarray) -> float:
    return x[BEST]


def features_of(offers: pd.DataFrame, fit: DemandFit, most: int) -> np.ndarray:
    """A label is a column of 0s and 1s. Of too many columns, those that weigh most in the fit are kept."""
    columns = dict(feature_columns(offers, fit.design.options.all_features))
    sizes = dict(zip(fit.design.names, np.abs(fit.uncertainty.centre), strict=True))  # per standard deviation

    def weight(name: str) -> float:
        return sizes[name] + sizes.get(f"{fit.design.options.price}:{name}", 0.0)

    kept = sorted(columns, key=weight, reverse=True)[:most]
    chosen = [columns[name] for name in columns if name in kept] or [np.zeros(len(offers))]
    values = np.column_stack(chosen).astype(float)
    spans = np.ptp(values, axis=0)
    return (values - values.min(axis=0)) / np.where(spans > 0, spans, 1.0)


def market_of(offers: pd.DataFrame, fit: DemandFit, most_features: int = MOST_FEATURES) -> Market:
    customers, (low, high, cost, _) = fit.customers, fit.terms
    unit = high - cost
    features = features_of(offers, fit, most_features)
    best = (plugin_prices(customers, fit.terms) - cost) / unit
    rows = np.column_stack([features, customers.log_odds_at(cost), customers.slope * unit, best])
    return Market(
        Declared(features.shape[1], ((low - cost) / unit, 1.0), (0.0, 1.0), (0.0, 1.0)),
        lambda rng, count: rows[rng.integers(len(rows), size=count)],
        Demand(chance, purchase, best_margin),
    )
