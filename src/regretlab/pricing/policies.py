"""The three searches: without privacy, with central privacy (CPPQ, Theorem 1), and with local privacy."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regretlab.compiled import lean
from regretlab.pricing.cubes import central_side, cube_of, local_side
from regretlab.pricing.market import Sale
from regretlab.pricing.mechanisms import (
    REPORT_SENSITIVITY,
    Reports,
    Trees,
    aggregate,
    laplace_sum,
    local_report,
    new_trees,
)
from regretlab.pricing.policy import Sides
from regretlab.pricing.search import (
    COUNT,
    PRICES,
    REVENUE,
    Search,
    SearchSettings,
    Takings,
    Variant,
    cubes_due,
    quadrisection,
)

TREE_SENSITIVITY = 4.0  # another customer moves a revenue of at most 1 and a count of 1 to another cube
FARTHEST_NOISE = 50.0  # in scales: a Laplace draw lies farther out with chance 2·10⁻²²

# How sums are released


@lean
def release_exactly(search: Search, j: int, k: int, takings: Takings, rng: np.random.Generator) -> range:
    search.sums[j, REVENUE, k] += takings.revenue
    search.sums[j, COUNT, k] += takings.customers
    return range(j, j + 1)


def price_trees(horizon: int, cubes: int, epsilon: float) -> Trees:
    """A tree for each price, indexed by its own rounds. A customer enters only one, so they share the budget.

    Node noise is Lap(4(L+1)/ε) with L = ⌊log₂T⌋: twice the printed scale, which pays for one sum only.
    """
    scale = TREE_SENSITIVITY * horizon.bit_length() / epsilon
    return new_trees(PRICES, -(-horizon // PRICES), 2 * cubes, scale)


@lean
def release_by_tree(search: Search, j: int, k: int, takings: Takings, rng: np.random.Generator) -> range:
    """Every cube gets noise, or silence would reveal the customer's. A tree is never restarted.

    Cube j has the places 2j + REVENUE and 2j + COUNT. Its sums move as those releases do.
    """
    trees, sums, cubes = search.mechanism, search.sums, len(search.sums)
    for cube in range(cubes):
        sums[cube, REVENUE, k] -= trees.released[k, 2 * cube + REVENUE]
        sums[cube, COUNT, k] -= trees.released[k, 2 * cube + COUNT]
    trees.totals[k, 2 * j + REVENUE] += takings.revenue
    trees.totals[k, 2 * j + COUNT] += takings.customers
    aggregate(trees, k, takings.rounds, rng)
    for cube in range(cubes):
        sums[cube, REVENUE, k] += trees.released[k, 2 * cube + REVENUE]
        sums[cube, COUNT, k] += trees.released[k, 2 * cube + COUNT]
    return range(cubes)


def new_reports(horizon: int, cubes: int, epsilon: float) -> Reports:
    return Reports(REPORT_SENSITIVITY / epsilon, np.zeros(cubes))


@lean
def release_by_report(search: Search, j: int, k: int, takings: Takings, rng: np.random.Generator) -> range:
    """The customer makes the report, and the seller adds it up."""
    scale, report = search.mechanism
    local_report(report, j, takings.revenue, scale, rng)
    return add_report(search, k, report)


@lean
def add_report(search: Search, k: int, report: np.ndarray) -> range:
    """No count is kept: who came stays unknown."""
    for cube in range(len(report)):
        search.sums[cube, REVENUE, k] += report[cube]
    return range(len(report) if k == PRICES - 1 else 0)  # sums compare only over whole cycles


@lean
def release_by_summed_reports(
    search: Search, j: int, k: int, takings: Takings, rng: np.random.Generator
) -> range:
    """Many rounds' reports at once, in a search that holds cube j alone."""
    search.sums[j, REVENUE, k] += takings.revenue + laplace_sum(search.mechanism.scale, takings.rounds, rng)
    return range(j, j + 1)


# When to cut


