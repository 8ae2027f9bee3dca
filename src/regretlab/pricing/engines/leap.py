"""The leap engine (ours): whole stretches between two tests at once, for horizons up to 10^34.

Between tests a cube's prices are fixed, so its arrivals and sales are binomial and its expected regret has a
closed form. Regret adds over cubes, so each is drawn by its own marginal law, and a sample of them estimates
the total. This is exact for the search that tests on the schedule, whose own release and cuts it runs, but
for the largest draws of `counts.binomial` and `mechanisms.laplace_sum`. Times and counts are floats.
"""

import math
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from regretlab.compiled import lean
from regretlab.counts import binomial
from regretlab.inputs import InputError, readable
from regretlab.kernel_cache import Cached
from regretlab.pricing.cubes import corner_of
from regretlab.pricing.engines.step import pointer
from regretlab.pricing.market import UNIT, Declared, LinearCube, Market, Outcome, placebo_sale, sale_of
from regretlab.pricing.policy import Policy
from regretlab.pricing.search import (
    COUNT,
    PRICES,
    REVENUE,
    Search,
    SearchPolicy,
    SearchSettings,
    Takings,
    next_test,
    price_at,
)

LONGEST_HORIZON = 10**34
MOST_IN_A_CUBE = 10**30  # customers; with more, rounding in a mean revenue passes its sampling error
LARGEST_DIMENSION = 3
USUAL_GROWTH, LEAST_GROWTH = 0.01, 0.001
STANDARD_ERROR = 0.03  # of the total regret, from sampling cubes
FEWEST_SAMPLED, MOST_SAMPLED = 24, 10_000


class CubeHistory(NamedTuple):
    """One cube at each test, just before the test is run."""

    rounds: np.ndarray  # (tests,)
    intervals: np.ndarray  # (tests, 2)
    cuts: np.ndarray  # (tests,) so far: the epoch, counted from 0
    exact: np.ndarray  # (tests, 2, 5) revenue and count at each price since the last cut
    seen: np.ndarray  # (tests, 2, 5) the same as the seller sees them, noise included


class CubeRun(NamedTuple):
    cube: LinearCube
    within: float  # expected regret against the cube's best single price
    discretisation: float  # what that price loses against personal prices
    best_revenue: float
    search: Search  # as the run ends; this cube is its cube 0
    history: CubeHistory

    @property
    def regret(self) -> float:
        return self.within + self.discretisation


class Leaper:
    """A search on a market, ready to run any of its cubes. What cannot be simulated exactly is refused."""

    def __init__(
        self, market: Market, policy: Policy, horizon: int, settings: SearchSettings, placebo: bool = False
    ) -> None:
        if not isinstance(policy, SearchPolicy):
            raise InputError(f"engine: leap runs only searches, such as central, and not {policy.name}")
        if market.linear_cube is None:
            raise InputError("engine: leap is exact only on the markets purchase and hard: set engine=step")
        if market.declared.dimension > LARGEST_DIMENSION:
            raise InputError(f"dimension: engine=leap takes at most {LARGEST_DIMENSION}")
        if horizon > LONGEST_HORIZON:
            raise InputError(f"horizon: engine=leap takes at most {readable(LONGEST_HORIZON)}")
        if settings.test_growth < LEAST_GROWTH:
            raise InputError(f"test_growth: engine=leap needs at least {LEAST_GROWTH}")
        self._declared, self._linear_cube = market.declared, market.linear_cube
        self._horizon, self._placebo = horizon, placebo
        self._start = partial(policy.start, market.declared, horizon, settings, one_cube=True)
        self._clock = _Clock(schedule(horizon, settings.test_growth), *map(float, divmod(horizon, PRICES)))
        self._kernel = _leaping(policy.variant.release_many, policy.narrow)
        self._leap: Any = None
        self.side: int = self._start().side
        self.cubes: int = self.side**market.declared.dimension
        if horizon > self.cubes * MOST_IN_A_CUBE:
            raise InputError(
                f"horizon: engine=leap takes at most {readable(MOST_IN_A_CUBE)} customers for each cube, "
                f"and the grid has {self.cubes:,}: lower it, or set more cubes"
            )

    def run_cube(self, j: int, customers: np.random.Generator, noise: np.random.Generator) -> CubeRun:
        cube = self._linear_cube(corner_of(j, self.side, self._declared.dimension), 1 / self.side)
        search, rounds = self._start(), PRICES * self._clock.tests
        tests = len(rounds)
        sums = np.empty((2, tests, 2, PRICES))
        history = CubeHistory(rounds, np.empty((tests, 2)), np.empty(tests, np.int64), *sums)
        visitors = _Visitors(self._declared, cube, self._placebo, customers)
        arguments = (search, visitors, _drawing(), self._clock, history, noise)
        self._leap = self._leap or self._kernel.machine_code(*arguments).entry_point
        within, visits = self._leap(*arguments), cube.mass * self._horizon
        best = cube.intercept**2 / (4 * cube.slope) + cube.spread_loss
        return CubeRun(cube, within, visits * cube.spread_loss, visits * best, search, history)

    def run(
        self, customers: np.random.Generator, noise: np.random.Generator, sample: int | None = None
    ) -> Outcome:
        """Cubes in random order: `sample` of them, or else until the standard error is at most 3%."""
        rows = []
        for j in customers.choice(self.cubes, min(self.cubes, sample or MOST_SAMPLED), replace=False):
            one = self.run_cube(j, customers, noise)
            rows.append((one.regret, one.best_revenue))
            if not sample and len(rows) >= FEWEST_SAMPLED:
                outcome = self._total(np.array(rows))
                if outcome.sampling_error <= STANDARD_ERROR * outcome.regret:
                    break
        return self._total(np.array(rows))

    def _total(self, rows: np.ndarray) -> Outcome:
        unseen = self.cubes - len(rows)
        variance = rows[:, 0].var(ddof=1) if len(rows) > 1 else math.inf
        error = math.sqrt(self.cubes * unseen * variance / len(rows)) if unseen else 0.0
        regret, best_revenue = (self.cubes * float(mean) for mean in rows.mean(axis=0))
        return Outcome(regret, best_revenue, error)


