"""Lemmas EC.1 to EC.3 and EC.12, and our own claim that doubling the noise leaves Lemma EC.1 as it is."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval, exactly, largest, mean, share
from regretlab.evidence.runs import per_group
from regretlab.evidence.verdicts import Claim, Form, at_most
from regretlab.pricing.cubes import central_side

from .cases import ProofCase
from .plan import Settings

FAILURE = 0.05  # how the lemmas' O(1/T) is read
HALF = "half the bound"
DOUBLED = "twice the printed node noise"
OUR_CENTRAL = f"tests at times that grow by 1%; c₁ and c₁′ inferred; {DOUBLED}"


class Lemma(NamedTuple):
    name: str
    claim: str
    form: Form
    failure: str


STEPS = {  # by the column that holds each cube's worst ratio to the bound
    "noise": Lemma("Lemma EC.1", "lemma-ec1", "reconstructed", "a tree's noise exceeds 19 ln²(2T³)/ε"),
    "sampling": Lemma(
        "Lemma EC.2, repaired", "lemma-ec2", "repaired", "a sum or mean strays past EC.4 or EC.5"
    ),
    "noisy_means": Lemma(
        "Lemma EC.3", "lemma-ec3", "reconstructed", "a noisy mean or count strays past its bound"
    ),
    "length": Lemma(
        "EC.12, repaired", "equation-ec12", "repaired", "an epoch ends on fewer customers than EC.12 says"
    ),
}


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    names = {key: step.name for key, step in STEPS.items()}
    ratios = data["steps"].melt("case", list(STEPS), "step").replace({"step": names})
    slack = ratios.groupby(["case", "step"], sort=False).value.agg(least="min", most="max")
    return {"slack": slack.reset_index(), "split": _split(data["split"], settings)}


def _split(runs: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Regret per customer, by the terms of EC.17."""
    horizon, epsilon = settings.split_horizon, settings.split_epsilon
    keys, terms = ["market", "cubes"], ["learning", "privacy", "discretisation"]
    parts = runs.assign(total=runs[terms].sum(axis=1)).melt(keys, [*terms, "total"], "part")
    table = per_group(parts, [*keys, "part"], lambda regret: mean(regret / horizon), "value", sort=True)
    chosen = {m.label: central_side(horizon, m.dimension) ** m.dimension for m in settings.split_markets}
    return table.assign(theorem_cubes=table.market.map(chosen), horizon=horizon, epsilon=epsilon)


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    for key, step in STEPS.items():
        yield step_claim(data["steps"], key, step, settings.cases)
    yield tail_constant()


def any_cube(failed: pd.Series, cubes: int) -> Interval:
    """If a random cube fails with chance q, then some cube fails with a chance between q and J·q."""
    one = share(failed)
    return Interval(min(cubes * one.estimate, 1.0), one.low, min(cubes * one.high, 1.0))


def step_claim(runs: pd.DataFrame, key: str, step: Lemma, cases: list[ProofCase]) -> Claim:
    def worst_market(ratios: pd.Series) -> Interval:
        return largest(any_cube(ratios[runs.case == case.label] > 1, case.cubes) for case in cases)

    met = pd.DataFrame([case.hypotheses() for case in cases]).all()
    return Claim(
        claim=f"chen-miao-wang/{step.claim}",
        check=f"chance that in some cube {step.failure}",
        instance="purchase, the worst of the study's cases",
        form=step.form,
        rule=at_most(FAILURE),
        measured=worst_market(runs[key]),
        control=worst_market(2 * runs[key]),
        near_miss=HALF,
        hypotheses=met.to_dict(),
        event=runs[key].notna().mean(),
        figure="pricing-proof-slack",
        departures=f"{OUR_CENTRAL}; checked only at tests; each case sets its own grid",
        slack=1 / runs[key].max(),
    )


def tail_constant(constant: float = 19) -> Claim:
    """EC.2's second line, with doubled noise. It peaks where L steps up, so powers of two cover all T."""
    levels = np.arange(2, (10**34).bit_length() + 1)
    log = math.log(2) * (1 + 3 * (levels - 1))
    needed = (4 * levels * (np.sqrt(levels) + np.sqrt(log)) * np.sqrt(8 * log) / log**2).max()
    return Claim(
        claim="regretlab/doubled-noise-keeps-19",
        check="EC.2: the Laplace tail bound over 19 ln²(2T³)/ε",
        instance="2 ≤ T ≤ 10^34",
        form="repaired",
        rule=at_most(1),
        measured=exactly(needed / constant),
        control=exactly(needed / (constant / 2)),
        near_miss=HALF,
        departures=DOUBLED,
        slack=constant / needed,
    )
