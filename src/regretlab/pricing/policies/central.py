"""`central`: CPPQ (Theorem 1), quadrisection on sums released by binary-tree aggregation.

Each price number has one tree, indexed by its own rounds and never restarted. Its vector holds a revenue and
a count for every cube. All of them get noise in every round, or silence would reveal the customer's cube.
"""

from typing import NamedTuple

import numpy as np

from regretlab.compiled import lean
from regretlab.pricing.cubes import central_side, cube_of
from regretlab.pricing.market import Declared, Sale
from regretlab.pricing.mechanisms import Tree, aggregate, new_tree, tree_epsilon
from regretlab.pricing.policy import Leap, Policy
from regretlab.pricing.search import (
    COUNT,
    PRICES,
    REVENUE,
    Margins,
    Search,
    SearchSettings,
    is_due,
    limit_noise,
    margins,
    new_search,
    offer,
    review_means,
)

SENSITIVITY = 4.0  # another customer moves a revenue of at most 1 and a count of 1 to another cube


class State(NamedTuple):
    search: Search
    margins: Margins
    trees: tuple[Tree, ...]  # one for each price number; cube j has places 2j + REVENUE and 2j + COUNT
    values: np.ndarray  # (2 × cubes,) the vector on its way into a tree


def start(declared: Declared, horizon: int, settings: SearchSettings, held: int | None = None) -> State:
    """Node noise is Lap(4(L+1)/ε) with L = ⌊log₂T⌋: twice the printed scale, which pays for one sum only."""
    side = settings.side(declared.dimension, central_side(horizon, declared.dimension))
    search = new_search(declared, side, settings, held)
    if not held:
        limit_noise(horizon, len(search.cuts))
    width, scale = 2 * len(search.cuts), SENSITIVITY * horizon.bit_length() / settings.epsilon
    trees = tuple(new_tree(-(-horizon // PRICES), width, scale) for _ in range(PRICES))
    return State(search, margins(horizon, settings.constants, settings.epsilon), trees, np.zeros(width))


def epsilon(state: State) -> float:
    """What the whole run spends. A customer enters one tree only, so the five do not add up."""
    return max(tree_epsilon(tree, SENSITIVITY) for tree in state.trees)


@lean
def observe(state: State, t: int, x: np.ndarray, sale: Sale, rng: np.random.Generator) -> None:
    cube = cube_of(x, state.search.side)
    state.values[2 * cube + REVENUE] = sale.revenue
    state.values[2 * cube + COUNT] = 1.0
    release(state, t % PRICES, 1, rng)
    if is_due(state.search, t + 1):
        review(state, t + 1)


@lean
def release(state: State, number: int, rounds: int, rng: np.random.Generator) -> None:
    """Empty `state.values` into a price's tree. The sums move as its release does, so they run from a cut."""
    tree, values, sums = state.trees[number], state.values, state.search.sums
    for place in range(len(values)):
        sums[place >> 1, place & 1, number] -= tree.released[place]
    aggregate(tree, values, rounds, rng)
    for place in range(len(values)):
        sums[place >> 1, place & 1, number] += tree.released[place]
        values[place] = 0.0


@lean
def review(state: State, rounds: int) -> None:
    review_means(state.search, range(len(state.search.cuts)), state.margins, rounds)


@lean
def absorb(state: State, cycles: int, sums: np.ndarray, rng: np.random.Generator) -> None:
    for number in range(PRICES):
        state.values[REVENUE], state.values[COUNT] = sums[REVENUE, number], sums[COUNT, number]
        release(state, number, cycles, rng)


POLICY = Policy("central", SearchSettings, start, offer, observe, Leap(absorb, review))
