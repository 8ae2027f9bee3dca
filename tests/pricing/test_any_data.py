"""Whatever one customer's data are, others see what some customer within the declared ranges would cause."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from running import BIN, ROOT, call

from regretlab import Declared, InputError, Seller, stream
from regretlab.catalogue.markets import POLICIES
from regretlab.compiled import formula
from regretlab.kernel_cache import Cached
from regretlab.pricing.engines.step import Stepper, score
from regretlab.pricing.market import UNIT, Demand, Market, sale_of
from regretlab.running.pricing import Experiment

PRIVATE = [name for name in POLICIES if POLICIES[name].private]
SHOP = Declared(2, (0.5, 1.0), (0.0, 1.0), (0.0, 0.5))  # a whole unit fills the revenue at any price
HORIZON = 600
TRUE_DEMAND = 2  # the hidden column of a customer's row
quick = settings(derandomize=True, deadline=None, max_examples=15)
wild = st.sampled_from([math.nan, math.inf, -math.inf, 1e308, -1e308, -1.0, 2.0]) | st.floats()
compiled_sale = Cached(sale_of)


def nearest(value):
    return 0.0 if math.isnan(value) else float(np.clip(value, 0, 1))


@settings(quick, max_examples=200)
@given(wild, wild)
@example(0.0, math.inf)
def test_any_sale_is_in_range_whether_compiled_or_not(price, demand):
    for sale in (sale_of(UNIT, price, demand), compiled_sale(UNIT, price, demand)):
        assert (sale.demand, sale.revenue) == (nearest(demand), nearest(price * demand))


@formula
def half(x, price):
    return 0.5


@formula
def scripted(x, price, shock):
    return x[TRUE_DEMAND]


@formula
def top(x):
    return 1.0


def with_customer(place, row):
    rows = stream(0, "rows").random((HORIZON, 3))
    rows[place] = row
    return rows


@pytest.fixture(scope="module", params=PRIVATE)
def stepper(request):
    policy = POLICIES[request.param]
    return Stepper(policy, HORIZON, policy.settings(epsilon=10))


def leaves(state):
    if isinstance(state, tuple):
        return [leaf for part in state for leaf in leaves(part)]
    return [state.tobytes() if isinstance(state, np.ndarray) else state]


@quick
@given(st.integers(0, 20), st.tuples(wild, wild, wild))
@example(0, (math.nan, math.nan, math.nan))
@example(1, (math.inf, -1e308, math.inf))
def test_the_engine_ends_in_the_state_that_the_nearest_lawful_customer_leaves(stepper, place, row):
    def run(rows):
        market = Market(SHOP, lambda rng, count: rows, Demand(half, scripted, top))
        outcome, state = stepper.run(market, stream(0), stream(1))
        return outcome, leaves(state)

    rows = with_customer(place, row)
    assert run(rows) == run(with_customer(place, [*map(nearest, row)]))
    np.testing.assert_array_equal(rows[place], row)


@pytest.mark.parametrize("name", [*PRIVATE, str(ROOT / "examples/private_flat_price.py")])
@settings(quick, max_examples=5)
@given(st.integers(0, 20), st.tuples(wild, wild, wild))
@example(0, (math.nan, math.nan, math.nan))
@example(1, (math.inf, -1e308, math.inf))
def test_a_seller_that_clips_gives_the_prices_of_the_nearest_lawful_customer(name, place, row):
    def prices(rows, **options):
        seller = Seller(name, SHOP, HORIZON, 0, epsilon=10, **options)
        return [(seller.offer(each[:2]), seller.observe(each[2]))[0] for each in rows]

    clipped = prices(with_customer(place, row), clip=True)
    assert clipped == prices(with_customer(place, [*map(nearest, row)]))


@pytest.mark.parametrize(
    ("value", "read"),
    [(None, 0), ("", 0), (pd.NA, 0), (1j, 0), (Fraction(10**400), 1), pytest.param(-(10**400), 0, id="vast")],
)
def test_what_is_no_float_is_refused_or_else_clipped(value, read):
    shop = SHOP._replace(dimension=1)
    strict, clipping = (Seller("local", shop, 9, 0, clip=chosen, cubes=2) for chosen in (False, True))
    with pytest.raises(InputError, match=r"features.*clip=True"):
        strict.offer(value)
    for _ in range(2):
        assert strict.offer(read) == clipping.offer(value)
        with pytest.raises(InputError, match=r"demand.*clip=True"):
            strict.observe(value)
        strict.observe(read)
        clipping.observe(value)
    assert leaves(strict._state) == leaves(clipping._state)


@pytest.mark.parametrize("features", [[], [0.1, 0.2], [[0.1]], {"age": 0.1}])
def test_clipping_does_not_hide_the_wrong_number_of_features(features):
    with pytest.raises(InputError, match="features: should be 1 number"):
        Seller("local", UNIT, 9, clip=True).offer(features)


def test_a_market_file_whose_rare_customer_is_nan_spoils_no_price(tmp_path):
    """The file's checks draw too few customers to meet this one."""
    file = tmp_path / "rare.py"
    file.write_text(
        "import numpy as np\n"
        "DIMENSION, PRICES, DEMAND, REVENUE = 1, (0, 1), (0, 1), (0, 1)\n"
        "def customers(rng, n): return np.where(np.arange(n) == 2500, np.nan, rng.random(n))[:, None]\n"
        "def mean_demand(x, price): return 1 - price\n"
        "def demand(x, price, shock): return (shock > price) + 0 * x[0]\n"
        "def best_price(x): return 0.5\n"
    )
    outcome, search = Experiment(file, "central", 3000).step(0)
    assert np.isfinite(search.sums).all() and 0 < outcome.percent_regret < 100


def test_clipping_does_not_hide_a_best_price_of_nan():
    @formula
    def lost(x):
        return x[0]

    market = Market(UNIT, None, Demand(half, scripted, lost))
    with pytest.raises(InputError, match="best price is not finite"):
        score(market, np.array([[math.nan]]), np.ones(1))


def test_a_budget_for_a_policy_that_is_not_private_gets_a_warning(caplog):
    assert set(POLICIES) - set(PRIVATE) == {"quadrisection"}
    Seller("quadrisection", UNIT, 9)
    Seller("central", UNIT, 9, epsilon=0.01)
    assert not caplog.text
    Seller("quadrisection", UNIT, 9, epsilon=0.01)
    done = call(BIN / "regretlab", "simulate", "purchase", "quadrisection", "--set", "epsilon=0.01")
    assert "quadrisection is not private" in caplog.text and "quadrisection is not private" in done.stderr
