"""The contract that every market and pricing policy keeps, built in or not.

A user's functions run as plain Python first, where a mistake has a line number, and then compiled.
"""

from collections.abc import Iterator
from types import ModuleType

import numpy as np

from regretlab.catalogue.python_sellers import PythonPolicy, stepper
from regretlab.inputs import InputError
from regretlab.pricing.engines.step import score
from regretlab.pricing.market import Market, MarketSettings, Outcome, Range, clip, sale_of
from regretlab.pricing.markets import linear_demand
from regretlab.pricing.policies import QUADRISECTION
from regretlab.pricing.policy import Policy
from regretlab.streams import stream

HORIZON = 2000
CUSTOMERS = 40
SHOCKS = (np.arange(400) + 0.5) / 400  # a midpoint rule, good to 1/800 of the range for a jump in demand


class BrokenContract(InputError):
    pass


def market_checks(settings: type[MarketSettings]) -> Iterator[str]:
    """Each check, as it is passed."""
    market = settings().build(HORIZON, stream(0, "contract"))
    declared, (mean, draw, best_price) = market.declared, market.demand
    rows, again = (market.customers(stream(0, "contract"), CUSTOMERS) for _ in range(2))
    shaped = isinstance(rows, np.ndarray) and rows.ndim == 2 and len(rows) == CUSTOMERS
    _require(
        shaped and rows.shape[1] >= declared.dimension, "customers(rng, n) should be an (n, DIMENSION) array"
    )
    _require(np.isfinite(rows).all(), "customers(rng, n) should return finite numbers")
    _require(not _share_outside(rows[:, : declared.dimension], (0, 1)), "features should be scaled to [0, 1]")
    _require(np.array_equal(rows, again), "customers(rng, n) should draw from `rng` alone")
    yield "customers are repeatable, with features in [0, 1]"

    rows, prices = rows.astype(float), np.linspace(*declared.prices, CUSTOMERS)
    offers = list(zip(rows, prices, strict=True))
    means = _numbers([mean(x, price) for x, price in offers], "mean_demand")
    draws, redraws = (
        np.array([_numbers([draw(x, price, shock) for shock in SHOCKS], "demand") for x, price in offers])
        for _ in range(2)
    )
    _require(np.array_equal(draws, redraws), "demand should take all its randomness from `shock`")
    _require(
        _share_outside(draws, declared.demand) <= 0.01, "over 1% of demand lies outside DEMAND: widen it"
    )
    revenues = prices[:, None] * draws
    _require(_share_outside(revenues, declared.revenue) <= 0.01, "over 1% of revenue lies outside REVENUE")
    yield "demand and revenue are finite and in their declared ranges"

    gap = np.abs(draws.mean(axis=1) - means).max()
    _require(gap <= 0.01 * np.ptp(draws) + 1e-9, f"demand averages up to {gap:.3g} away from mean_demand")
    yield "demand averages to the mean demand"

    peaks = [clip(price, declared.prices) for price in _numbers([best_price(x) for x in rows], "best_price")]
    best = _numbers([price * mean(x, price) for x, price in zip(rows, peaks, strict=True)], "mean_demand")
    rival = np.array([_numbers([price * mean(x, price) for price in prices], "mean_demand") for x in rows])
    excess = (rival.max(axis=1) - best).max()
    _require(
        excess <= 1e-6 * np.ptp(declared.revenue), f"another price earns {excess:.3g} more than best_price"
    )
    _require(best.sum() > 0, "the best revenue should be positive, for regret is a percentage of it")
    yield "no price on a grid beats the best price"

    compiled = score(market, rows, prices).regret
    _require(np.isclose(compiled, best.sum() - prices @ means), "compiled and plain Python disagree")
    _run(market, QUADRISECTION)
    yield "it compiles, to the same values"


def policy_checks(policy: Policy, file: ModuleType | None = None) -> Iterator[str]:
    market = linear_demand.LinearDemandMarket().build(HORIZON, stream(0, "contract"))
    is_python = isinstance(policy, PythonPolicy)
    if file and not is_python:
        state, rng = policy.start(market.declared, HORIZON, policy.settings()), stream(0, "contract")
        _require(_is_state(state), "start should return an array, or a tuple of arrays and numbers")
        for t, x in enumerate(market.customers(rng, HORIZON)):
            (price,) = _numbers([file.offer(state, t, x, rng)], "offer")
            _require(
                not _share_outside(price, market.declared.prices), "offer should stay in declared.prices"
            )
            sale = sale_of(market.declared, price, market.demand.draw(x, price, rng.random()))
            file.observe(state, t, x, sale, rng)
    first = _run(market, policy)
    yield f"it {'runs' if is_python else 'compiles'}, and its prices are finite and in the declared range"
    _require(
        first == _run(market, policy), "two runs differ: draw from `rng` alone, and keep all in the state"
    )
    yield "the same seed gives the same run"


def _require(holds: object, failure: str) -> None:
    if not holds:
        raise BrokenContract(failure)


def _numbers(values: list, source: str) -> np.ndarray:
    scalar = all(isinstance(v, int | float | np.number | np.bool_) for v in values)
    _require(scalar and np.isfinite(values).all(), f"{source} should return one finite number")
    return np.array(values, dtype=float)


def _share_outside(values: np.ndarray, limits: Range) -> float:
    slack = 1e-9 * (limits[1] - limits[0])
    return float(np.mean((values < limits[0] - slack) | (values > limits[1] + slack)))


def _is_state(state: object) -> bool:
    if isinstance(state, tuple):
        return all(map(_is_state, state))
    return isinstance(state, np.ndarray | np.number | int | float)


def _run(market: Market, policy: Policy) -> Outcome:
    engine = stepper(policy, HORIZON, policy.settings())
    return engine.run(market, stream(0, "customers"), stream(0, "noise"))[0]
