"""The repaired Corollary 3, Lemma 6, and our summed form of Assumption 3."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import exactly, share
from regretlab.evidence.runs import per_group, rows_of
from regretlab.evidence.verdicts import Claim, at_least, at_most
from regretlab.parametric.warm_up import exploration_of

from ..common.cases import make_case
from .plan import Settings
from .potential import both_sides, grams
from .shard import ROUNDING

ARMS, TURNS = 3, 100


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    keys, forms = ["instance", "floor"], ["printed", "repaired"]
    runs = data.get("explorations", pd.DataFrame(columns=[*keys, "needed", *forms]))
    lengths = runs.melt([*keys, "needed"], forms, "form", "tau")
    reached = per_group(lengths, [*keys, "form", "tau"], lambda group: share(group.needed <= group.tau))
    return {"exploration": reached.assign(target=1 - settings.delta)}


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    if "explorations" in data:
        yield exploration_claim(data["explorations"], settings.delta)
    yield potential_claim()
    if "secants" in data:
        yield from (secant_claim(runs, settings) for _, runs in data["secants"].groupby("instance"))


def exploration_claim(table: pd.DataFrame, delta: float) -> Claim:
    """On the first instance, at the highest floor, where the printed length falls furthest short."""
    name, floor = table.instance.iloc[0], table.floor.max()
    runs, case = rows_of(table, instance=name, floor=floor), make_case(name)
    return Claim(
        claim="cao-gao/corollary-3",
        check=f"share of uniform explorations that reach λ₀ = {floor:g} by round τ₁",
        instance=name,
        form="repaired",
        rule=at_least(1 - delta),
        measured=share(runs.needed <= runs.repaired),
        control=share(runs.needed <= runs.repaired / 2),
        near_miss="half the length",
        hypotheses={
            "E[∇f∇fᵀ] has full rank": exploration_of(case).low > 0,
            "‖∇f‖ ≤ κ_f": runs.longest_gradient.max() <= case.constants.kappa_f + ROUNDING,
        },
        slack=runs.repaired.iloc[0] / np.quantile(runs.needed, 1 - delta, method="higher"),
        figure="proof-steps-exploration",
        departures="a round is one customer" if case.model.arrivals else "",
    )


def potential_claim() -> Claim:
    """Arms played in turn make det V as large as it can be, so little is lost in the lemma's proof."""
    rows, tau = np.tile(np.eye(ARMS), (TURNS, 1)), ARMS + 1
    sums, bounds = both_sides(rows, tau, kappa_f=1)
    return Claim(
        claim="cao-gao/lemma-6",
        check=f"largest ratio of the sum to its bound, from τ = {tau} and for N up to {len(rows)}",
        instance=f"{ARMS} arms played in turn",
        form="printed",
        rule=at_most(1),
        measured=exactly(max(sums / bounds)),
        control=exactly(max(sums / (bounds / 2))),
        near_miss="half the bound",
        hypotheses={
            "‖∇f‖ ≤ κ_f = 1": np.linalg.norm(rows, axis=1).max() <= 1,
            "λ_min(V_τ) ≥ λ₀ = 1": np.linalg.eigvalsh(grams(rows)[tau - 2])[0] >= 1,
        },
        slack=min(bounds / sums),
    )


def secant_claim(runs: pd.DataFrame, settings: Settings) -> Claim:
    name = runs.instance.iloc[0]
    alpha = make_case(name).constants.alpha
    return Claim(
        claim="regretlab/summed-assumption-3",
        check="share of runs in which Assumption 3, summed over the design, holds in every round",
        instance=name,
        form="practical",
        rule=at_least(1 - settings.delta),
        measured=share(runs.summed >= alpha),
        control=share(runs.each >= alpha),
        near_miss="the printed assumption, at each observation",
        slack=runs.summed.quantile(settings.delta) / alpha,
        departures=f"a grid stands for Θ; log-determinant radius; short warm-up; N = {settings.horizon:,}",
    )
