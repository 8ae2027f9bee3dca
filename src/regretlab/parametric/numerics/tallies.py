"""The statistics that serve any model: a row of (count, ΣY, length of x, x, a) for each record."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray as Array

from regretlab.compiled import formula, lean
from regretlab.parametric.model import Function, Statistics
from regretlab.parametric.numerics.entry import compiled_for
from regretlab.parametric.numerics.linalg import add, add_outer, copy

MOST_PROBES = 256  # a table that is half empty needs so many with a chance of about e⁻⁴⁹
GOLDEN, HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)  # 2⁶⁴ over the golden ratio, and half its bits


class Full(Exception):
    """The memory has no row left for an observation. `enlarged` makes room, and loses nothing."""


def _shape(instance: Any, most: int) -> tuple[int, int]:
    tallies = instance.model.statistics
    rows = 2 * tallies.distinct(instance) if tallies.distinct else most
    return rows, 3 + instance.observation_size + (0 if tallies.ignores_action else instance.actions.shape[1])


@lean
def _remember(model: Any, memory: Array, index: int, x: Array, a: Array, y: float, count: float) -> None:
    kept = a[: 0 if model.statistics.ignores_action else a.size]
    if model.statistics.merges:
        index = _row_of(memory, x, kept)
    if index >= len(memory):
        raise Full
    row = memory[index]
    row[0] += count
    row[1] += y
    row[2] = x.size
    copy(row[3:], x)
    copy(row[3 + x.size :], kept)


@lean
def _row_of(memory: Array, x: Array, a: Array) -> int:
    """The row of the hash table that holds this pair, or else an empty one, or else one past the end."""
    first = _blend(x, a) if len(memory) <= MOST_PROBES else fingerprint(x, a)
    for probe in range(min(len(memory), MOST_PROBES)):
        index = (first + probe) % len(memory)
        same = True
        for i in range(x.size + a.size):
            same = same and memory[index, 3 + i] == (x[i] if i < x.size else a[i - x.size])
        if same or memory[index, 0] == 0:
            return index
    return len(memory)


@lean
def fingerprint(x: Array, a: Array) -> int:
    """Every bit of every entry moves it. Adding 0 turns −0 into 0."""
    code = GOLDEN
    for i in range(x.size + a.size):
        code ^= np.float64(0.0 + (x[i] if i < x.size else a[i - x.size])).view(np.uint64)
        for _ in range(2):
            code = (code ^ (code >> HALF)) * GOLDEN
    return int(np.int64(code >> HALF))  # compiled, `int` alone would leave it unsigned


@lean
def _blend(x: Array, a: Array) -> int:
    """Round numbers collide here, which a small table can bear.

    It sets the order of the sums, whose last bits break exact ties, so users' seeded runs depend on it.
    """
    code = 0.0
    for i in range(x.size + a.size):
        code = 1.618 * code + (x[i] if i < x.size else a[i - x.size])
    return int(abs(code) * 1e3 % 1 * 1e9)


def enlarged(model: Any, memory: Array) -> Array:
    """The same tallies, with twice the rows."""
    if not model.statistics.merges:
        return np.vstack([memory, np.zeros_like(memory)])
    larger = np.zeros((2 * len(memory), memory.shape[1]))
    compiled_for(_refile, model)(memory, larger)
    return larger


@lean
def _refile(model: Any, memory: Array, larger: Array) -> None:
    for row in memory:
        if row[0] > 0:
            _remember(model, larger, 0, row[3 : 3 + int(row[2])], row[3 + int(row[2]) :], row[1], row[0])


@lean
def _moments(model: Any, memory: Array, records: int, theta: Array, score: Array, matrix: Array) -> float:
    loss = 0.0
    for index in range(len(memory) if model.statistics.merges else records):
        row = memory[index]
        if row[0] > 0:
            x, a = row[3 : 3 + int(row[2])], row[3 + int(row[2]) :]
            loss += _add_moments(model, theta, x, a, row[0], row[1], score, matrix)
    return loss


@formula
def _add_moments(
    model: Any, theta: Array, x: Array, a: Array, count: float, total: float, score: Array, matrix: Array
) -> float:
    f, g = model.predictor(theta, x, a), model.predictor_gradient(theta, x, a)
    add(score, g, total - count * model.link.mean(f))
    add_outer(matrix, g, count * model.link.slope(f))
    return 0.0 if model.method is None else count * model.link.cumulant(f) - total * f


@dataclass(frozen=True)
class Tallies(Statistics):
    shape: Function = _shape
    remember: Function = _remember
    moments: Function = _moments
    # instance → how many different pairs (x, a) can occur. Equal pairs then share a row, and memory is fixed.
    distinct: Function | None = None
    ignores_action: bool = False  # for an f that does not depend on it

    @property
    def merges(self) -> bool:
        return self.distinct is not None


def _listed_actions(instance: Any) -> int:
    return len(instance.actions)


BY_ACTION = Tallies(distinct=_listed_actions)  # for a fixed context and listed actions
