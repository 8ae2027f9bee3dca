"""The fitted exponents, beside those that the article predicts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval
from regretlab.evidence.rates import rate
from regretlab.studies.exponents.plan import Settings
from regretlab.studies.exponents.shard import NEVER

EXCESS = "central excess"  # central's regret beyond that of quadrisection, on the same cubes
LEARNT = 0.2  # a rate means something once regret is below this share of never cutting's


class Fit(NamedTuple):
    policy: str
    variable: str  # "T" or "1/ε"
    dimension: int
    predicted: float
    sizes: np.ndarray
    regrets: np.ndarray  # a row per replicate, a column per size
    learnt: bool  # over the whole range

    def exponent(self) -> Interval:
        return rate(self.sizes, self.regrets)


def predicted_in_horizon(policy: str, d: int) -> float:
    """The local upper bound, Theorem 1's second term for the excess, and otherwise its first."""
    return {"local": (d + 1) / (d + 2), EXCESS: d / (d + 4), NEVER: 1.0}.get(policy, (d + 2) / (d + 4))


def predicted_in_privacy(policy: str, d: int) -> float:
    return 2 / (d + 2) if policy == "local" else 1.0


def with_excess(runs: pd.DataFrame) -> pd.DataFrame:
    keys = ["dimension", "horizon", "replicate"]
    plain = runs[runs.policy == "quadrisection"].set_index(keys).regret.rename("plain")
    central = runs[runs.policy == "central"].join(plain, on=keys)
    excess = central.assign(policy=EXCESS, regret=central.regret - central.plain)
    return pd.concat([runs, excess], ignore_index=True).drop(columns="plain")


def fits(runs: pd.DataFrame, settings: Settings) -> Iterator[Fit]:
    """In T from `fit_from` on, at the main ε; and in 1/ε at the longest horizon.

    Central's whole regret is fitted on the smaller half of the budgets, where it is steepest in 1/ε.
    """
    runs = with_excess(runs)
    tight = settings.epsilons[: max(2, len(settings.epsilons) // 2)]
    for d, rows in runs.assign(privacy=1 / runs.epsilon).groupby("dimension"):
        never = rows[rows.policy == NEVER].groupby("horizon").regret.mean()
        late = rows[(rows.epsilon == settings.epsilon) & (rows.horizon >= settings.fit_from)]
        last = rows[rows.horizon == max(settings.horizons)]
        ranges = [
            *((name, "T", late, "horizon", predicted_in_horizon) for name in late.policy.unique()),
            *((name, "1/ε", last, "privacy", predicted_in_privacy) for name in (EXCESS, "local")),
            ("central", "1/ε", last[last.epsilon.isin(tight)], "privacy", predicted_in_privacy),
        ]
        for policy, variable, part, size, predict in ranges:
            wide = part[part.policy == policy].pivot(index="replicate", columns=size, values="regret")
            whole = part[part.policy == ("central" if policy == EXCESS else policy)]
            learnt = (whole.regret / whole.horizon.map(never)).groupby(whole[size]).mean().max() <= LEARNT
            yield Fit(
                policy, variable, d, predict(policy, d), wide.columns.to_numpy(float), wide.to_numpy(), learnt
            )
