"""Lemmas 3 to 6 and the lower bound. We hold their proofs only, so a row checks a step of a proof.

A lower bound covers every policy, and a simulation only a few: `supported` here means "consistent with". It
predicts no exponent over a finite range either, since a policy may start far above it and fall towards it.
"""

import math
from collections.abc import Iterator

import pandas as pd

from regretlab.evidence.intervals import Interval, exactly
from regretlab.evidence.verdicts import EXACT, Claim, at_least, at_most
from regretlab.studies.lower_bound.exact import worst_cases
from regretlab.studies.lower_bound.plan import Settings
from regretlab.studies.lower_bound.shard import CLAIRVOYANT
from regretlab.studies.lower_bound.summary import mean_regrets

FAMILY = "the family is inferred from EC.18, EC.19 and the proof of Lemma 5"
GRIDS = "hard, d = 1 to 3, h = 1 to 1/8"
ENDS = ["estimate", "low", "high"]


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    yield from _exact()
    yield from _information(data["information"])
    yield from _consistency(mean_regrets(data["regrets"]))


def _exact() -> Iterator[Claim]:
    for check, form, value in worst_cases():
        is_ratio = check.rule.predicted == 1
        yield Claim(
            f"chen-miao-wang/{check.claim}",
            check.text,
            GRIDS,
            form,
            rule=check.rule,
            measured=exactly(value),
            control=EXACT,
            figure="lower-bound-steps",
            departures=FAMILY,
            slack=(1 / value if check.rule.kind == "at-most" else value) if is_ratio else math.nan,
        )
    yield Claim(
        "chen-miao-wang/lemma-6",
        "EC.25, last step: the bound by φ/4, where φ is defined only in the main text",
        GRIDS,
        "printed",
        rule=at_least(0),
        measured=None,
        control=EXACT,
        figure="lower-bound-steps",
    )


def _information(table: pd.DataFrame) -> Iterator[Claim]:
    for epsilon, rows in table.groupby("epsilon"):
        sound, control = (rows.set_index("arm").loc[arm] for arm in ("sound", "control"))
        yield Claim(
            "chen-miao-wang/lemma-4",
            "EC.24: symmetric divergence of one local report over its bound (control: almost no noise)",
            f"hard, d = 1, J = {sound.cubes:g}, price 1, ε = {epsilon:g}",
            "printed",
            rule=at_most(1),
            measured=Interval(*sound[ENDS] / sound.bound),
            control=Interval(*control[ENDS] / control.bound),
            figure="lower-bound-information",
            departures=f"ε is the total budget, which the paper calls 2ε; {FAMILY}",
            slack=sound.bound / sound.estimate,
            vacuous=bool(sound.bound >= sound.trivial),
        )


def _consistency(table: pd.DataFrame) -> Iterator[Claim]:
    """At a large ε the floor is 0 and says nothing, so those horizons are left out."""
    ratios = table[ENDS].div(table.floor.where(table.floor > 0), axis=0)
    least = ratios.groupby([table.dimension, table.epsilon, table.policy]).min()
    for (dimension, epsilon, policy), ends in least.iterrows():
        if policy != CLAIRVOYANT:
            yield Claim(
                "chen-miao-wang/local-lower-bound",
                f"consistency only: regret of '{policy}' over the lemmas' floor, at the closest horizon",
                f"hard, d = {dimension}, ε = {epsilon:g}",
                "reconstructed",
                rule=at_least(1),
                measured=Interval(*ends),
                control=Interval(*least.loc[dimension, epsilon, CLAIRVOYANT]),
                figure="lower-bound-regret",
                departures=f"the constant is ours, from the repaired Lemmas 3 to 6; {FAMILY}",
                slack=ends.estimate,
                vacuous=bool(ends.isna().all()),
            )
