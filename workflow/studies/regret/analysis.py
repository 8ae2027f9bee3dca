"""Our own claims on regret with the practical radius. `leaping` has those on the theorems."""

from collections.abc import Iterator

import pandas as pd

from regretlab.evidence.rates import rate
from regretlab.evidence.runs import rows_of
from regretlab.evidence.verdicts import Claim, at_least

from ..common import growth
from ..common.growth import AFTER_TWO_THIRDS, SQUARE_ROOT, last_decade, span
from ..common.trials import COMMIT
from . import leaping
from .plan import Settings


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    return leaping.tables(data) | (growth.growth_tables(data["play"]) if "play" in data else {})


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    yield from leaping.claims(data, settings)
    if (runs := data.get("play")) is None:  # only the headline was run
        return
    yield from growth.growth_claims(runs, settings, "regret-growth")
    if "linear" in settings.instances and "greedy" in settings.policies:
        yield greedy_claim(rows_of(runs, part="policies", instance="linear"))


def greedy_claim(runs: pd.DataFrame) -> Claim:
    """What optimism buys on the linear model: with a radius of 0, DOO settles on a wrong action."""
    rounds, regret = last_decade(runs, "greedy")
    return Claim(
        claim="regretlab/greedy-loses-linearly",
        check="exponent in N of greedy's regret",
        instance="linear",
        form="practical",
        rule=at_least(1, SQUARE_ROOT.tolerance),
        measured=rate(rounds, regret),
        control=rate(*last_decade(runs, COMMIT)),
        near_miss=AFTER_TWO_THIRDS,
        figure="regret-growth",
        departures=f"short warm-up; N from {span(rounds)}",
    )
