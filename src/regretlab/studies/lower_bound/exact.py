"""EC.18 to EC.21, EC.25 and Lemmas 3, 5 and 6, by calculation. A row is the worst case over several grids."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from regretlab.evidence.verdicts import Form, Rule, at_least, at_most
from regretlab.studies.lower_bound.family import FLAT_BEST, Cube, best_price, demand, loss

GRIDS = [Cube(dimension, side) for dimension in (1, 2, 3) for side in (1, 2, 4, 8)]
ROUNDING = 1e-6  # losses near 1e-7 are differences of revenues near 0.2
PRICES = np.linspace(0, 1, 201)[:, None]


def peak_error(cube: Cube) -> float:
    """EC.18 and EC.19 against the vertex of the parabola through three revenues."""
    bumps = np.linspace(0, cube.width / 2, 50)
    left, middle, right = (price * demand(bumps, price) for price in (0.0, 0.5, 1.0))
    return float(np.abs(0.5 + (left - right) / (4 * (left - 2 * middle + right)) - best_price(bumps)).max())


def shifts(cube: Cube) -> np.ndarray:
    """p₀ − p* across the core of a bumped cube."""
    return FLAT_BEST - best_price(np.linspace(cube.core, cube.width / 2, 50))


def wrong_side_loss(cube: Cube, bumped: bool) -> float:
    """The least loss in the core, in units of η²h², of a price on the other hypothesis's side."""
    prices = np.linspace(cube.threshold, float(bumped), 200)[:, None]
    return float(loss(bumped * np.linspace(cube.core, cube.width / 2, 50), prices).min()) / cube.core**2


def lemma_3_excess(cube: Cube, divisor: int, charged_inside: bool = False) -> float:
    """A round's regret less Lemma 3's bound, in units of η²h²/144, for the worst of four pricing rules.

    Two are flat. One knows ν, as any policy that learns does in the end. One knows ν and errs barely, in the
    cores without a bump.
    """
    depths, weights = cube.depths()
    bumps, in_core = np.outer([0, 1], depths), depths >= cube.core
    barely = np.where(in_core & (bumps == 0), np.nextafter(cube.threshold, 0), best_price(bumps))
    excesses = []
    for prices in (FLAT_BEST, cube.threshold - cube.core / 12, best_price(bumps), barely):
        inside = (prices < cube.threshold) == (bumps > 0)
        bound = in_core * (inside == charged_inside) * cube.core**2 / divisor
        excesses.append(((loss(bumps, prices) - bound) @ weights).mean())
    return 144 * min(excesses) / cube.core**2


def core_share(cube: Cube) -> float:
    """P(x ∈ H_j)."""
    depths, weights = cube.depths()
    return float(weights[depths >= cube.core].sum()) / cube.cubes


def first_step(cube: Cube, factor: float) -> float:
    """Total variation at price 1, over `factor` × the mean gap in demand."""
    depths, weights = cube.depths()
    gap = weights @ np.abs(demand(depths, 1.0) - demand(0.0, 1.0)) / cube.cubes
    return cube.total_variation(1.0) / (factor * gap)


def lemma_5_ratio(cube: Cube) -> float:
    """TV² over d h² E(p − p₀)²/16J². By Cauchy-Schwarz the worst prices stray from p₀ in proportion to D."""
    depths, weights = cube.depths()
    bound = cube.dimension * cube.width**2 / (16 * cube.cubes**2) * (weights @ depths**2)
    return cube.total_variation(FLAT_BEST - depths) ** 2 / bound


def curvature(cube: Cube) -> float:
    """The least loss over (p − p*)²."""
    bumps = np.linspace(0, cube.width / 2, 50)
    misses = np.array([[-0.3], [-0.01], [0.01], [0.3]])
    return float((loss(bumps, best_price(bumps) + misses) / misses**2).min())


