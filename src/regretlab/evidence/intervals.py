"""Estimates with two-sided confidence intervals."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from operator import getitem
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtrit

from regretlab.streams import stream

CONFIDENCE = 0.999  # high enough that another seed does not flip a verdict among hundreds
BAND = 0.95  # for a band that is only drawn, and decides nothing
RESAMPLES = 1000
FEW_ROWS = 1000  # up to here, drawing the resamples takes as long as using them, so they are kept


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


def exactly(value: float) -> Interval:
    """A computed value that has no sampling error."""
    return Interval(float(value), float(value), float(value))


def proportion(successes: int, trials: int, confidence: float = CONFIDENCE) -> Interval:
    """The Clopper-Pearson interval. With no trials it is [0, 1]."""
    tail = (1 - confidence) / 2
    low = betaincinv(successes, trials - successes + 1, tail) if successes > 0 else 0.0
    high = betaincinv(successes + 1, trials - successes, 1 - tail) if successes < trials else 1.0
    return Interval(float(successes / trials) if trials else np.nan, float(low), float(high))


def share(events: ArrayLike, confidence: float = CONFIDENCE) -> Interval:
    """The proportion of independent events that are true."""
    return proportion(int(np.count_nonzero(events)), np.size(events), confidence)


def mean(values: ArrayLike, confidence: float = CONFIDENCE) -> Interval:
    """Student's interval. For a paired comparison, pass the differences."""
    sample = np.asarray(values, dtype=float)
    error = sample.std(ddof=1) / np.sqrt(sample.size) if sample.size > 1 else np.inf
    return _student(sample.mean(), error, sample.size, confidence)


def positive_mean(values: ArrayLike, confidence: float = CONFIDENCE) -> Interval:
    """The mean, with its interval taken on the log scale so that it can be drawn on one."""
    estimate, _, high = mean(values, confidence)
    factor = float(np.exp(high / estimate - 1)) if estimate > 0 else 1.0
    return Interval(estimate, estimate / factor, estimate * factor)


def bootstrap(
    statistic: Callable[..., float], *samples: ArrayLike, confidence: float = CONFIDENCE
) -> Interval:
    """Student's interval on the bootstrap standard error of `statistic(*samples)`.

    Each sample is resampled on its own, by whole rows, so paired data go in one array with a row per run.
    Percentiles are not used: at this confidence they are far too narrow for a few dozen runs.
    """
    arrays = [np.asarray(sample) for sample in samples]
    sizes = tuple(map(len, arrays))
    runs, resamples = min(sizes), _kept_resamples(sizes) if sum(sizes) <= FEW_ROWS else _resamples(sizes)
    copies = [statistic(*map(getitem, arrays, rows)) for rows in resamples]
    error = np.std(copies) * np.sqrt(runs / (runs - 1)) if runs > 1 and np.isfinite(copies).all() else np.inf
    return _student(statistic(*arrays), error, runs, confidence)


def _resamples(sizes: tuple[int, ...]) -> Iterator[list[np.ndarray]]:
    rng = stream(0, "bootstrap")
    return ([rng.integers(size, size=size) for size in sizes] for _ in range(RESAMPLES))


@lru_cache(maxsize=8)
def _kept_resamples(sizes: tuple[int, ...]) -> list[list[np.ndarray]]:
    return list(_resamples(sizes))


def loss_ratio(lost: ArrayLike, *rivals: ArrayLike) -> Interval:
    """Mean loss over the least of the rivals' mean losses. Runs are unpaired, and may differ in number."""
    return bootstrap(lambda own, *others: own.mean() / min(other.mean() for other in others), lost, *rivals)


def paired_ratio(lost: ArrayLike, rival: ArrayLike) -> Interval:
    """Mean loss over the rival's mean loss on the same runs. Not finite if the rival may lose nothing."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return bootstrap(lambda pairs: np.divide(*pairs.mean(axis=0)), np.column_stack([lost, rival]))


def largest(intervals: Iterable[Interval]) -> Interval:
    """For the worst of several cases. It is below a line only if all are, and above it if any one is."""
    return Interval(*np.max(list(intervals), axis=0).tolist())


def _student(estimate: float, error: float, runs: int, confidence: float) -> Interval:
    margin = error * stdtrit(max(runs - 1, 1), (1 + confidence) / 2)
    return Interval(float(estimate), float(estimate - margin), float(estimate + margin))
