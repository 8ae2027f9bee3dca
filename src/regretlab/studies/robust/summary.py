"""Tables of the `robust` study."""

from collections.abc import Callable

import pandas as pd

from regretlab.evidence.intervals import Interval, mean, share
from regretlab.studies.robust.plan import Settings

FITTED = ("REGULAR", "OUTSIDE")


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    runs = with_estimate(data["decisions"])
    bounded, decided = runs[runs.radius != "zero"], runs[runs.radius != "median"]
    return {
        "band": data["band"],
        "coverage": intervals(bounded, ["instance", "radius"], "covered", share),
        "gaps": intervals(decided, ["instance", "radius", "n"], "gap", mean),
        "lengths": intervals(runs[runs.radius == "paper"], ["instance", "n"], "allowance", mean),
        "losses": intervals(decided, ["instance", "radius", "n"], "loss", mean),
        "outcomes": outcomes(data["decisions"].query("radius == 'chi2'")),
    }


def with_estimate(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs.outcome.isin(FITTED)]


def intervals(
    runs: pd.DataFrame, keys: list[str], column: str, interval: Callable[..., Interval]
) -> pd.DataFrame:
    rows = [(*key, *interval(group[column])) for key, group in runs.groupby(keys, sort=False)]
    return pd.DataFrame(rows, columns=[*keys, *Interval._fields])


def outcomes(fits: pd.DataFrame) -> pd.DataFrame:
    """How many data sets ended in each way, from a row per data set."""
    counts = fits.groupby(["instance", "n"], sort=False).outcome.value_counts().unstack(fill_value=0)
    ordered = counts.reindex(columns=[*FITTED, "SINGULAR", "NO_ROOT"], fill_value=0)
    return ordered.rename(columns=str.lower).reset_index()
