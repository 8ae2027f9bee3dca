"""`quadrisection`: CPPQ with no noise and c₂ = c₁′ = 0. It is not private."""

import math
from typing import NamedTuple

import numpy as np

from regretlab.compiled import lean
from regretlab.pricing.cubes import central_side, cube_of
from regretlab.pricing.market import Declared, Sale
from regretlab.pricing.policy import Leap, Policy
from regretlab.pricing.search import (
    COUNT,
    PRICES,
    REVENUE,
    Margins,
    Search,
    SearchSettings,
    is_due,
    margins,
    new_search,
    offer,
    review_means,
)


class State(NamedTuple):
    search: Search
    margins: Margins


def start(declared: Declared, horizon: int, settings: SearchSettings, held: int | None = None) -> State:
    side = settings.side(declared.dimension, central_side(horizon, declared.dimension))
    return State(new_search(declared, side, settings, held), margins(horizon, settings.constants, math.inf))


@lean
def observe(state: State, t: int, x: np.ndarray, sale: Sale, rng: np.random.Generator) -> None:
    search = state.search
    cube = cube_of(x, search.side)
    search.sums[cube, REVENUE, t % PRICES] += sale.revenue
    search.sums[cube, COUNT, t % PRICES] += 1
    if not search.test_growth:  # no other cube's sums have changed since its last test
        review_means(search, range(cube, cube + 1), state.margins, t + 1)
    elif is_due(search, t + 1):
        review(state, t + 1)


@lean
def review(state: State, rounds: int) -> None:
    review_means(state.search, range(len(state.search.cuts)), state.margins, rounds)


@lean
def absorb(state: State, cycles: int, sums: np.ndarray, rng: np.random.Generator) -> None:
    for number in range(PRICES):
        for row in (REVENUE, COUNT):
            state.search.sums[0, row, number] += sums[row, number]


POLICY = Policy("quadrisection", SearchSettings, start, offer, observe, Leap(absorb, review))
