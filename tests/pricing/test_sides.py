"""A local policy's two sides, run apart, are the policy, and neither can be misled by the other."""

import json
import math
import pickle
import re
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from running import ROOT

from regretlab import InputError, LocalCustomer, LocalSeller, Seller
from regretlab.catalogue.markets import POLICIES
from regretlab.extras.private.survey import SLOPE_SHARE
from regretlab.pricing.engines.step import draw_customers, score
from regretlab.pricing.market import UNIT
from regretlab.running.pricing import Experiment

LOCAL = [name for name in POLICIES if POLICIES[name].sides]
each_policy = pytest.mark.parametrize("name", LOCAL)
quick = settings(derandomize=True, deadline=None, max_examples=100)


def wired(message):
    return json.loads(json.dumps(message, allow_nan=False))


def report_to(model, x=0.5, demand=1.0, seed=0):
    customer = LocalCustomer(model["terms"]["settings"]["epsilon"], seed)
    customer.offer(model, x)
    return customer.report(demand)


def test_the_local_policies_have_sides():
    assert LOCAL == ["local", "batched-local"]


@each_policy
def test_over_json_they_give_the_prices_of_the_simulator_and_of_seller(name):
    horizon = 1500
    experiment = Experiment("linear-demand", name, horizon, epsilon=5)
    market, (customers, noise) = experiment.market(0), experiment.streams(0)
    rows, shocks = draw_customers(market, customers, horizon), customers.random(horizon)
    seller = LocalSeller(name, market.declared, horizon, epsilon=5)
    trusted = Seller(name, market.declared, horizon, experiment.streams(0)[1], epsilon=5)
    first, prices = seller.publish(), []
    for row, shock in zip(rows, shocks, strict=True):
        customer, model = LocalCustomer(5, noise), wired(seller.publish())
        prices.append(customer.offer(model, row[:2]))
        assert prices[-1] == trusted.offer(row[:2])
        demand = market.demand.draw(row, prices[-1], shock)
        seller.receive(wired(customer.report(demand)))
        trusted.observe(demand)
    assert model["arrays"] != first["arrays"]
    assert score(market, rows, np.array(prices)).regret == pytest.approx(experiment.run(0).regret, rel=1e-12)
    for refused in (seller.publish, lambda: seller.receive(report_to(model, [0, 0]))):
        with pytest.raises(InputError, match="all 1,500 customers are served"):
            refused()


def test_the_manuals_example_spends_each_customers_budget():
    page, names = (ROOT / "docs/own-market.md").read_text("utf-8"), {}
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-1], names)
    assert names["report"]["round"] == 199 and names["customer"].epsilon_left == 0


@each_policy
def test_saved_at_every_step_they_go_on_as_if_never_stopped(name):
    def messages(restored):
        seller, customer, seen = LocalSeller(name, UNIT, 400, epsilon=5), LocalCustomer(2000, 1), []
        for x, valuation in np.random.default_rng(0).random((400, 2)):
            model = seller.publish()
            price = customer.offer(model, x)
            seller, customer = restored(seller), restored(customer)
            seller.receive(report := customer.report(valuation > price))
            seen.append((model, price, report, customer.epsilon_left))
        return seen

    seen = messages(lambda side: pickle.loads(pickle.dumps(side)))
    assert seen == messages(lambda side: side)
    assert seen[0][0]["arrays"] != seen[-1][0]["arrays"] and seen[-1][-1] == 0


@each_policy
def test_a_bad_report_is_refused_and_changes_nothing(name):
    seller = LocalSeller(name, UNIT, 100)
    seller.receive(used := report_to(seller.publish()))
    good, before = report_to(seller.publish()), pickle.dumps(seller)
    rest = good["values"][1:]
    for bad, message in [
        (used, "stale or repeated"),
        (good | {"round": 2}, "not yet published"),
        (good | {"round": 1.5}, "whole number"),
        (good | {"values": rest}, "should hold"),
        (good | {"values": [good["values"]]}, "valid number"),
        (good | {"values": [math.nan, *rest]}, "finite"),
        (good | {"values": [-math.inf, *rest]}, "finite"),
        (good | {"values": [1e6, *rest]}, "no customer"),
        (good | {"values": [-1e300, *rest]}, "no customer"),
        (good | {"demand": 1}, "unknown key"),
        ({"round": 1}, "values"),
        (None, "report"),
    ]:
        with pytest.raises(InputError, match=message):
            seller.receive(bad)
    assert pickle.dumps(seller) == before
    seller.receive(good)


def test_visits_add_up_to_the_customers_own_budget_and_offers_are_free():
    customer, model = LocalCustomer(0.3), LocalSeller("local", UNIT, 100, epsilon=0.1).publish()
    with pytest.raises(InputError, match=r"asks for ε = 0.31, and 0.3 is left"):
        customer.offer(LocalSeller("local", UNIT, 100, epsilon=0.31).publish(), 0.5)
    for left in (0.2, 0.1, 0):
        assert customer.offer(model, 0.1) == customer.offer(model, 0.9) == 0
        customer.report(1)
        assert customer.epsilon_left == left
        with pytest.raises(InputError, match="call offer"):
            customer.report(1)
    with pytest.raises(InputError, match=r"0\.0 is left"):
        customer.offer(model, 0.5)


