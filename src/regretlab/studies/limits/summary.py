import numpy as np
import pandas as pd

from regretlab.evidence.intervals import mean, share
from regretlab.studies.limits.plan import Settings

CONDITION = ["instance", "radius", "freedom", "factor"]


def crossings(sizes: pd.DataFrame) -> pd.DataFrame:
    """The horizons from which on exploration ends in time, and the bound beats the trivial one."""

    def from_which_on(rows: pd.DataFrame, holds: pd.Series) -> float:
        always = holds[::-1].cummin()[::-1]
        return float(np.min(rows.horizon[always].to_numpy(), initial=np.inf))

    return pd.DataFrame(
        {
            "instance": name,
            "sigma": sigma,
            "usual": usual,
            "explored": from_which_on(rows, rows.tau < rows.horizon),
            "informative": from_which_on(rows, rows.ratio < 1),
        }
        for (name, sigma, usual), rows in sizes.groupby(["instance", "sigma", "usual"])
    )


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    sizes, noise = data["sizes"], []
    for condition, runs in data["misspecified"].groupby(CONDITION):
        measures = {"coverage": share(runs.error <= 1), "regret": mean(runs.regret / runs.uniform.mean())}
        key = dict(zip(CONDITION, condition, strict=True))
        noise += [{**key, "quantity": name, **value._asdict()} for name, value in measures.items()]
    return {
        "bounds": sizes[sizes.usual].iloc[::10],
        "crossings": crossings(sizes),
        "noise": pd.DataFrame(noise).assign(target=1 - settings.delta),
    }
