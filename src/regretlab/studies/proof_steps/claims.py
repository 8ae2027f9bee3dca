"""An inequality that should hold on every run is judged by its worst case; a probability, by its interval."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import exactly, proportion, share
from regretlab.evidence.verdicts import EXACT, Claim, at_least, at_most
from regretlab.studies.proof_steps.assumptions import ALPHA_F
from regretlab.studies.proof_steps.cases import make_case
from regretlab.studies.proof_steps.exact import FIGURE, FORMS, ROUNDING, exact_claims
from regretlab.studies.proof_steps.plan import Settings

PLAY = "DOO with the logdet radius and a short warm-up"
ASSUMPTIONS, POTENTIAL = "proof-steps-assumptions", "proof-steps-potential"


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    if "exploration" in data:
        yield from corollary_3(data["exploration"], settings.delta)
    for name, runs in data["trajectories"].groupby("instance"):
        yield from assumptions_3_and_4(name, runs)
        yield from assumption_5_and_lemma_5(name, runs)
        yield lemma_6(name, runs)
        if not make_case(name).constants.hessian_f:
            yield from lemma_7(name, runs.drop_duplicates("replicate"), settings.delta)
            if name != "queue":
                yield from lemma_8(name, runs)
    gap = exactly((data["tightness"].expected / data["tightness"].d - 1).abs().max())
    check = "largest relative gap between the expected squared error and σ²d"
    yield Claim("cao-gao/section-ec2.4", check, "linear", "printed", at_most(0, ROUNDING), gap, EXACT, FIGURE)
    yield from exact_claims()


def corollary_3(table: pd.DataFrame, delta: float) -> Iterator[Claim]:
    for (name, floor), rows in table[table.floor.isin(table.floor.agg(["min", "max"]))].groupby(
        ["instance", "floor"]
    ):
        reached = {row.form: proportion(row.reached, row.runs) for row in rows.itertuples()}
        for form in FORMS:
            yield Claim(
                "cao-gao/corollary-3",
                f"share of uniform explorations that reach λ₀ = {floor:g} by round τ₁",
                name,
                form,
                at_least(1 - delta),
                reached[form],
                reached["control"],
                "proof-steps-exploration",
                departures={"rank-one-iid": "a grid stands for Θ", "queue": "a round is one customer"}.get(
                    name, ""
                ),
            )


def assumptions_3_and_4(name: str, runs: pd.DataFrame) -> Iterator[Claim]:
    known, inside = make_case(name).constants, runs[runs.inside]
    checks = {
        "printed": ("at one observation and a random θ in Θ", runs.alpha_pointwise),
        "repaired": ("summed over the observations, at an estimate in Θ", inside.alpha_summed),
    }
    for form in FORMS:
        where, ratios = checks[form]
        yield Claim(
            "cao-gao/assumption-3",
            f"least secant ratio over α, {where}",
            name,
            form,
            at_least(1, ROUNDING),
            exactly(ratios.min() / known.alpha),
            exactly(ratios.min() / (2 * known.slope_high)),  # an α that no θ near θ* can meet
            ASSUMPTIONS,
            PLAY,
        )
    yield Claim(
        "cao-gao/assumption-4",
        "largest change in the reward over μ times the change in f, at a random θ in Θ",
        name,
        "repaired" if name == "queue" else "printed",
        at_most(1, ROUNDING),
        exactly(runs.reward_ratio.max()),
        exactly(runs.reward_control.max()),
        ASSUMPTIONS,
        PLAY + ("; the change in f is averaged over the population" if name == "queue" else ""),
    )


def assumption_5_and_lemma_5(name: str, runs: pd.DataFrame) -> Iterator[Claim]:
    """For a linear f both are identities, with α_f = 0."""
    alpha_f, near = ALPHA_F if make_case(name).constants.hessian_f else 0.0, runs[runs.near]
    yield Claim(
        "cao-gao/assumption-5",
        "largest α_f that (17) needs at a distance γ_n from θ*",
        name,
        "practical" if alpha_f else "printed",
        at_most(alpha_f, ROUNDING),
        exactly(runs.drift.max()),
        exactly(runs.drift_control.max()) if alpha_f else EXACT,
        ASSUMPTIONS,
        PLAY + (", where the paper explores for τ₂ rounds" if alpha_f else ""),
    )
    yield Claim(
        "cao-gao/lemma-5",
        "largest ratio of the squared norms in V* and V̂, while the estimate is within γ_n of θ*",
        name,
        "printed",
        at_most(1 / (1 - 2 * alpha_f), ROUNDING),
        exactly(np.max(near.lemma_5.to_numpy(), initial=0)),
        exactly(runs.lemma_5_control.max()),
        ASSUMPTIONS,
        f"{PLAY}; the event holds at {runs.near.mean():.1%} of checkpoints",
        vacuous=near.empty,
    )


def lemma_6(name: str, runs: pd.DataFrame) -> Claim:
    first = runs[runs.n == runs.n.min()]
    return Claim(
        "cao-gao/lemma-6",
        "largest excess of the sum over its bound, over runs and starting rounds",
        name,
        "printed",
        at_most(0, ROUNDING),
        exactly((runs.lemma_6_sum - runs.lemma_6_bound).max()),
        exactly((runs.lemma_6_control - runs.lemma_6_bound).max()),
        POTENTIAL,
        PLAY + ("; summed over each period's customers, as in (EC.7)" if name == "queue" else ""),
        slack=(first.lemma_6_bound / first.lemma_6_sum).min(),
    )


def lemma_7(name: str, runs: pd.DataFrame, delta: float) -> Iterator[Claim]:
    """The control's radius is the median error of the even runs, and is tried on the odd ones."""
    for form in FORMS:
        worst = runs[f"lemma_7_{form}"]
        yield Claim(
            "cao-gao/lemma-7",
            "share of runs whose error is within the radius in every round of the event",
            name,
            form,
            at_least(1 - delta),
            share(worst <= 1),
            share(runs.error[1::2] <= runs.error[::2].median()),
            ASSUMPTIONS,
            f"{PLAY}; the event holds in {runs.event.mean():.1%} of rounds",
            slack=1 / (worst.quantile(1 - delta) or np.nan),
            vacuous=not runs.event.any(),
        )


def lemma_8(name: str, runs: pd.DataFrame) -> Iterator[Claim]:
    check = "largest excess of the sum over its bound, over runs and starting rounds"
    claim = partial(Claim, "cao-gao/lemma-8", instance=name, rule=at_most(0, ROUNDING), figure=POTENTIAL)
    controls = {form: exactly((runs.lemma_8_control - runs[f"lemma_8_{form}"]).max()) for form in FORMS}
    for form in FORMS:
        yield claim(
            check=check,
            form=form,
            measured=exactly((runs[f"lemma_8_sum_{form}"] - runs[f"lemma_8_{form}"]).max()),
            control=controls[form],
            departures=f"{PLAY}; the event holds in {runs.event.mean():.1%} of rounds",
            vacuous=not runs.event.any(),
        )
    if not runs.event.any():
        yield claim(
            check=f"{check}, counting every round",
            form="practical",
            measured=exactly((runs.lemma_8_unconditional - runs.lemma_8_repaired).max()),
            control=controls["repaired"],
            departures=f"{PLAY}; the repaired bound, with the event dropped",
        )
