"""Exponents of growth: the slope of log mean value against log size.

`values` is an array with a row per run and a column per size, where one run gives every size, or else a
list with an independent sample for each size. To set logarithms aside, divide the values by them first.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from regretlab.evidence.intervals import CONFIDENCE, Interval, bootstrap

Values = np.ndarray | Sequence[ArrayLike]


def slope(sizes: ArrayLike, means: ArrayLike) -> float:
    """The least-squares slope on log-log axes; NaN unless there are two sizes and every mean is positive."""
    x, y = np.log(np.asarray(sizes, dtype=float)), np.asarray(means, dtype=float)
    if x.size < 2 or not (y > 0).all():
        return np.nan
    x -= x.mean()
    return float(x @ np.log(y) / (x @ x))


def rate(sizes: ArrayLike, values: Values, confidence: float = CONFIDENCE) -> Interval:
    """The exponent over all the sizes, with a bootstrap interval over whole runs."""
    if isinstance(values, np.ndarray):
        return bootstrap(lambda runs: slope(sizes, runs.mean(axis=0)), values, confidence=confidence)
    return bootstrap(
        lambda *samples: slope(sizes, [s.mean() for s in samples]), *values, confidence=confidence
    )


def local_rates(sizes: ArrayLike, values: Values, confidence: float = CONFIDENCE) -> list[Interval]:
    """The exponent between each size and the next."""
    return [
        rate(pair, values[:, i : i + 2] if isinstance(values, np.ndarray) else values[i : i + 2], confidence)
        for i, pair in enumerate(pairwise(np.asarray(sizes)))
    ]


def has_settled(sizes: ArrayLike, values: Values, tolerance: float) -> bool:
    """Whether the exponents on the lower and upper halves of the range agree within the tolerance."""
    means = (
        values.mean(axis=0)
        if isinstance(values, np.ndarray)
        else np.array([np.asarray(v).mean() for v in values])
    )
    points, middle = np.asarray(sizes), len(means) // 2
    drift = slope(points[middle:], means[middle:]) - slope(points[: middle + 1], means[: middle + 1])
    return bool(abs(drift) <= tolerance)
