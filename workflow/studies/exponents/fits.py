"""The ranges over which exponents are fitted, beside the exponents that the article predicts."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from regretlab.evidence.runs import by_run, rows_of

from .plan import PRIVATE, Settings

LEARNT = 0.2  # a rate means something once regret is below this share of never cutting's
LEADS = 0.8  # a term of Theorem 1 leads once it makes up this share of central's regret
RATES = [("quadrisection", "T"), *product(PRIVATE, ("T", "1/ε"))]


class RateFit(NamedTuple):
    policy: str
    variable: str  # "T" or "1/ε"
    dimension: int
    predicted: float
    sizes: np.ndarray
    regrets: np.ndarray  # a row per replicate, a column per size
    wrong: np.ndarray  # the same for the near miss
    asymptotic: bool  # over the whole range


def predicted(policy: str, variable: str, d: int) -> float:
    """The abstract's local rate, and otherwise Theorem 1's first term in T and its second in 1/ε."""
    if variable == "T":
        return (d + 1) / (d + 2) if policy == "local" else (d + 2) / (d + 4)
    return 2 / (d + 2) if policy == "local" else 1.0


def fits(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[RateFit]:
    """In T over the fitted horizons, at the main ε; and in 1/ε at the longest horizon."""
    late = rows_of(data["leaps"], epsilon=settings.epsilon)
    late = late[late.horizon >= float(min(settings.fitted_horizons))]
    runs = {"T": (late, data["wrong_grids"])}
    if "budgets" in data:  # the headline does without them
        runs["1/ε"] = data["budgets"], data["wrong_noise"]
    never = data["baselines"].set_index("dimension").never
    for d, (policy, variable) in product(settings.dimensions, (rate for rate in RATES if rate[1] in runs)):
        sound, missed = (_sized(rows_of(t, policy=policy, dimension=d), variable) for t in runs[variable])
        (sizes, regrets), (_, wrong) = (by_run(rows, "size", "regret") for rows in (sound, missed))
        means = sound.groupby(["horizon", "size"]).regret.mean().droplevel("size")
        plain = rows_of(late, policy="quadrisection", dimension=d).groupby("horizon").regret.mean()
        horizons, own = means.index.to_numpy(), means.to_numpy()
        asymptotic = is_asymptotic(policy, variable, own, plain[horizons].to_numpy(), never[d] * horizons)
        yield RateFit(policy, variable, d, predicted(policy, variable, d), sizes, regrets, wrong, asymptotic)


def is_asymptotic(policy: str, variable: str, own: np.ndarray, plain: np.ndarray, never: np.ndarray) -> bool:
    """Whether the policy has learnt and, for central, whether the term that is being measured leads.

    Where the other term matters, central's slope is lower than predicted, and an upper bound would pass
    whatever the rate. `plain` and `never` are the regrets without privacy and without cuts.
    """
    share = plain / own if variable == "T" else 1 - plain / own
    return bool((own <= LEARNT * never).all() and (policy != "central" or (share >= LEADS).all()))


def _sized(runs: pd.DataFrame, variable: str) -> pd.DataFrame:
    return runs.assign(size=runs.horizon if variable == "T" else 1 / runs.epsilon)