@lru_cache(maxsize=64)
def schedule(horizon: int, growth: float) -> np.ndarray:
    """The cycles of five prices after which a test falls, rounded to a float's 53 binary digits."""
    rounds = [0]
    while (following := next_test(rounds[-1], growth)) <= horizon:
        rounds.append(following)
    return np.array([float(each // PRICES) for each in rounds[1:]])


class _Clock(NamedTuple):
    """Time is kept in cycles, since a huge float is a whole number but need not be a multiple of five."""

    tests: np.ndarray
    cycles: float  # in the horizon
    spare_rounds: float  # after the last whole cycle


class _Visitors(NamedTuple):
    """The customers of one cube."""

    declared: Declared
    cube: LinearCube
    placebo: bool
    rng: np.random.Generator


@cache
def _leaping(release: Any, narrow: Any) -> Cached:
    @lean
    def leap(
        search: Search, visitors: _Visitors, draw: Any, clock: _Clock, history: CubeHistory, rng: Any
    ) -> float:
        regret, played = 0.0, 0.0
        for test, cycles in enumerate(clock.tests):
            regret += _loss(search.intervals, visitors.cube, cycles - played, 0.0)
            for k in range(PRICES):
                takings = draw(visitors, price_at(search.intervals, 0, k), cycles - played)
                updated = release(search, 0, k, takings, rng)
                _record(history, test, k, takings, search.intervals, search.sums, search.cuts[0])
            narrow(search, updated, history.rounds[test])
            played = cycles
        return regret + _loss(search.intervals, visitors.cube, clock.cycles - played, clock.spare_rounds)

    return Cached(leap)


@lean
def _draw(visitors: _Visitors, price: float, rounds: float) -> Takings:
    declared, cube, placebo, rng = visitors
    arrivals = binomial(rounds, cube.mass, rng)
    if placebo:
        return Takings(arrivals * placebo_sale(declared, price).revenue, arrivals, rounds)
    sales = binomial(arrivals, cube.intercept - cube.slope * price, rng)
    sold, unsold = sale_of(declared, price, 1.0).revenue, sale_of(declared, price, 0.0).revenue
    return Takings(sales * sold + (arrivals - sales) * unsold, arrivals, rounds)


@cache
def _drawing() -> Any:
    """The binomial sampler is slow to compile, so the searches share it."""
    visitors = _Visitors(UNIT, LinearCube(1.0, 1.0, 1.0, 0.0), False, np.random.default_rng(0))
    return pointer(_draw, visitors, 0.0, 0.0)


@lean
def _loss(intervals: np.ndarray, cube: LinearCube, cycles: float, spare_rounds: float) -> float:
    """Expected regret within the cube. A customer loses b·(p − a/2b)², so no two revenues are subtracted."""
    loss = 0.0
    for k in range(PRICES):
        miss = price_at(intervals, 0, k) - cube.intercept / (2 * cube.slope)
        loss += (cycles + (k < spare_rounds)) * miss**2
    return cube.mass * cube.slope * loss


@lean
def _record(
    history: CubeHistory, test: int, k: int, takings: Takings, intervals: Any, sums: Any, cuts: int
) -> None:
    history.cuts[test] = cuts
    history.intervals[test, 0], history.intervals[test, 1] = intervals[0, 0], intervals[0, 1]
    continued = test > 0 and history.cuts[test - 1] == cuts
    for row, gain in ((REVENUE, takings.revenue), (COUNT, takings.customers)):
        history.exact[test, row, k] = (history.exact[test - 1, row, k] if continued else 0.0) + gain
        history.seen[test, row, k] = sums[0, row, k]