class Margins(NamedTuple):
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
def means_climb(sums: np.ndarray, n: float, prices: tuple[int, int, int], margins: Margins) -> bool:
    """EC.8 and EC.9: μ ≥ c₂, and two steps in r̂/μ̂ of at least 3c₁/√μ + 3c₁′/μ, with μ the least count."""
    (a, b, c), revenue, count = prices, sums[REVENUE], sums[COUNT]
    least = min(count[a], count[b], count[c])
    if least < margins.least_count or least <= 0:
        return False
    outer, inner, middle = revenue[a] / count[a], revenue[b] / count[b], revenue[c] / count[c]
    margin = 3 * margins.sampling / math.sqrt(least) + 3 * margins.noise / least
    return min(inner - outer, middle - inner) >= margin


class ReportMargins(NamedTuple):
    z: float  # standard deviations that a step must clear
    variance: float  # a bound on that of a step, per round


def report_margins(horizon: int, cubes: int, settings: SearchSettings) -> ReportMargins:
    """In five rounds a step gains two Laplace draws and two revenues of mean square at most 1/J."""
    z = math.sqrt(2 * math.log(2 * horizon**3)) if settings.constants == "theory" else 0.0
    return ReportMargins(z, 2 * (2 * (REPORT_SENSITIVITY / settings.epsilon) ** 2 + 1 / cubes) / PRICES)


@lean
def reports_climb(sums: np.ndarray, n: float, prices: tuple[int, int, int], margins: ReportMargins) -> bool:
    """After n ≥ 5z² rounds of an epoch, two steps in r̂ of at least z·√(n(3.2/ε² + 0.4/J)).

    This test is our own, built to meet the article's rate ε^(−2/(d+2)) T^((d+1)/(d+2)).
    """
    (a, b, c), revenue, (z, variance) = prices, sums[REVENUE], margins
    if n < PRICES * z**2:
        return False
    return min(revenue[b] - revenue[a], revenue[c] - revenue[b]) >= z * math.sqrt(n * variance)


QUADRISECTION = quadrisection(
    "quadrisection",
    Variant(
        mechanism=None,
        release=release_exactly,
        release_many=release_exactly,
        margins=lambda horizon, cubes, settings: margins(horizon, settings.constants, math.inf),
        climbs=means_climb,
        side=lambda horizon, d, epsilon: central_side(horizon, d),
    ),
)
CENTRAL = quadrisection(
    "central",
    Variant(
        mechanism=price_trees,
        release=release_by_tree,
        release_many=release_by_tree,
        margins=lambda horizon, cubes, settings: margins(horizon, settings.constants, settings.epsilon),
        climbs=means_climb,
        side=lambda horizon, d, epsilon: central_side(horizon, d),
    ),
)
_LOCAL_SEARCH = quadrisection(
    "local",
    Variant(
        mechanism=new_reports,
        release=release_by_report,
        release_many=release_by_summed_reports,
        margins=report_margins,
        climbs=reports_climb,
        side=local_side,
    ),
)
_narrow = _LOCAL_SEARCH.narrow

# The local search's round, cut where `release_by_report` hands over the report


@lean
def _report(
    search: Search, t: int, x: np.ndarray, sale: Sale, report: np.ndarray, rng: np.random.Generator
) -> None:
    local_report(report, cube_of(x, search.side), sale.revenue, search.mechanism.scale, rng)


@lean
def _receive(search: Search, t: int, report: np.ndarray) -> None:
    _narrow(search, cubes_due(search, add_report(search, t % PRICES, report), t + 1), t + 1)


def _is_report(search: Search, report: np.ndarray) -> bool:
    return bool(np.abs(report).max() <= 1 + FARTHEST_NOISE * search.mechanism.scale)


LOCAL = replace(
    _LOCAL_SEARCH,
    sides=Sides(
        _report,
        _receive,
        blank=lambda search: search.mechanism.latest,
        public=lambda search: {"intervals": search.intervals},
        is_report=_is_report,
        is_public=lambda search: True,
    ),
)
