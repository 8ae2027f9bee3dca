"""The frontier's tables. Losses are percentages of the best revenue, and comparisons are paired by run."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval, mean, share
from regretlab.studies.frontier.plan import HOME, PAPERS, TARGETS, Settings
from regretlab.studies.frontier.shard import PLACEBO, Venue

KEY = ["market", "policy", "epsilon", "horizon"]
BOUNDS = list(Interval._fields)
RIVALS = ("its placebo", "the middle price", "the paper's policy")


class Sales:
    """The runs of one market, policy and ε at the main horizon, by replicate."""

    def __init__(self, data: dict[str, pd.DataFrame], settings: Settings) -> None:
        self._cells = dict(iter(data["sales"].set_index("replicate").sort_index().groupby(KEY)))
        self._settings = settings

    def of(self, venue: Venue, policy: str, epsilon: float, horizon: int | None = None) -> pd.DataFrame:
        return self._cells[venue.label, policy, epsilon, horizon or self._settings.horizon]

    def rival(self, venue: Venue, policy: str, epsilon: float, rival: str) -> pd.Series:
        placebo, paper = (self.of(venue, name, epsilon).lost for name in (policy + PLACEBO, PAPERS[policy]))
        return dict(zip(RIVALS, (placebo, self.of(venue, policy, epsilon).middle, paper), strict=True))[rival]

    def break_even(self, policy: str, epsilon: float, horizons: list[int]) -> Interval:
        """Where the mean gain over the best flat price, and each end of its interval, turn positive."""
        cells = (self.of(HOME, policy, epsilon, horizon) for horizon in horizons)
        estimate, low, high = np.array([mean(runs.flat - runs.lost) for runs in cells]).T
        even = Interval(*(crossing(horizons, gains) for gains in (estimate, high, low)))
        return even._replace(low=1.0) if (high > 0).all() else even  # it may lie below the shortest horizon


def crossing(horizons: list[int], gains: np.ndarray) -> float:
    """The horizon from which gains stay positive, interpolated in its logarithm; ∞ if the last is not."""
    behind = np.flatnonzero(gains <= 0)
    if not len(behind):
        return float(horizons[0])
    if behind[-1] == len(horizons) - 1:
        return math.inf
    around = slice(behind[-1], behind[-1] + 2)
    return math.exp(np.interp(0, gains[around], np.log(horizons[around])))


def ratio(lost: pd.Series, rival: pd.Series) -> Interval:
    """The mean over the runs that both have."""
    return mean((lost / rival).dropna())


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    sales, runs = Sales(data, settings), data["sales"].eval("gain = flat - lost")
    runs = runs.assign(home=runs.market == HOME.label, final=runs.horizon == settings.horizon)
    even = [
        (p, e, TARGETS[p][e], *sales.break_even(p, e, settings.horizons())) for p, e in settings.targets()
    ]
    errors = [sales.of(venue, "private-doo", epsilon) for venue, epsilon in settings.coverages()]
    coverage = [(cell.market.iloc[0], cell.epsilon.iloc[0], *share(cell.error <= 1)) for cell in errors]
    return {
        "lost": _means(runs, "lost"),
        "gain": _means(runs[runs.home], "gain"),
        "flat": runs[runs.final].groupby("market", sort=False)[["flat", "middle"]].mean().reset_index(),
        "break-even": pd.DataFrame(even, columns=["policy", "epsilon", "target", *BOUNDS]),
        "ratios": pd.DataFrame(_ratios(sales, settings), columns=[*KEY[:3], "rival", *BOUNDS]),
        "errors": pd.concat([runs[:0], *errors])[["market", "epsilon", "error"]],
        "coverage": pd.DataFrame(coverage, columns=["market", "epsilon", *BOUNDS]),
        "audits": data["audits"],
    }


def _means(runs: pd.DataFrame, column: str) -> pd.DataFrame:
    key = [*KEY, "home", "final"]
    rows = [(*cell, len(values), *mean(values)) for cell, values in runs.groupby(key)[column]]
    return pd.DataFrame(rows, columns=[*key, "runs", *BOUNDS])


def _ratios(sales: Sales, settings: Settings) -> Iterator[tuple]:
    for venue, policy, epsilon, rival in product(
        settings.held_out, PAPERS, settings.held_out_epsilons, RIVALS
    ):
        lost = sales.of(venue, policy, epsilon).lost
        yield venue.label, policy, epsilon, rival, *ratio(lost, sales.rival(venue, policy, epsilon, rival))
