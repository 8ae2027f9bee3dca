"""How regret grows with the practical radius: the tables and claims of the regret and applications studies.

An exponent in N is fitted to the regret after the warm-up, over the last three checkpoints (a decade). The
regret is first divided by the power of ln N that the claim allows, and so is that of the near miss.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from regretlab.catalogue.model_files import is_compiled_policy
from regretlab.evidence.intervals import BAND, positive_mean
from regretlab.evidence.rates import has_settled, rate, slope
from regretlab.evidence.runs import by_run, per_group, rows_of
from regretlab.evidence.verdicts import Claim, at_most
from regretlab.registry import label

from .cases import make_case
from .data_sets import is_least_squares
from .trials import COMMIT, EARLY_COMMIT, LOGARITHMIC, OnlineSettings

SQUARE_ROOT = at_most(0.5, tolerance=0.05)  # a third of the way to explore-then-commit's 2/3
NO_POWER = at_most(0, tolerance=0.1)  # a fifth of the way to √N
DRIFT = 0.1  # two successive local slopes that differ by more are a crossover, not a rate
LEAST_POWER = 1 / 3  # (ln N)² has a smaller slope from N = 500 on
AFTER_TWO_THIRDS = "explore-then-commit, which explores for N^(2/3) rounds"
AFTER_ROOT = "explore-then-commit, exploring for only √N rounds"
PRACTICAL = "log-determinant radius; short warm-up"  # how our DOO departs from the paper's
LAZY = f"{PRACTICAL}; refits at each 10% of growth, with a Newton step a round between them"
IN_PYTHON = "a policy in Python; as many first rounds are left out as DOO's warm-up has"

band = partial(positive_mean, confidence=BAND)


def growth_tables(runs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Mean regret, and how many runs had a refit that left Θ, met a singular V, or found no root."""
    played, keys = rows_of(runs, part="policies"), ["instance", "series"]
    growth = per_group(played, [*keys, "rounds"], band, "regret")
    irregular = played.groupby([*keys, "replicate"], sort=False)[["outside", "singular", "no_root"]].any()
    return {
        "growth": growth.assign(logarithmic=growth.instance.isin(LOGARITHMIC)),
        "irregular": irregular.assign(runs=1).groupby(keys, sort=False).sum().reset_index(),
    }


def growth_claims(runs: pd.DataFrame, settings: OnlineSettings, figure: str) -> Iterator[Claim]:
    """One rate for DOO on each instance, and √N for each policy of a user's, wherever it played."""
    listed = {label(name): name for name in settings.instances}
    files = {policy.stem: policy for policy in settings.policies if isinstance(policy, Path)}
    for instance, own in runs[runs.part.isin(["policies", "control"])].groupby("instance", sort=False):
        source = listed.get(instance) or listed[instance.rpartition(", ")[0]]  # as in "linear, 64 actions"
        newton_step_is_a_refit = is_least_squares(make_case(source))
        departures = PRACTICAL if newton_step_is_a_refit else LAZY
        if instance in LOGARITHMIC:
            yield logarithmic_claim(own, figure, departures)
        elif instance in listed:
            yield square_root_claim(own, "doo", figure, departures)
        played = rows_of(own, part="policies")
        for policy in sorted(files.keys() & set(played.series)):
            is_compiled = is_compiled_policy(files[policy])
            yield square_root_claim(played, policy, figure, departures if is_compiled else IN_PYTHON)


def square_root_claim(runs: pd.DataFrame, policy: str, figure: str, departures: str) -> Claim:
    """On one instance. The radius grows as √ln N, and the potential adds another √ln N."""
    (rounds, regret), (_, plain) = last_decade(runs, policy, logs=1), last_decade(runs, policy)
    return Claim(
        claim="regretlab/square-root-regret",
        check=f"exponent in N of {policy}'s regret over ln N",
        instance=runs.instance.iloc[0],
        form="practical",
        rule=SQUARE_ROOT,
        measured=rate(rounds, regret),
        control=rate(*last_decade(runs[runs.rounds <= rounds[-1]], COMMIT, logs=1)),
        near_miss=AFTER_TWO_THIRDS,
        hypotheses={"regret is more than logarithmic": slope(rounds, plain.mean(axis=0)) > LEAST_POWER},
        figure=figure,
        departures=f"{departures}; N from {span(rounds)}",
        asymptotic=has_settled(rounds, regret, DRIFT),
    )


def logarithmic_claim(runs: pd.DataFrame, figure: str, departures: str) -> Claim:
    """On one instance. Regret is of order ρ² ln N at most, and the practical ρ² grows as ln N."""
    rounds, regret = last_decade(runs, "doo", logs=2)
    return Claim(
        claim="regretlab/logarithmic-regret",
        check="exponent in N of doo's regret over (ln N)²",
        instance=runs.instance.iloc[0],
        form="practical",
        rule=NO_POWER,
        measured=rate(rounds, regret),
        control=rate(*last_decade(rows_of(runs, part="control"), EARLY_COMMIT, logs=2)),
        near_miss=AFTER_ROOT,
        figure=figure,
        departures=f"{departures}; N from {span(rounds)}",
    )


def last_decade(runs: pd.DataFrame, policy: str, logs: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """A policy's last three checkpoints, and each run's regret there over (ln N)^logs."""
    rounds, regret = by_run(rows_of(runs, series=policy), "rounds", "regret")
    return rounds[-3:], regret[:, -3:] / np.log(rounds[-3:]) ** logs


def span(sizes: np.ndarray) -> str:
    return f"{sizes[0]:,.0f} to {sizes[-1]:,.0f}"
