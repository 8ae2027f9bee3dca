"""A local policy's two sides, run apart, are the policy."""

import numpy as np
import pytest

from regretlab.catalogue.markets import POLICIES
from regretlab.pricing.market import UNIT, sale_of
from regretlab.streams import stream

LOCAL = [name for name in POLICIES if POLICIES[name].sides]


def test_the_local_policies_have_sides():
    assert LOCAL == ["local", "batched-local"]


@pytest.mark.parametrize("name", LOCAL)
def test_a_fresh_customer_with_the_public_arrays_gives_the_policys_own_prices(name):
    policy, horizon = POLICIES[name], 600
    sides, settings = policy.sides, policy.settings(epsilon=5)
    whole, seller = (policy.start(UNIT, horizon, settings) for _ in range(2))
    rng, same_rng = stream(0), stream(0)
    for t, (x, valuation) in enumerate(stream(1).random((horizon, 2, 1))):
        customer = policy.start(UNIT, horizon, settings)
        for key, values in sides.public(customer).items():
            values[...] = sides.public(seller)[key]
        assert sides.is_public(customer)
        price = policy.offer(customer, t, x, rng)
        assert price == policy.offer(whole, t, x, same_rng)
        sale, report = sale_of(UNIT, price, float(valuation[0] > price)), np.empty_like(sides.blank(customer))
        sides.report(customer, t, x, sale, report, rng)
        assert sides.is_report(seller, report)
        sides.receive(seller, t, report)
        policy.observe(whole, t, x, sale, same_rng)
    fresh = sides.public(policy.start(UNIT, horizon, settings))
    assert any((fresh[key] != values).any() for key, values in sides.public(seller).items())
