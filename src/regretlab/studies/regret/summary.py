"""Tables of mean regret, local slopes and worst cases. Bands are at 95%; the claims use wider ones."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval, mean
from regretlab.evidence.rates import slope
from regretlab.evidence.verdicts import NOT_MEASURED

BAND = 0.95
SERIES = ["part", "instance", "series", "theorem"]
IRREGULAR = ["outside", "singular", "no_root"]


def part(data: Mapping[str, pd.DataFrame], name: str) -> pd.DataFrame:
    return data["play"][data["play"].part == name]


def by_run(runs: pd.DataFrame, size: str = "rounds") -> tuple[np.ndarray, np.ndarray]:
    """The sizes, and the regret after the warm-up with a row for each run and a column for each size."""
    wide = runs.pivot(index="replicate", columns=size, values="regret")
    return wide.columns.to_numpy(), wide.to_numpy()


def by_gap(runs: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The horizons, and the regret by run, horizon and gap."""
    wide = runs.pivot(index="replicate", columns=["rounds", "level"], values="regret").sort_index(axis=1)
    horizons = np.unique(runs.rounds)
    return horizons, wide.to_numpy().reshape(len(wide), len(horizons), -1)


def band(values: pd.Series) -> Interval:
    """The mean, with its interval taken on the log scale so that it stays positive."""
    estimate, _, high = mean(values, BAND)
    factor = np.exp(high / estimate - 1) if estimate > 0 else 1.0
    return Interval(estimate, estimate / factor, estimate * factor)


def means(runs: pd.DataFrame, keys: list[str], value: str = "regret") -> pd.DataFrame:
    rows = [(*key, len(group), *band(group)) for key, group in runs.groupby(keys, sort=False)[value]]
    return pd.DataFrame(rows, columns=[*keys, "runs", *Interval._fields])


def local_slope(rounds: np.ndarray, regret: np.ndarray) -> Interval:
    """The slope between two checkpoints, given as two columns of runs, with a delta-method interval."""
    average, step = regret.mean(axis=0), np.log(rounds[1] / rounds[0])
    if not (average > 0).all():
        return NOT_MEASURED
    return mean(slope(rounds, average) + np.diff(regret / average).ravel() / step, BAND)


def _local_slopes(runs: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    for key, group in runs.groupby(SERIES, sort=False):
        rounds, regret = by_run(group)
        for i, (start, end) in enumerate(pairwise(rounds)):
            yield *key, np.sqrt(float(start) * end), *local_slope(rounds[i : i + 2], regret[:, i : i + 2])


def _bounds(runs: pd.DataFrame) -> pd.DataFrame:
    """The whole regret, warm-up included, beside what the theorem and common sense allow."""
    keys = ["instance", "series", "theorem", "sigma", "rounds"]
    limits = runs.groupby(keys, sort=False)[["bound", "trivial", "event"]].mean().reset_index()
    return means(runs.assign(total=runs.regret + runs.warmup), keys, "total").merge(limits)


def _irregular(runs: pd.DataFrame) -> pd.DataFrame:
    """How many runs had a refit that left Θ, met a singular V, or found no root."""
    counts = runs.groupby(["instance", "series", "replicate"], sort=False)[IRREGULAR].max()
    return (counts > 0).assign(runs=1).groupby(["instance", "series"], sort=False).sum().reset_index()


def tables(data: Mapping[str, pd.DataFrame], settings: Any) -> dict[str, pd.DataFrame]:
    growing = pd.concat(part(data, name) for name in ("policies", "long", "paper"))
    return {
        "growth": means(growing, [*SERIES, "rounds"]),
        "slopes": pd.DataFrame(_local_slopes(growing), columns=[*SERIES, "rounds", *Interval._fields]),
        "bounds": _bounds(part(data, "paper")),
        "dimensions": means(part(data, "dimensions"), ["series", "level", "rounds"]),
        "gaps": means(part(data, "gaps"), ["instance", "rounds", "level"]),
        "irregular": _irregular(part(data, "policies")),
    }
