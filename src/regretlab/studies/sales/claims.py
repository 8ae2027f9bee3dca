"""This project's own claims on the log. The fitted demand stands in for the truth in all of them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval, bootstrap, mean, share
from regretlab.evidence.verdicts import Claim, at_least, at_most
from regretlab.studies.sales.plan import Settings

FITTED_TRUTH = "the fitted demand stands in for the truth"
NOT_PRIVATE = "quadrisection"
MATERIAL = 0.1  # a change in loss of less than a tenth counts as none


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    instance = "own-log" if settings.log else "apple"
    yield from _prices(data["redrawn"].query("answered"), settings.options.delta, instance)
    longest = data["selling"][data["selling"].customers == max(settings.customers)]
    for policy, runs in longest.groupby("policy", sort=False):
        losses = runs.pivot(index="replicate", columns=["placebo", "epsilon"], values="loss")
        yield from _policy(str(policy), losses, max(settings.customers), instance)


def _prices(logs: pd.DataFrame, delta: float, instance: str) -> Iterator[Claim]:
    """Controls: the plug-in estimate taken as a promise, and personal prices given to the wrong customers."""
    yield Claim(
        "regretlab/sales-certificate",
        "share of redrawn logs in which every customer's robust price earns its certified revenue",
        instance,
        "practical",
        rule=at_least(1 - delta),
        measured=share(logs.certificate_held),
        control=share(logs.estimate_held),
        figure="sales-prices",
        departures=FITTED_TRUTH,
        slack=(logs.robust / logs.certified).mean(),
    )
    yield Claim(
        "regretlab/sales-personal-prices",
        "percent more revenue from plug-in prices than from the best flat price, both set from a redrawn log",
        instance,
        "practical",
        rule=at_least(0.0),
        measured=mean(100 * (logs.plugin / logs.flat - 1)),
        control=mean(100 * (logs.shuffled / logs.flat - 1)),
        figure="sales-prices",
        departures=FITTED_TRUTH,
    )


def _policy(policy: str, losses: pd.DataFrame, customers: int, instance: str) -> Iterator[Claim]:
    """Each control compares a loss with itself, on other runs, so that its true ratio is 1."""
    real, placebo = losses[False], losses[True]
    strict, loose = min(real.columns), max(real.columns)
    budget = "" if policy == NOT_PRIVATE else f" at ε = {loose:g}"
    yield Claim(
        "regretlab/sales-learning",
        f"loss of {policy}{budget} over that of its placebo, with {customers:,} customers",
        instance,
        "practical",
        rule=at_most(1 - MATERIAL),
        measured=_ratio(real[loose], placebo[loose]),
        control=_ratio(np.roll(placebo[loose], 1), placebo[loose]),
        figure="sales-privacy",
        departures=FITTED_TRUTH,
    )
    if policy != NOT_PRIVATE and strict < loose:
        yield Claim(
            "regretlab/sales-privacy-cost",
            f"loss of {policy} at ε = {strict:g} over its loss{budget}, with {customers:,} customers",
            instance,
            "practical",
            rule=at_least(1 + MATERIAL),
            measured=_ratio(real[strict], real[loose]),
            control=_ratio(np.roll(real[loose], 1), real[loose]),
            figure="sales-privacy",
            departures=FITTED_TRUTH,
        )


def _ratio(above: pd.Series | np.ndarray, below: pd.Series) -> Interval:
    return bootstrap(lambda runs: np.divide(*runs.mean(axis=0)), np.column_stack([above, below]))