def envelope_excess(cube: Cube, factor: float, reach: float) -> float:
    """The least of loss − factor·(|p − p₀| − reach·h)₊², over h²: the first two steps of EC.25 together."""
    bumps = np.linspace(0, cube.width / 2, 50)
    prices = np.concatenate([np.broadcast_to(PRICES, (len(PRICES), len(bumps))), [best_price(bumps)]])
    envelope = factor * np.maximum(np.abs(prices - FLAT_BEST) - reach * cube.width, 0) ** 2
    return float((loss(bumps, prices) - envelope).min()) / cube.width**2


class Check(NamedTuple):
    claim: str
    text: str
    rule: Rule
    forms: dict[Form, Callable[[Cube], float]]


AT_LEAST_1, AT_MOST_1, NOT_NEGATIVE = at_least(1, ROUNDING), at_most(1, ROUNDING), at_least(0, ROUNDING)
CHECKS = [
    Check(
        "lemma-3",
        "EC.18, EC.19: error in the best price",
        at_most(0, ROUNDING),
        {"reconstructed": peak_error},
    ),
    Check(
        "lemma-3",
        "EC.19: the best price's shift in the core, over ηh/6",
        AT_LEAST_1,
        {"printed": lambda c: 6 * shifts(c).min() / c.core},
    ),
    Check(
        "lemma-3",
        "EC.20: least loss on the wrong side with no bump, over η²h²/144 (repaired, 288)",
        AT_LEAST_1,
        {
            "printed": lambda c: 144 * wrong_side_loss(c, False),
            "repaired": lambda c: 288 * wrong_side_loss(c, False),
        },
    ),
    Check(
        "lemma-3",
        "EC.21: least loss on the wrong side with a bump, over η²h²/144",
        AT_LEAST_1,
        {"printed": lambda c: 144 * wrong_side_loss(c, True)},
    ),
    Check(
        "lemma-3",
        "regret less the bound, charged inside S_ν at η²h²/144 (repaired, outside at η²h²/288)",
        NOT_NEGATIVE,
        {"printed": lambda c: lemma_3_excess(c, 144, True), "repaired": lambda c: lemma_3_excess(c, 288)},
    ),
    Check(
        "lemma-3",
        "a core's probability over its weight 1/2^J (repaired, 1/2J), at h = 1/4 only",
        AT_LEAST_1,
        {
            "printed": lambda c: core_share(c._replace(side=4)) * 2.0 ** (4**c.dimension),
            "repaired": lambda c: core_share(c._replace(side=4)) * 2 * 4**c.dimension,
        },
    ),
    Check(
        "lemma-5",
        "first step: total variation over half the mean gap in demand (repaired, all of it)",
        AT_MOST_1,
        {"printed": lambda c: first_step(c, 0.5), "repaired": lambda c: first_step(c, 1.0)},
    ),
    Check(
        "lemma-5",
        "squared total variation over d h² E(p − p₀)²/16J², for the worst prices",
        AT_MOST_1,
        {"printed": lemma_5_ratio},
    ),
    Check(
        "lemma-6",
        "largest |p* − 2/3| over h/12 (repaired, h/6)",
        AT_MOST_1,
        {
            "printed": lambda c: 12 * c.side * shifts(c).max(),
            "repaired": lambda c: 6 * c.side * shifts(c).max(),
        },
    ),
    Check(
        "lemma-6",
        "EC.25, first step: least loss over (p − p*)² (repaired, half of it)",
        AT_LEAST_1,
        {"printed": curvature, "repaired": lambda c: 2 * curvature(c)},
    ),
    Check(
        "lemma-6",
        "EC.25, two steps: loss less (|p − p₀| − h/12)₊² (repaired, half of it, with h/6), over h²",
        NOT_NEGATIVE,
        {
            "printed": lambda c: envelope_excess(c, 1, 1 / 12),
            "repaired": lambda c: envelope_excess(c, 0.5, 1 / 6),
        },
    ),
]


def worst_cases() -> Iterator[tuple[Check, Form, float]]:
    for check in CHECKS:
        worst = max if check.rule.kind == "at-most" else min
        for form, measure in check.forms.items():
            yield check, form, float(worst(map(measure, GRIDS)))
