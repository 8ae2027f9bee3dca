"""Built-in demand, with features that are far from independent and uniform."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from regretlab import stream
from regretlab.pricing.markets.linear_demand import LinearDemandMarket
from regretlab.pricing.markets.purchase import PurchaseMarket


def with_customers(settings, customers):
    return replace(settings.build(1, stream(0)), customers=customers)


def correlated(rng, n):
    return ndtr(0.8**0.5 * rng.normal(size=(n, 1)) + 0.2**0.5 * rng.normal(size=(n, 10)))


AWKWARD = {
    "two flags": with_customers(LinearDemandMarket(), lambda rng, n: rng.binomial(1, 0.2, (n, 2))),
    "two skewed": with_customers(PurchaseMarket(dimension=2), lambda rng, n: rng.beta(1, 9, (n, 2))),
    "ten correlated": with_customers(PurchaseMarket(dimension=10), correlated),
    "ten copies": with_customers(
        PurchaseMarket(dimension=10), lambda rng, n: rng.random((n, 1)).repeat(10, 1)
    ),
    "ten constants": with_customers(PurchaseMarket(dimension=10), lambda rng, n: np.ones((n, 10))),
}
