"""Lemmas 1 and 2 of Cao & Gao, and the step from set (5) to the ellipsoid."""

from collections.abc import Iterator

import pandas as pd

from regretlab.evidence.intervals import exactly, share
from regretlab.evidence.rates import rate
from regretlab.evidence.verdicts import EXACT, Claim, Form, at_least, at_most
from regretlab.parametric.instances import make_instance
from regretlab.parametric.links import LOGISTIC
from regretlab.studies.approximation.plan import Settings
from regretlab.studies.approximation.shard import SMALL
from regretlab.studies.robust.claims import samples_by_size

ROUNDING = 1e-5  # a hundred times the solvers' tolerance on a constraint
RATE_TOLERANCE = 0.2  # less than half the way to the control's exponent
SETS, GAPS, LEMMAS = (f"approximation-{name}" for name in ("sets", "gaps", "lemmas"))
CHI2 = "χ² radius with the Fisher matrix"
LEMMA_2: dict[Form, str] = {"printed": "h_r‖θ̃ − θ̂‖²", "repaired": "h_r ϱ²/2"}


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    yield _curved_loss(data["curved_loss"])
    yield from _lemma_2("parabola", data["parabola"], "")
    for name, runs in data["gaps"].groupby("instance", sort=False):
        instance, later = make_instance(str(name)), runs[~runs.is_first].dropna(subset="width")
        yield _first_step(instance.name, runs[runs.is_first])
        if instance.constants.hessian_r == 0:
            yield _collapse(instance.name, later)
            continue
        yield from _lemma_2(instance.name, later, CHI2)
        yield from _rates(instance.name, later)
        if instance.model.link is LOGISTIC:
            yield _unbounded(instance.name, later[later.n == later.n.min()])
        if instance.name == "rank-one":
            check = "largest distance of −θ̂ in the measure of set (5), which so has a second piece"
            mirror = exactly(later.mirror.max())
            yield Claim(
                "regretlab/set-5", check, instance.name, "printed", at_most(0, ROUNDING), mirror, EXACT, SETS
            )


def _curved_loss(runs: pd.DataFrame) -> Claim:
    gaps, widths = (runs.pivot(index="replicate", columns="rho", values=key) for key in ("gap", "width"))
    return Claim(
        "cao-gao/lemma-1",
        "exponent in ρ of the gap between (UQ₀) and (5), under the loss ln cosh",
        "linear",
        "printed",
        at_least(2, RATE_TOLERANCE),
        rate(gaps.columns, gaps.to_numpy()),
        rate(widths.columns, widths.to_numpy()),  # the gap to the plug-in value, which is of first order
        LEMMAS,
        f"small radii; {SMALL} observations",
    )


def _first_step(instance: str, runs: pd.DataFrame) -> Claim:
    solved = runs.dropna(subset="first_gap")
    return Claim(
        "cao-gao/lemma-1",
        "largest gap between (UQ₀) and (5) over the half-width, for the oracle (8), where the two coincide",
        instance,
        "printed",
        at_most(0, ROUNDING),
        exactly((solved.first_gap / solved.width).max()),
        EXACT,
        LEMMAS,
        f"local solutions, on {len(solved)} of {len(runs)} data sets of {SMALL} observations",
    )


def _collapse(instance: str, runs: pd.DataFrame) -> Claim:
    check = "largest gap among (5), (UQ) and the linearised bound over the half-width, where h_r = 0"
    largest = exactly((runs[["ellipsoid_gap", "linear_gap"]].max(axis=1) / runs.width).max())
    return Claim(
        "cao-gao/lemma-2", check, instance, "printed", at_most(0, ROUNDING), largest, EXACT, GAPS, CHI2
    )


def _lemma_2(instance: str, runs: pd.DataFrame, departures: str) -> Iterator[Claim]:
    for form, bound in LEMMA_2.items():
        ratio = (runs.linear_gap / runs[f"{form}_bound"]).max()
        check = f"largest gap between (UQ) and the linearised bound, over {bound}"
        rule = at_most(1, ROUNDING)
        yield Claim(
            "cao-gao/lemma-2",
            check,
            instance,
            form,
            rule,
            exactly(ratio),
            EXACT,
            LEMMAS,
            departures,
            1 / ratio,
        )


def _rates(instance: str, runs: pd.DataFrame) -> Iterator[Claim]:
    control = rate(*samples_by_size(runs, "width"))  # the gap to the plug-in value, of order n^(−1/2)
    for claim, column, between in (
        ("regretlab/set-5", "ellipsoid_gap", "(5) and (UQ)"),
        ("cao-gao/lemma-2", "linear_gap", "(UQ) and the linearised bound"),
    ):
        measured = rate(*samples_by_size(runs.dropna(subset=column), column))
        check, rule = f"exponent in n of the gap between {between}", at_most(-1, RATE_TOLERANCE)
        yield Claim(claim, check, instance, "practical", rule, measured, control, GAPS, CHI2)


def _unbounded(instance: str, runs: pd.DataFrame) -> Claim:
    return Claim(
        "regretlab/set-5",
        "share of the smallest data sets on which set (5) is unbounded at the paper's radius",
        instance,
        "repaired",
        at_least(0.5),
        share(runs.escape < runs.paper_radius),
        share(runs.escape < runs.chi2_radius),
        SETS,
        f"n = {runs.n.max()}; only the ray through θ̂ is tried; Remark 1's radius for ω² = φ′",
    )