@pytest.mark.parametrize("policy", ["central", "quadrisection", str(ROOT / "examples/private_flat_price.py")])
def test_only_a_built_in_local_policy_is_run(policy):
    model = LocalSeller("local", UNIT, 100).publish()
    model["terms"]["policy"] = policy
    for refused in (lambda: LocalSeller(policy, UNIT, 100), lambda: LocalCustomer(1).offer(model, 0.5)):
        with pytest.raises(InputError, match="choose from local, batched-local"):
            refused()


@each_policy
def test_a_malformed_model_is_refused(name):
    model, customer = LocalSeller(name, UNIT, 100).publish(), LocalCustomer(1)
    terms, arrays = model["terms"], model["arrays"]
    changes = [{"round": -1}, {"round": 100}, {"arrays": {}}, {"arrays": arrays | {"scale": 0}}]
    changes += [{"terms": terms | bad} for bad in ({"settings": {"scale": 0}}, {"revenue": [1, 1]})]
    for key, values in arrays.items():
        wrong = [values], np.full(np.shape(values), math.nan).tolist(), "text", None, 10**400
        changes += [{"arrays": arrays | {key: bad}} for bad in wrong]
    for change in changes:
        with pytest.raises(InputError):
            customer.offer(model | change, 0.5)
    assert customer.epsilon_left == 1


@pytest.mark.parametrize("key", ["terms", "sloped", "described"])
@pytest.mark.parametrize("count", [0, 10**6])
def test_a_model_that_would_lead_past_the_customers_arrays_is_refused(key, count):
    model = LocalSeller("batched-local", UNIT, 100).publish()
    model["arrays"][key] = [count]
    with pytest.raises(InputError, match="no seller who runs"):
        LocalCustomer(1).offer(model, 0.5)


@pytest.mark.parametrize("declared", ["linear-demand", UNIT._asdict()])
@pytest.mark.parametrize("seller", [Seller, LocalSeller])
def test_a_seller_says_how_to_declare_a_shop(seller, declared):
    with pytest.raises(InputError, match=r"should be a regretlab\.Declared"):
        seller("local", declared, 100)


def test_a_customer_refuses_names_that_no_other_customer_could_match():
    model = LocalSeller("local", UNIT._replace(dimension=2), 100, cubes=4).publish()
    model["arrays"]["intervals"] = [[low, 1] for low in (0.1, 0.2, 0.3, 0.4)]
    customer, x = LocalCustomer(1), pd.Series({"age": 0.9, "town": 0.1})
    assert customer.offer(model, x.tolist()) == 0.3
    for named in (x, x.to_dict()):
        with pytest.raises(InputError, match="in the shop's order"):
            customer.offer(model, named)


def test_a_report_holds_the_revenue_in_the_customers_cube():
    model = LocalSeller("local", UNIT, 100, cubes=2, epsilon=1e9).publish() | {"round": 3}
    assert report_to(model, 0.8, 1.0) == {"round": 3, "values": pytest.approx([0, 0.75], abs=1e-7)}


finite = st.floats(allow_nan=False, allow_infinity=False)
visits = st.tuples(st.floats(), st.floats())


@quick
@given(st.lists(st.tuples(finite, finite), min_size=2, max_size=2), st.integers(0, 4), visits, visits)
def test_no_price_table_widens_what_a_local_report_tells(intervals, turn, first, second):
    """Under one seed the noise is the same as for an honest table, and the rest moves by at most 2."""
    honest = LocalSeller("local", UNIT, 100, cubes=2).publish()
    model = honest | {"round": turn, "arrays": {"intervals": intervals}}
    noise = np.array(report_to(honest, demand=0)["values"])
    for visit in (first, second):
        signal = report_to(model, *visit)["values"] - noise
        assert signal.min() >= -1e-12 and signal.sum() <= 1 + 1e-12
        assert 0 <= LocalCustomer(1).offer(model, visit[0]) <= 1


def tampered(model, value):
    """With `value` throughout each array, as far as a customer accepts it."""
    for key, values in model["arrays"].items():
        changed = deepcopy(model)
        changed["arrays"][key] = np.full(np.shape(values), value).tolist()
        try:
            LocalCustomer(9).offer(changed, 0.5)
        except InputError:
            continue
        model = changed
    return model


@pytest.mark.parametrize("value", [0.0, 1e308])
def test_a_model_that_divides_by_zero_or_overflows_leaves_a_bit_its_least_chances(value):
    """At ε = 1 a bit is +1 if its uniform draw is below 0.269, and −1 if that is above 0.731."""
    model = tampered(honest := LocalSeller("batched-local", UNIT, 100).publish(), value)
    assert model != honest
    least, decided = 1 / (1 + math.e), 0
    for seed in range(100):
        draws = np.random.default_rng(seed).random(3)
        uniform = draws[1] if draws[0] < SLOPE_SHARE else draws[2]  # the others pick the question
        if not least < uniform < 1 - least:
            decided += 1
            for visit in ((math.nan, math.inf), (0.0, 0.0), (1.0, 1.0)):
                assert report_to(model, *visit, seed)["values"][1] == (1 if uniform < least else -1)
    assert decided > 40
