"""The verdicts on Lemmas 3 and 4 and Theorems 1 and 2, and on the practical radii."""

from collections.abc import Iterator

import pandas as pd

from regretlab.evidence.intervals import exactly, mean
from regretlab.evidence.verdicts import EXACT, Claim, at_least, at_most, equals
from regretlab.parametric.model import Instance
from regretlab.studies.coverage import checks
from regretlab.studies.coverage.all_times import adaptive_terms
from regretlab.studies.coverage.plan import Settings
from regretlab.studies.coverage.shard import USUAL
from regretlab.studies.coverage.summary import exact_coverage, groups, kappa_checks

# The χ² radius aims at its level exactly, where no interval can lie above the line. It gets the width of
# the interval from 2,000 runs, rounded down. The paper's radii are bounds, and get nothing.
CHI2_TOLERANCE = 0.03
COUNTEREXAMPLE_KAPPA = 0.25
ONLINE = "the design is DOO's with the practical radius and a short warm-up; λ₀ = 1"


def claims(data: dict[str, pd.DataFrame], s: Settings) -> Iterator[Claim]:
    fixed, online = (data[name][data[name].resized == USUAL] for name in ("fixed", "online"))
    for instance, _, n, runs in groups(fixed[fixed.n == max(s.sizes)], s, "n"):
        for check in checks.fixed_checks(instance, runs, s.delta):
            yield _judged(check, instance.name, "coverage-fixed", f"n = {n}")
        if instance.name == "rank-one":
            yield _residual_matrix(runs[runs.outcome.isin(["regular", "outside"])])
    for instance, _, _, runs in groups(online[online["round"] == s.horizon], s, "round"):
        for check in (
            *checks.lemma_4_checks(instance, runs, s.delta),
            *checks.one_time_checks(instance, runs, s.delta, s.delta),
            *checks.all_times_checks(runs, s.delta),
        ):
            yield _judged(check, instance.name, "coverage-online", ONLINE)
        yield from _undefined_radius(instance)
    yield from _missing_roots(fixed)
    yield from _small_features(data["small_features"], s)


def _judged(check: checks.Check, instance: str, figure: str, departures: str = "") -> Claim:
    rule = at_least(check.level, CHI2_TOLERANCE if check.claim == checks.CHI2 else 0)
    evidence = check.coverage(), check.control()
    return Claim(
        check.claim, check.what, instance, check.form, rule, *evidence, figure, departures, check.slack()
    )


def _undefined_radius(instance: Instance) -> Iterator[Claim]:
    varsigma = adaptive_terms(instance.constants)[1]
    for claim in ("cao-gao/lemma-4", "cao-gao/theorem-2"):
        what = "the radius is defined: its logarithm's factor ς is positive (1 for yes)"
        yield Claim(
            claim,
            what,
            instance.name,
            "printed",
            at_least(1),
            exactly(varsigma > 0),
            EXACT,
            "coverage-online",
        )


def _residual_matrix(runs: pd.DataFrame) -> Claim:
    """Section 5.2 takes Theorem 1's radius, so its matrix has to measure the error as (9) does."""
    ratios = (runs.residual_error / runs.error) ** 2
    what = "squared error in the section's matrix over that in (9)"
    evidence = mean(ratios), mean(2 * ratios / ratios.mean())
    return Claim(
        "cao-gao/section-5.2", what, "rank-one", "printed", equals(1, 0.1), *evidence, "coverage-fixed"
    )


def _missing_roots(runs: pd.DataFrame) -> Iterator[Claim]:
    """The paper assumes a root in Θ for every n. One data set refutes that; finding none shows nothing."""
    for instance, count in runs[runs.outcome != "regular"].groupby("instance").size().items():
        what = "data sets on which the oracle has no root in Θ"
        yield Claim(
            "cao-gao/equation-8",
            what,
            instance,
            "printed",
            at_most(0),
            exactly(count),
            EXACT,
            "coverage-fixed",
        )


def _small_features(runs: pd.DataFrame, s: Settings) -> Iterator[Claim]:
    nearest = min(s.kappas, key=lambda kappa: abs(kappa - COUNTEREXAMPLE_KAPPA))
    for claim, column in (("cao-gao/lemma-3", "noise"), ("cao-gao/theorem-1", "error")):
        for check in kappa_checks(runs[runs.kappa == nearest], s.delta, claim, column):
            yield _judged(check, "linear", "coverage-kappa")
            exact = exactly(exact_coverage(nearest, s.delta, check.form))
            what = f"{check.what}, by the exact χ² law"
            yield Claim(
                claim, what, "linear", check.form, at_least(check.level), exact, EXACT, "coverage-kappa"
            )
