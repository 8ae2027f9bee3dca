"""Lemmas 3 to 6 and the lower bound. We hold their proofs only, so a row checks a step of a proof."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval, exactly, mean
from regretlab.evidence.runs import per_group
from regretlab.evidence.verdicts import Bound, Claim, at_least, at_most

from .exact import HALF, STEPS, ExactStep
from .family import FLAT_BEST, Cube, best_price, hypotheses, loss, regret_floor
from .plan import Settings

FAMILY = "the family is inferred from EC.18, EC.19 and the proof of Lemma 5"
GRIDS = [Cube(dimension, side) for dimension in (1, 2, 3) for side in (1, 2, 4, 8)]
SHOWN = Cube(dimension=1, side=4)
ROUNDING = 1e-6  # losses near 1e-7 are differences of revenues near 0.2
ENDS = list(Interval._fields)


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    prices = SHOWN.threshold + SHOWN.core * np.linspace(-0.3, 0.3, 121)
    losses = {
        "offset": (prices - FLAT_BEST) / SHOWN.core,
        "flat": loss(0.0, prices) / SHOWN.core**2,
        "bumped": loss(SHOWN.core, prices) / SHOWN.core**2,
    }
    places = np.linspace(0, 1, 101)
    shifts = (FLAT_BEST - best_price(np.minimum(places, 1 - places) * SHOWN.width)) / SHOWN.width
    return {
        "regret": mean_regrets(data["regrets"]),
        "information": data["information"],
        "losses": pd.DataFrame(losses).assign(width=SHOWN.width),
        "shifts": pd.DataFrame({"place": places, "shift": shifts}),
    }


def mean_regrets(runs: pd.DataFrame) -> pd.DataFrame:
    table = per_group(runs, ["policy", "horizon", "dimension", "epsilon"], mean, "regret", sort=True)
    return table.assign(floor=list(map(regret_floor, table.horizon, table.dimension, table.epsilon)))


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    yield from map(step_claim, STEPS)
    yield information_claim(data["information"])
    yield floor_claim(mean_regrets(data["regrets"]))


def step_claim(step: ExactStep) -> Claim:
    rule, worst = (at_most, max) if step.is_upper else (at_least, min)
    value = worst(step.ratio(cube, step.divisor) for cube in GRIDS)
    wrong = worst(step.ratio(cube, step.wrong_divisor) for cube in GRIDS)
    return Claim(
        claim=f"chen-miao-wang/{step.claim}",
        check=step.check,
        instance="hard, the worst of d = 1 to 3 and h = 1 to 1/8",
        form=step.form,
        rule=rule(1, ROUNDING),
        measured=exactly(value),
        control=exactly(wrong),
        near_miss=step.near_miss,
        hypotheses=hypotheses(),
        figure=step.figure,
        departures=FAMILY,
        slack=1 / value if step.is_upper else value,
    )


def information_claim(table: pd.DataFrame) -> Claim:
    """At the smallest budget, where the bound is closest."""
    row = table.loc[table.epsilon.idxmin()]
    return Claim(
        claim="chen-miao-wang/lemma-4",
        check="EC.24: symmetric divergence of one local report over its bound",
        instance=f"hard, d = 1, J = {row.cubes:g}, price 1, ε = {row.epsilon:g}",
        form="reconstructed",
        rule=at_most(1),
        measured=Interval(*row[ENDS] / row.bound),
        control=Interval(*row[ENDS] / (row.bound / 2)),
        near_miss=HALF,
        hypotheses={**hypotheses(), "the report is ε-private": bool(row.spent <= row.epsilon + ROUNDING)},
        bound=Bound(row.bound, row.trivial, "the divergence of a report with no noise"),
        departures=f"ε is the total budget, which the supplement calls 2ε; {FAMILY}",
        slack=row.bound / row.estimate,
    )


def floor_claim(table: pd.DataFrame) -> Claim:
    """The bound covers every private policy, ours included. At a large ε the floor is 0, and is left out."""
    ratios = table[ENDS].div(table.floor.where(table.floor > 0), axis=0)
    least = ratios.groupby(table.policy).min()
    return Claim(
        claim="chen-miao-wang/local-lower-bound",
        check="regret of our local policy over the floor that the repaired steps give",
        instance="hard, the closest of the study's horizons, dimensions and budgets",
        form="reconstructed",
        rule=at_least(1),
        measured=Interval(*least.loc["local"]),
        control=Interval(*least.loc["quadrisection"]),
        near_miss="the same search without privacy, which the floor does not bind",
        hypotheses={**hypotheses(), "ε is small enough for a floor above 0": bool(np.any(table.floor > 0))},
        departures=f"the floor's constant is ours; {FAMILY}",
        slack=least.estimate["local"],
    )
