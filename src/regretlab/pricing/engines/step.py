"""The step engine: one customer at a time, for any market and policy.

A policy's loop reaches the customers' answers through a function pointer, so each market and each policy is
compiled once, and never each pair.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba.core.types.function_type import CompileResultWAP
from numba.experimental import function_type  # noqa: F401 (teaches Numba the type of a function pointer)
from numba.extending import is_jitted

from regretlab.compiled import lean
from regretlab.inputs import InputError
from regretlab.kernel_cache import Cached
from regretlab.pricing.market import (
    UNIT,
    Declared,
    Demand,
    Market,
    Outcome,
    Range,
    Sale,
    clip,
    clip_features,
    placebo_sale,
    sale_of,
)
from regretlab.pricing.policy import Policy, PricingSettings
from regretlab.stretches import Advance, Stretches, unwatched

LONGEST_HORIZON = 10**9
BATCH = 2**16  # customers drawn at once, so that memory does not grow with the horizon


class Batch(NamedTuple):
    first_round: int
    customers: np.ndarray
    shocks: np.ndarray
    prices: np.ndarray  # filled in as they are offered
    x: np.ndarray  # workspace: the current customer's features, as the policy sees them


@cache
def selling(offer: Any, observe: Any) -> Any:
    @lean
    def sell(state: Any, declared: Declared, batch: Batch, answer: Any, rng: np.random.Generator) -> None:
        for i in range(len(batch.prices)):
            t, x = batch.first_round + i, batch.x
            clip_features(batch.customers[i], x)
            price = batch.prices[i] = float(offer(state, t, x, rng))
            observe(state, t, x, answer(declared, batch.customers[i], price, batch.shocks[i]), rng)

    return sell


_compiled = cache(Cached)


class Stepper:
    """A policy, ready to run many times."""

    def __init__(
        self, policy: Policy, horizon: int, settings: PricingSettings, placebo: bool = False
    ) -> None:
        if horizon > LONGEST_HORIZON:
            raise InputError(f"horizon: engine=step takes at most {LONGEST_HORIZON:.0e}: set engine=leap")
        self._policy, self._horizon, self._settings, self._placebo = policy, horizon, settings, placebo
        self._sell: Any = None
        self._stretches = Stretches()

    def run(
        self,
        market: Market,
        customers: np.random.Generator,
        noise: np.random.Generator,
        advance: Advance = unwatched,
        served: Callable[[int, np.ndarray, np.ndarray], None] | None = None,
    ) -> tuple[Outcome, Any]:
        """What the policy loses, and the state in which it ends. `served` is shown every batch."""
        declared = market.declared.in_floats()
        state = self._policy.start(declared, self._horizon, self._settings)
        answer = answers(_placebo if self._placebo else _buying(market.demand))
        regret = best_revenue = 0.0
        x = np.empty(declared.dimension)
        for first in range(0, self._horizon, BATCH):
            count = min(BATCH, self._horizon - first)
            rows = draw_customers(market, customers, count)
            shocks, prices = customers.random(count), np.empty(count)
            for start, end in self._stretches.between(0, count):
                batch = Batch(first + start, rows[start:end], shocks[start:end], prices[start:end], x)
                self._serve(state, declared, batch, answer, noise)
                advance((end - start) / self._horizon)
            if served:
                served(first, rows, prices)
            scored = score(market, rows, prices)
            regret, best_revenue = regret + scored.regret, best_revenue + scored.best_revenue
        return Outcome(regret, best_revenue), state

    def _serve(self, state: Any, declared: Declared, batch: Batch, answer: Any, rng: Any) -> None:
        policy, arguments = self._policy, (state, declared, batch, answer, rng)
        # Finding the types takes longer than a short run. Only a user's `start` may change them between runs.
        if self._sell is None or (is_jitted(policy.offer) and batch.first_round == 0):
            self._sell = _compiled(selling(policy.offer, policy.observe)).machine_code(*arguments).entry_point
        try:
            self._sell(*arguments)
        except IndexError:
            raise InputError(f"{policy.name} indexed past the end of an array") from None
        low, high = declared.prices
        if not low - 1e-9 * high <= batch.prices.min() <= batch.prices.max() <= high + 1e-9 * high:
            raise InputError(f"{policy.name} offered a price outside the declared range [{low:g}, {high:g}]")


def pointer(kernel: Any, *arguments: Any) -> CompileResultWAP:
    """What another kernel can call, with arguments of these types, without compiling it again."""
    return CompileResultWAP(Cached(kernel).machine_code(*arguments))


@cache
def answers(kernel: Any) -> CompileResultWAP:
    """A pointer to a kernel of (declared, a customer's row, price, shock) that gives their `Sale`."""
    return pointer(kernel, UNIT, np.empty(1), 0.0, 0.0)


@cache
def _buying(demand: Demand) -> Any:
    draw = demand.draw

    @lean
    def buy(declared: Declared, x: np.ndarray, price: float, shock: float) -> Sale:
        return sale_of(declared, price, 1.0 * draw(x, price, shock))

    return buy


@lean
def _placebo(declared: Declared, x: np.ndarray, price: float, shock: float) -> Sale:
    return placebo_sale(declared, price)


def draw_customers(market: Market, rng: np.random.Generator, count: int) -> np.ndarray:
    return np.ascontiguousarray(market.customers(rng, count), dtype=float)


def score(market: Market, customers: np.ndarray, prices: np.ndarray) -> Outcome:
    """What these prices lose on these customers."""
    low, high = map(float, market.declared.prices)
    customers, prices = np.ascontiguousarray(customers, float), np.ascontiguousarray(prices, float)
    outcome = Outcome(*_scoring(market.demand)(customers, prices, (low, high)))
    if not math.isfinite(outcome.regret):
        raise InputError("the market's mean demand or best price is not finite for some customer")
    return outcome


@cache
def _scoring(demand: Demand) -> Callable[..., tuple[float, float]]:
    """For contiguous arrays of floats, whose types it does not look up at each call."""
    mean, _, best_price = demand

    @lean
    def total(customers: np.ndarray, prices: np.ndarray, limits: Range) -> tuple[float, float]:
        regret = best_revenue = 0.0
        for i in range(len(prices)):
            x = customers[i]
            peak = best_price(x)
            if math.isnan(peak):
                return math.nan, math.nan
            price = clip(peak, limits)
            best = price * mean(x, price)
            regret += best - prices[i] * mean(x, prices[i])
            best_revenue += best
        return regret, best_revenue

    return Cached(total).machine_code(np.empty((1, 1)), np.empty(1), UNIT.prices).entry_point
