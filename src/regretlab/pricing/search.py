"""Algorithm 1, the quadrisection search: each cube narrows an interval of prices around its best one.

The supplement's notation is kept, but counted from 0: j is a cube, k the number of one of its five prices
ρ_jk, and r̂_jk and μ̂_jk are the revenue and the count of customers at that price, as the seller sees them.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from regretlab.compiled import formula, lean
from regretlab.inputs import InputError, Number, within
from regretlab.pricing.cubes import cube_of, side_for
from regretlab.pricing.market import Declared, Sale
from regretlab.pricing.policy import Policy, PricingSettings

PRICES = 5
FROM_BELOW, FROM_ABOVE = (0, 1, 2), (4, 3, 2)  # three prices, from an end of the interval to its middle
LOW, HIGH = 0, 1
REVENUE, COUNT = 0, 1
MOST_CUBES = 50_000
MOST_NOISY_SUMS = 10**11


class Search(NamedTuple):
    side: int  # m, of a grid with J = m^d cubes
    intervals: np.ndarray  # (cubes, 2) lowest and highest price: the price table
    sums: np.ndarray  # (cubes, 2, 5) r̂ and μ̂, since the cube's last cut
    last_cut: np.ndarray  # (cubes,) ς, in rounds played
    cuts: np.ndarray  # (cubes,) so far: the epoch τ
    mechanism: Any  # what `release` keeps
    margins: Any  # the constants of `climbs`
    test_growth: float
    next_test: np.ndarray  # (1,) in rounds played


class Takings(NamedTuple):
    """What one cube gave in some rounds of one price."""

    revenue: float
    customers: float
    rounds: float


class Variant(NamedTuple):
    """All in which the searches differ: how sums are released, the cut test, and the grid that suits them."""

    mechanism: Callable[[int, int, float], Any] | None  # (horizon, cubes held, ε) → what `release` keeps
    release: Any  # kernel: (search, j, k, takings of one round, rng) → the cubes with new sums to test
    release_many: Any  # the same in law, for the takings of any number of rounds
    margins: Callable[[int, int, "SearchSettings"], Any]  # (horizon, J, settings) → the test's constants
    climbs: Any  # kernel: (a cube's sums, its epoch's rounds, three prices, margins) → whether to cut
    side: Callable[[int, int, float], int]  # (horizon, d, ε) → m


@dataclass(frozen=True)
class SearchPolicy(Policy):
    """A policy whose parts the leap engine can drive."""

    variant: Variant
    narrow: Any


def quadrisection(name: str, variant: Variant) -> SearchPolicy:
    """Algorithm 1. A round is `offer`, then `observe`."""
    release, climbs = variant.release, variant.climbs

    @lean
    def offer(search: Search, t: int, x: np.ndarray, rng: np.random.Generator) -> float:
        j, k = cube_of(x, search.side), t % PRICES
        return price_at(search.intervals, j, k)

    @lean
    def observe(search: Search, t: int, x: np.ndarray, sale: Sale, rng: np.random.Generator) -> None:
        j, k = cube_of(x, search.side), t % PRICES
        updated = release(search, j, k, Takings(sale.revenue, 1.0, 1.0), rng)
        narrow(search, cubes_due(search, updated, t + 1), t + 1)

    @lean
    def narrow(search: Search, cubes: range, rounds: float) -> None:
        for j in cubes:
            sums, n = search.sums[j], rounds - search.last_cut[j]
            if climbs(sums, n, FROM_BELOW, search.margins):  # EC.8: drop the lowest quarter
                search.intervals[j, LOW] = price_at(search.intervals, j, 1)
            elif climbs(sums, n, FROM_ABOVE, search.margins):  # EC.9: drop the highest
                search.intervals[j, HIGH] = price_at(search.intervals, j, 3)
            else:
                continue
            for k in range(PRICES):  # a new epoch
                sums[REVENUE, k] = sums[COUNT, k] = 0.0
            search.last_cut[j] = rounds
            search.cuts[j] += 1

    start, private = partial(new_search, variant), variant.mechanism is not None
    return SearchPolicy(name, SearchSettings, start, offer, observe, variant, narrow, private=private)


@formula
def price_at(intervals: np.ndarray, j: int, k: int) -> float:
    """ρ_jk: one of five evenly spaced prices on the cube's interval, ends included."""
    low, high = intervals[j, LOW], intervals[j, HIGH]
    return min(low + (high - low) * k / (PRICES - 1), high)


@lean
def cubes_due(search: Search, updated: range, rounds: int) -> range:
    """The cubes to test after a round: those that it updated, or on a schedule (ours) all or none."""
    if not search.test_growth:
        return updated
    if rounds < search.next_test[0]:
        return range(0)
    search.next_test[0] = next_test(rounds, search.test_growth)
    return range(len(search.cuts))


@formula
def next_test(last: int, growth: float) -> int:
    """The end of the first cycle of five prices that makes the time grow by `growth`."""
    return last + PRICES * max(1, math.ceil(growth * last / PRICES))


class SearchSettings(PricingSettings):
    constants: Literal["practical", "theory"] = "practical"
    cubes: Annotated[int, within(1, 10**18)] | None = None  # J in all; by default the variant's own rule
    test_growth: Annotated[Number, Field(ge=0, le=1)] = 0.0  # 0 tests after every round


def new_search(
    variant: Variant, declared: Declared, horizon: int, settings: SearchSettings, one_cube: bool = False
) -> Search:
    """A search that holds every cube of the grid, or for the leap engine any one of them."""
    d, epsilon = declared.dimension, settings.epsilon
    side = side_for(settings.cubes, d) if settings.cubes else variant.side(horizon, d, epsilon)
    cubes = 1 if one_cube else side**d
    if cubes > MOST_CUBES:
        raise InputError(f"cubes: {cubes:,} is past the limit of {MOST_CUBES:,}: set fewer, or engine=leap")
    if variant.mechanism and not one_cube and horizon * cubes > MOST_NOISY_SUMS:
        raise InputError(
            f"horizon × cubes: {horizon:,} × {cubes:,} is past the limit of {MOST_NOISY_SUMS:.0e}: "
            "lower either, or set engine=leap"
        )
    return Search(
        side,
        intervals=np.full((cubes, 2), declared.prices),
        sums=np.zeros((cubes, 2, PRICES)),
        last_cut=np.zeros(cubes),
        cuts=np.zeros(cubes, np.int64),
        mechanism=variant.mechanism and variant.mechanism(horizon, cubes, epsilon),
        margins=variant.margins(horizon, side**d, settings),
        test_growth=settings.test_growth,
        next_test=np.array([next_test(0, settings.test_growth)]),
    )
