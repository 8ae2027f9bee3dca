"""A market whose customers are a log's rows, drawn with replacement, and whose demand is the log's fit.

A policy sees one feature: the customer's rank, in [0, 1], by fitted readiness to buy. It sets the margin
over cost, in units of the highest margin, so that p·y is the revenue net of cost.
"""

import math

import numpy as np
import pandas as pd

from regretlab.compiled import formula
from regretlab.extras.saleslog.fit import DemandFit
from regretlab.extras.saleslog.prices import plugin_prices
from regretlab.pricing.market import Declared, Demand, Market

LOG_ODDS, SLOPE, BEST = 1, 2, 3  # the hidden columns of a customer's row


@formula
def chance(x: np.ndarray, margin: float) -> float:
    return (1 + math.tanh((x[LOG_ODDS] + x[SLOPE] * margin) / 2)) / 2


@formula
def purchase(x: np.ndarray, margin: float, shock: float) -> float:
    return 1.0 if shock < chance(x, margin) else 0.0


@formula
def best_margin(x: np.ndarray) -> float:
    return x[BEST]


def market_of(fit: DemandFit) -> Market:
    customers, (low, high, cost, _) = fit.customers, fit.terms
    unit = high - cost
    at_cost = customers.log_odds_at(cost)
    rank = (pd.Series(at_cost).rank().to_numpy() - 0.5) / len(at_cost)
    best = (plugin_prices(customers, fit.terms) - cost) / unit
    rows = np.column_stack([rank, at_cost, customers.slope * unit, best])
    return Market(
        Declared(1, ((low - cost) / unit, 1.0), (0.0, 1.0), (0.0, 1.0)),
        lambda rng, count: rows[rng.integers(len(rows), size=count)],
        Demand(chance, purchase, best_margin),
    )
