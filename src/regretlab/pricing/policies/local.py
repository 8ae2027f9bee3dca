"""`local`: quadrisection on reports that each customer has already made private.

The cut test is this project's own, built to meet the article's rate ε^(−2/(d+2)) T^((d+1)/(d+2)).
"""

import math
from typing import NamedTuple

import numpy as np

from regretlab.compiled import lean
from regretlab.pricing.cubes import cube_of, local_side
from regretlab.pricing.market import Declared, Sale
from regretlab.pricing.mechanisms import REPORT_SENSITIVITY, laplace_sum, local_report, report_epsilon
from regretlab.pricing.policy import Leap, Policy
from regretlab.pricing.search import (
    PRICES,
    REVENUE,
    Search,
    SearchSettings,
    cut,
    is_due,
    limit_noise,
    new_search,
    offer,
)


class State(NamedTuple):
    search: Search  # its counts stay empty: the seller never learns who came
    scale: float  # of the noise in a report
    z: float  # standard deviations that a step must clear
    variance: float  # a bound on that of a difference of two sums, per round
    report: np.ndarray  # (cubes,) the latest one


def start(declared: Declared, horizon: int, settings: SearchSettings, held: int | None = None) -> State:
    """In five rounds a difference gains two Laplace draws and two revenues of mean square at most 1/J."""
    dimension = declared.dimension
    side = settings.side(dimension, local_side(horizon, dimension, settings.epsilon))
    search = new_search(declared, side, settings, held)
    if not held:
        limit_noise(horizon, len(search.cuts))
    scale = REPORT_SENSITIVITY / settings.epsilon
    z = math.sqrt(2 * math.log(2 * horizon**3)) if settings.constants == "theory" else 0.0
    variance = 2 * (2 * scale**2 + 1 / side**dimension) / PRICES
    return State(search, scale, z, variance, np.zeros(len(search.cuts)))


def epsilon(state: State) -> float:
    """What a customer spends on their one report."""
    return report_epsilon(state.scale)


@lean
def observe(state: State, t: int, x: np.ndarray, sale: Sale, rng: np.random.Generator) -> None:
    """The first line runs on the customer's side and the second on the seller's."""
    local_report(state.report, cube_of(x, state.search.side), sale.revenue, state.scale, rng)
    receive(state, t, state.report)


@lean
def receive(state: State, t: int, report: np.ndarray) -> None:
    """All that the seller does with a customer. It sees neither their features nor their demand."""
    number, sums = t % PRICES, state.search.sums
    for cube in range(len(report)):
        sums[cube, REVENUE, number] += report[cube]
    if is_due(state.search, t + 1) and number == PRICES - 1:
        review(state, t + 1)


@lean
def review(state: State, rounds: int) -> None:
    """After n ≥ 5z² rounds of an epoch, cut on two steps of at least z·√(n(3.2/ε² + 0.4/J))."""
    search, sums = state.search, state.search.sums
    for cube in range(len(search.cuts)):
        elapsed = rounds - search.last_cut[cube]
        if elapsed >= PRICES * state.z**2:
            margin = state.z * math.sqrt(elapsed * state.variance)
            rising = _least_step(sums, cube, 0) >= margin
            if rising or _least_step(sums, cube, PRICES - 1) >= margin:
                cut(search, cube, rising, rounds)


@lean
def _least_step(sums: np.ndarray, cube: int, end: int) -> float:
    """The lesser of the two steps in summed reports from an end price to the middle one."""
    inner = sums[cube, REVENUE, (end + 2) // 2]
    return min(inner - sums[cube, REVENUE, end], sums[cube, REVENUE, 2] - inner)


@lean
def absorb(state: State, cycles: int, sums: np.ndarray, rng: np.random.Generator) -> None:
    for number in range(PRICES):
        reported = sums[REVENUE, number] + laplace_sum(state.scale, cycles, rng)
        state.search.sums[0, REVENUE, number] += reported


POLICY = Policy("local", SearchSettings, start, offer, observe, Leap(absorb, review))
