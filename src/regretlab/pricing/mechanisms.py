"""Privacy mechanisms. Each computes its ε from its noise scale.

Neighbouring inputs differ in one customer's features and demand. Seeded floating-point noise suits a
simulation, and not a real release.
"""

import math
from typing import NamedTuple

import numpy as np

from regretlab.compiled import lean

REPORT_SENSITIVITY = 2.0
MOST_EXACT_TERMS = 2.0**53


def laplace_epsilon(sensitivity: float, scale: float) -> float:
    """Lap(b) on each entry of a vector that moves by at most Δ in ℓ₁ shifts the log-density by Δ/b."""
    return sensitivity / scale


@lean
def laplace(scale: float, rng: np.random.Generator) -> float:
    """Lap(b): an exponential of mean b with a random sign, which is faster than inverting the law."""
    return math.copysign(scale * rng.standard_exponential(), rng.random() - 0.5)


@lean
def laplace_sum(scale: float, terms: float, rng: np.random.Generator) -> float:
    """A sum of n draws of Lap(b) has the law of b·(Gamma(n) − Gamma(n)).

    For a huge n that difference would be lost to rounding, and the law is normal to within 1/n.
    """
    if terms > MOST_EXACT_TERMS:
        return scale * math.sqrt(2 * terms) * rng.standard_normal()
    return scale * (rng.standard_gamma(float(terms)) - rng.standard_gamma(float(terms)))


class Reports(NamedTuple):
    scale: float
    latest: np.ndarray  # (cubes,)


@lean
def local_report(
    report: np.ndarray, cube: int, revenue: float, scale: float, rng: np.random.Generator
) -> None:
    """Fill `report` with the revenue in the customer's own cube, 0 in the others, plus Lap(b) in all."""
    for place in range(len(report)):
        report[place] = laplace(scale, rng)
    report[cube] += revenue


def report_epsilon(scale: float) -> float:
    """Another customer empties one place and fills another, each by at most 1, so Δ = 2."""
    return laplace_epsilon(REPORT_SENSITIVITY, scale)


class Trees(NamedTuple):
    """Binary-tree aggregation (EC.1): each tree releases the running sum of a vector of its own.

    A node is the sum over a dyadic block of rounds, plus Lap(b) drawn once. The release after n rounds adds
    one node for each binary digit 1 of n. Those blocks tile the n rounds, so the release is the exact total
    plus those nodes' noise, which is how it is stored.
    """

    scale: float
    rounds: np.ndarray  # (trees,) so far, as floats
    totals: np.ndarray  # (trees, width) exact, and never shown
    noise: np.ndarray  # (trees, levels + 1, width): row i adds up the noise of the i largest nodes in use
    released: np.ndarray  # (trees, width)


def new_trees(count: int, capacity: int, width: int, scale: float) -> Trees:
    """Empty trees for at most `capacity` rounds each."""
    totals, released = np.zeros((2, count, width))
    noise = np.zeros((count, capacity.bit_length() + 1, width))
    return Trees(float(scale), np.zeros(count), totals, noise, released)


def tree_epsilon(trees: Trees, sensitivity: float) -> float:
    """A round lies in one node of each level, so a change of Δ in it moves the nodes by levels × Δ in ℓ₁."""
    return laplace_epsilon((trees.noise.shape[1] - 1) * sensitivity, trees.scale)


@lean
def aggregate(trees: Trees, tree: int, rounds: float, rng: np.random.Generator) -> None:
    """Release a tree's totals, to which the vectors of `rounds` more rounds have been added."""
    totals, noise, released = trees.totals[tree], trees.noise[tree], trees.released[tree]
    before, after = _leading_digits(trees.rounds[tree], trees.rounds[tree] + rounds)
    trees.rounds[tree] += rounds
    in_use = _ones(after)
    while before != after:  # the nodes that stay in use are those of the common leading digits
        before, after = before >> 1, after >> 1
    for node in range(_ones(after), in_use):
        for place in range(len(totals)):
            noise[node + 1, place] = noise[node, place] + laplace(trees.scale, rng)
    for place in range(len(totals)):
        released[place] = totals[place] + noise[in_use, place]


@lean
def _leading_digits(before: float, after: float) -> tuple[int, int]:
    """Two times, shifted alike to fit 64 bits. The later has 53 binary digits at most, and keeps them all."""
    while after >= 2.0**63:
        before, after = before / 2**10, after / 2**10
    return int(before), int(after)


@lean
def _ones(number: int) -> int:
    count = 0
    while number:
        number &= number - 1
        count += 1
    return count
