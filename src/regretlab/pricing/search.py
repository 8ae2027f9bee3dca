"""The quadrisection search that three policies share: a price interval for each cube, and when to cut it."""

import math
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from regretlab.compiled import formula, lean
from regretlab.inputs import InputError, Number, within
from regretlab.pricing.cubes import cube_of, side_for
from regretlab.pricing.market import Declared
from regretlab.pricing.policy import PolicySettings

PRICES = 5
REVENUE, COUNT = 0, 1
MOST_CUBES = 50_000
MOST_NOISY_SUMS = 10**11


class SearchSettings(PolicySettings):
    constants: Literal["practical", "theory"] = "practical"
    cubes: Annotated[int, within(1, 10**15)] | None = None  # J in all; by default the policy's own rule
    test_growth: Annotated[Number, Field(ge=0, le=1)] = 0.0  # 0 tests after every round

    def side(self, dimension: int, usual: int) -> int:
        return side_for(self.cubes, dimension) if self.cubes else usual


class Search(NamedTuple):
    side: int
    test_growth: float
    last_test: np.ndarray  # (1,) rounds played at the latest test
    intervals: np.ndarray  # (cubes, 2) lowest and highest price: the price table
    sums: np.ndarray  # (cubes, 2, 5) revenue and count at each price since the last cut, as the seller sees
    cuts: np.ndarray  # (cubes,)
    last_cut: np.ndarray  # (cubes,) rounds played at the latest cut


def new_search(declared: Declared, side: int, settings: SearchSettings, held: int | None) -> Search:
    """A search that holds every cube of the grid, or only `held` of them for the leap engine."""
    cubes = held or side**declared.dimension
    if cubes > MOST_CUBES:
        raise InputError(f"cubes: {cubes:,} is past the limit of {MOST_CUBES:,}: set fewer, or engine=leap")
    return Search(
        side,
        settings.test_growth,
        last_test=np.zeros(1, np.int64),
        intervals=np.tile(declared.prices, (cubes, 1)),
        sums=np.zeros((cubes, 2, PRICES)),
        cuts=np.zeros(cubes, np.int64),
        last_cut=np.zeros(cubes, np.int64),
    )


def limit_noise(horizon: int, cubes: int) -> None:
    """A private search adds noise to every cube in every round."""
    if horizon * cubes > MOST_NOISY_SUMS:
        raise InputError(
            f"horizon × cubes: {horizon:,} × {cubes:,} is past the limit of {MOST_NOISY_SUMS:.0e}: "
            "lower either, or set engine=leap"
        )


@formula
def price_at(intervals: np.ndarray, cube: int, number: int) -> float:
    """One of five evenly spaced prices on the cube's interval, ends included."""
    low, high = intervals[cube, 0], intervals[cube, 1]
    return min(low + (high - low) * number / (PRICES - 1), high)


@lean
def offer(state: Any, t: int, x: np.ndarray, rng: np.random.Generator) -> float:
    """Round t offers price number t mod 5 of the customer's cube."""
    return price_at(state.search.intervals, cube_of(x, state.search.side), t % PRICES)


@formula
def next_test(last: int, growth: float) -> int:
    """The next round, or the end of the first cycle of five prices that makes the time grow by `growth`."""
    return last + (PRICES * max(1, math.ceil(growth * last / PRICES)) if growth else 1)


@lean
def is_due(search: Search, rounds: int) -> bool:
    """Whether a test falls after this many rounds. Call it once a round."""
    due = rounds == next_test(search.last_test[0], search.test_growth)
    if due:
        search.last_test[0] = rounds
    return due


@lean
def cut(search: Search, cube: int, rising: bool, rounds: int) -> None:
    """Drop the lowest quarter if revenue is rising, else the highest, and restart the cube's sums."""
    if rising:
        search.intervals[cube, 0] = price_at(search.intervals, cube, 1)
    else:
        search.intervals[cube, 1] = price_at(search.intervals, cube, PRICES - 2)
    for number in range(PRICES):
        search.sums[cube, REVENUE, number] = search.sums[cube, COUNT, number] = 0.0
    search.cuts[cube] += 1
    search.last_cut[cube] = rounds


class Margins(NamedTuple):
    """The constants of EC.8 and EC.9."""

    sampling: float  # c₁
    noise: float  # c₁′
    least_count: float  # c₂


def margins(horizon: int, constants: str, epsilon: float) -> Margins:
    """Theory's constants make the margin three times Lemma EC.3's error bound. ε = ∞ means no privacy."""
    if constants == "theory":
        log = math.log(2 * horizon**3)
        least_count = 76 * log**2 / epsilon
        return Margins(math.sqrt(log), 4 * least_count, least_count)
    least_count = math.log(horizon) ** 2 / epsilon
    return Margins(0.001 * math.sqrt(math.log(horizon)), 0.01 * least_count, least_count)


@lean
def climbs(sums: np.ndarray, cube: int, end: int, margins: Margins) -> bool:
    """Whether mean revenue climbs from an end price to the middle one (EC.8 from 0, EC.9 from 4).

    With μ the least of the three counts, it takes μ ≥ c₂ and two steps of at least 3c₁/√μ + 3c₁′/μ.
    """
    between = (end + 2) // 2
    counts = sums[cube, COUNT, end], sums[cube, COUNT, between], sums[cube, COUNT, 2]
    least = min(counts[0], counts[1], counts[2])
    if least < margins.least_count or least <= 0:
        return False
    outer = sums[cube, REVENUE, end] / counts[0]
    inner = sums[cube, REVENUE, between] / counts[1]
    middle = sums[cube, REVENUE, 2] / counts[2]
    margin = 3 * margins.sampling / math.sqrt(least) + 3 * margins.noise / least
    return min(inner - outer, middle - inner) >= margin


@lean
def review_means(search: Search, cubes: range, margins: Margins, rounds: int) -> None:
    """Cut each of these cubes whose mean revenues call for it."""
    sums = search.sums
    for cube in cubes:
        rising = climbs(sums, cube, 0, margins)
        if rising or climbs(sums, cube, PRICES - 1, margins):
            cut(search, cube, rising, rounds)
