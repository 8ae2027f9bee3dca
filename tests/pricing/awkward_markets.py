"""Built-in demand with features that are far from independent and uniform, and a market with rare sales."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from regretlab import Declared, stream
from regretlab.extras import random_markets
from regretlab.pricing.market import Demand, Market
from regretlab.pricing.markets.linear_demand import LinearDemandMarket
from regretlab.pricing.markets.purchase import PurchaseMarket


def with_customers(settings, customers):
    return replace(settings.build(1, stream(0)), customers=customers)


def correlated(rng, n):
    return ndtr(0.8**0.5 * rng.normal(size=(n, 1)) + 0.2**0.5 * rng.normal(size=(n, 10)))


def rare_buyers(rng, n):
    """One in twenty buys at their best price, which varies by a fifth about the middle price."""
    x = rng.random((n, 2))
    return np.c_[x, np.exp(0.4 * (x[:, 0] - 0.5)), np.tile([0.075, random_markets.LOGISTIC, 2, 0], (n, 1))]


RARE_SALES = Market(
    Declared(2, (0.3, 1.7), (0.0, 1.0), (0.0, 1.7)),
    rare_buyers,
    Demand(random_markets.mean_demand, random_markets.demand, random_markets.best_price),
)
AWKWARD = {
    "two flags": with_customers(LinearDemandMarket(), lambda rng, n: rng.binomial(1, 0.2, (n, 2))),
    "two skewed": with_customers(PurchaseMarket(dimension=2), lambda rng, n: rng.beta(1, 9, (n, 2))),
    "ten correlated": with_customers(PurchaseMarket(dimension=10), correlated),
    "ten copies": with_customers(
        PurchaseMarket(dimension=10), lambda rng, n: rng.random((n, 1)).repeat(10, 1)
    ),
    "ten constants": with_customers(PurchaseMarket(dimension=10), lambda rng, n: np.ones((n, 10))),
}
