"""From which horizon the repaired bounds say something, and whether a radius covers under heavy tails."""

from collections.abc import Iterator

import pandas as pd

from regretlab.evidence.intervals import mean, share
from regretlab.evidence.runs import per_group, rows_of
from regretlab.evidence.verdicts import Bound, Claim, Form, at_least

from ..common.filing import ALL_OF_THETA
from . import sizes
from .plan import Settings
from .shard import HALVED

RADII: dict[str, tuple[Form, str]] = {
    "logdet": ("practical", "our practical radius"),
    "paper": ("repaired", "the radius (14)"),
    "lemma4": ("reconstructed", "the radius of Lemma 4(I)"),
}


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    runs, keys = data["misspecified"], ["instance", "radius", "freedom", "factor"]
    whole = runs.eval("whole = last_radius >= whole_radius").groupby(keys).whole.all()
    coverage = per_group(runs, keys, lambda errors: share(errors <= 1), "error", sort=True)
    return {
        "crossings": sizes.crossings(sorted(settings.bounded), settings.delta),
        "coverage": coverage.join(whole, on=keys).assign(target=1 - settings.delta, rounds=settings.horizon),
        "regret": per_group(runs, keys, mean, "regret", sort=True),
    }


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    """The paper's radii are as wide on one instance as on the other, so each gets one row."""
    for (name, radius), runs in data["misspecified"].groupby(["instance", "radius"]):
        if radius == "logdet" or name == max(settings.instances):
            yield heavy_tail_claim(runs, settings.delta)


def heavy_tail_claim(runs: pd.DataFrame, delta: float) -> Claim:
    """For one instance and radius, at the heaviest tail. A set is smallest beside Θ in the last round."""
    freedom, name = runs.freedom.min(), runs.radius.iloc[0]
    form, radius = RADII.get(name, ("practical", f"the radius {name}"))
    full, halved = (rows_of(runs, freedom=freedom, factor=factor) for factor in (1, HALVED))
    return Claim(
        claim="regretlab/robust-to-heavy-tails",
        check=f"share of runs that {radius} covers in every round, with Student noise of {freedom:g} degrees",
        instance=runs.instance.iloc[0],
        form=form,
        rule=at_least(1 - delta),
        measured=share(full.error <= 1),
        control=share(halved.error <= 1),
        near_miss="DOO with half the radius",
        bound=Bound(full.last_radius.median(), full.whole_radius.median(), ALL_OF_THETA),
        slack=1 / full.error.quantile(1 - delta),
        figure="limits-noise",
        departures="outside Assumption 1′, where the paper promises nothing; short warm-up",
    )
