"""The prices that any policy offers after a short run on fixed customers, drawn many times over."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from regretlab.compiled import lean
from regretlab.kernel_cache import Cached
from regretlab.pricing.engines.step import Batch, answers, selling
from regretlab.pricing.market import Declared, Sale, sale_of
from regretlab.pricing.policy import Policy


class Script(NamedTuple):
    """One input to a run. Its neighbours differ from it in one customer's features and demand."""

    declared: Declared
    features: np.ndarray  # (rounds, d)
    demands: np.ndarray  # (rounds,) whatever the price
    later_features: np.ndarray  # (k, d) of those who only ask for a price in the next k rounds
    clipped: bool = True  # False breaks the policy, by telling it the raw demand and revenue

    def neighbour(self, customer: int, features: Any, demand: float) -> "Script":
        changed = self._replace(features=self.features.copy(), demands=self.demands.copy())
        changed.features[customer], changed.demands[customer] = features, demand
        return changed


def price_tables(
    policy: Policy,
    state: Any,
    script: Script,
    runs: int,
    rng: np.random.Generator,
    published: Callable[[Any], np.ndarray] = lambda state: np.empty(0),
) -> np.ndarray:
    """A row for each run: the later customers' prices, then any vector of the state that is `published` too.

    Every run starts from `state`, which is left as it is, and goes through the step engine's own loop.
    """
    memory = np.zeros(sum(_words(array) for array in _arrays(state)), np.int64)
    working, _ = _moved(state, memory)
    features, later = (np.ascontiguousarray(x, dtype=float) for x in (script.features, script.later_features))
    demands = script.demands.astype(float).reshape(len(features))
    batch = Batch(0, features, demands, np.empty(len(features)), np.empty(script.declared.dimension))
    answer = answers(_scripted if script.clipped else _unclipped)
    vector = published(working)
    replays = _Replays(memory, memory.copy(), later, vector, np.empty((runs, len(later) + len(vector))))
    _replaying(policy.offer, policy.observe)(
        working, script.declared.in_floats(), batch, answer, replays, rng
    )
    return replays.tables


class _Replays(NamedTuple):
    memory: np.ndarray  # in which the state's arrays lie
    fresh: np.ndarray  # what it holds as a run starts
    later_features: np.ndarray
    published: np.ndarray  # a vector of the state
    tables: np.ndarray


@cache
def _replaying(offer: Any, observe: Any) -> Cached:
    sell = selling(offer, observe)

    @lean
    def replay(state: Any, declared: Declared, batch: Batch, answer: Any, replays: Any, rng: Any) -> None:
        memory, fresh, later, published, tables = replays
        for table in tables:
            sell(state, declared, batch, answer, rng)
            for i in range(len(later)):
                table[i] = offer(state, len(batch.prices) + i, later[i], rng)
            for i in range(len(published)):
                table[len(later) + i] = published[i]
            for word in range(len(memory)):
                memory[word] = fresh[word]

    return Cached(replay)


@lean
def _scripted(declared: Declared, x: np.ndarray, price: float, demand: float) -> Sale:
    return sale_of(declared, price, demand)


@lean
def _unclipped(declared: Declared, x: np.ndarray, price: float, demand: float) -> Sale:
    return Sale(price, demand, price * demand)


def _arrays(state: Any) -> Iterator[np.ndarray]:
    if isinstance(state, np.ndarray):
        yield state
    elif isinstance(state, tuple):
        for part in state:
            yield from _arrays(part)


def _words(array: np.ndarray) -> int:
    return -(-array.nbytes // 8)


def _moved(state: Any, memory: np.ndarray) -> tuple[Any, np.ndarray]:
    """A copy whose arrays lie in `memory`, so that one loop resets any state; and the memory left over."""
    if isinstance(state, np.ndarray):
        copy = np.ndarray(state.shape, state.dtype, buffer=memory.data)
        copy[...] = state
        return copy, memory[_words(state) :]
    if not isinstance(state, tuple):
        return state, memory
    parts = []
    for part in state:
        copy, memory = _moved(part, memory)
        parts.append(copy)
    return getattr(state, "_make", tuple)(parts), memory
