"""Tables of the `approximation` study."""

import pandas as pd

from regretlab.evidence.intervals import mean
from regretlab.studies.approximation.plan import Settings
from regretlab.studies.robust.summary import intervals, outcomes

QUANTITIES = ["width", "ellipsoid_gap", "linear_gap", "escape", "paper_radius", "chi2_radius"]


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    runs = data["gaps"]
    later = runs[~runs.is_first].melt(["instance", "n"], QUANTITIES, "quantity").dropna()
    curved = data["curved_loss"].melt("rho", ["gap", "width"], "quantity")
    unconfined = runs.confined.eq(0).groupby([runs.instance, runs.n]).sum().rename("not_confined")
    return {
        "gaps": intervals(later, ["instance", "quantity", "n"], "value", mean),
        "curved-loss": intervals(curved, ["quantity", "rho"], "value", mean),
        "parabola": data["parabola"],
        "shapes": data["shapes"],
        "outcomes": outcomes(runs).join(unconfined, on=["instance", "n"]),
    }
