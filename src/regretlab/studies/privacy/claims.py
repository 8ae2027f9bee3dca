"""What short horizons show. Each policy is judged where it should do best: most customers, largest ε."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval, bootstrap, mean
from regretlab.evidence.verdicts import Claim, at_least, at_most
from regretlab.studies.privacy.plan import Settings
from regretlab.studies.privacy.summary import learnt

MUCH, LITTLE = 0.5, 0.25  # shares of a placebo's regret


def claims(data: Mapping[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    horizon, epsilon = max(settings.horizons), max(settings.epsilons)
    longest = data["private"].query("horizon == @horizon").set_index("replicate").sort_index()
    for market, rows in data["baselines"].query("horizon == @horizon").groupby("market"):
        baseline = rows.set_index("replicate").sort_index()
        yield _learns("quadrisection", f"{market}, T = {horizon:,}", baseline)
        for policy, runs in longest[longest.market == market].groupby("policy"):
            best, where = runs[runs.epsilon == epsilon], f"{market}, T = {horizon:,}, ε = {epsilon:g}"
            if policy in ("central", "local"):
                yield from _falls_short(policy, where, best, baseline)
            else:
                yield _learns(policy, where, best)
            if policy == "central" and len(settings.epsilons) > 1:
                yield _placebo_tradeoff(f"{market}, T = {horizon:,}", runs, baseline)


def _learns(policy: str, where: str, runs: pd.DataFrame) -> Claim:
    return Claim(
        "regretlab/beats-placebo",
        f"{policy}: share of its placebo's regret that it avoids",
        where,
        "practical",
        rule=at_least(MUCH),
        measured=learnt(runs),
        control=learnt(runs, "placebo"),
        figure="privacy-learning",
    )


def _falls_short(policy: str, where: str, runs: pd.DataFrame, baseline: pd.DataFrame) -> Iterator[Claim]:
    yield Claim(
        "regretlab/little-better-than-placebo",
        f"{policy}: share of its placebo's regret that it avoids",
        where,
        "practical",
        rule=at_most(LITTLE),
        measured=learnt(runs),
        control=learnt(baseline),
        figure="privacy-learning",
    )
    yield Claim(
        "regretlab/worse-than-flat-price",
        f"{policy}: percent regret minus that of the best flat price",
        where,
        "practical",
        rule=at_least(0),
        measured=mean(runs.lost - baseline.flat),
        control=mean(0 - baseline.flat),  # the clairvoyant seller loses nothing
        figure="privacy-tradeoff",
    )


def _placebo_tradeoff(where: str, runs: pd.DataFrame, baseline: pd.DataFrame) -> Claim:
    """The control is a placebo that ε cannot move, the one that never cuts."""
    tight, loose = (runs[runs.epsilon == epsilon] for epsilon in (runs.epsilon.min(), runs.epsilon.max()))

    def share_of_fall(before: pd.Series, after: pd.Series) -> Interval:
        falls = np.column_stack([before - after, tight.lost - loose.lost])
        return bootstrap(lambda rows: rows[:, 0].mean() / rows[:, 1].mean(), falls)

    return Claim(
        "regretlab/tradeoff-without-learning",
        "central: share of its fall in regret, from the least ε to the largest, that its placebo also shows",
        where,
        "practical",
        rule=at_least(MUCH),
        measured=share_of_fall(tight.placebo, loose.placebo),
        control=share_of_fall(baseline.placebo, baseline.placebo),
        figure="privacy-tradeoff",
    )
