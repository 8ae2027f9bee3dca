"""Each coverage statement as a ratio of an error to its radius, which covers when it is at most 1."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from regretlab.evidence.intervals import Interval, share
from regretlab.evidence.verdicts import Form
from regretlab.parametric import radii
from regretlab.parametric.model import Instance
from regretlab.studies.coverage.all_times import adaptive_terms
from regretlab.studies.coverage.plan import PILOT

CHI2, LOGDET = "regretlab/chi-square-radius", "regretlab/logdet-radius"


class Check(NamedTuple):
    claim: str
    what: str
    form: Form
    ratios: pd.Series  # by replicate
    level: float
    curve: str = ""  # its name in the figures, if it is drawn

    def coverage(self) -> Interval:
        return share(self._tested() <= 1)

    def control(self) -> Interval:
        """The coverage of the radius shrunk to the median error of the pilot runs."""
        return share(self._tested() <= self.ratios[self.ratios.index < PILOT].quantile(0.5, "lower"))

    def slack(self) -> float:
        """The radius over the least one that would reach the level."""
        return 1 / self._tested().quantile(self.level, "higher")

    def _tested(self) -> pd.Series:
        return self.ratios[self.ratios.index >= PILOT]


def fixed_checks(instance: Instance, runs: pd.DataFrame, delta: float) -> Iterator[Check]:
    c, runs, level = instance.constants, runs.set_index("replicate"), 1 - delta
    printed = radii.fixed_radius_printed(c.dimension, delta, c.sigma, c.kappa_f)
    repaired = radii.fixed_radius_repaired(c.dimension, delta, c.sigma)
    radius = printed / min(c.slope_low, c.alpha)
    noise, error = "share of data sets with ‖ξ̂‖ under the bound", "coverage on a fixed design"
    yield Check("cao-gao/lemma-3", noise, "printed", runs.noise / printed, level)
    yield Check("cao-gao/lemma-3", noise, "repaired", runs.noise / repaired, level)
    yield Check("cao-gao/theorem-1", error, "printed", runs.error / radius, level, "paper")
    yield Check("cao-gao/theorem-1", error, "repaired", runs.error / (repaired / c.alpha), level)
    chi2 = radii.chi2_radius(c.dimension, delta, instance.dispersion)
    yield Check(CHI2, error, "practical", runs.weighted_error / chi2, level, "χ²")
    if instance.name == "queue":
        for form, weighted in (
            ("printed", radii.weighted_radius_printed),
            ("repaired", radii.weighted_radius_repaired),
        ):
            ratios = runs.weighted_error / weighted(radius, c.slope_high)
            yield Check("cao-gao/section-5.1", "coverage of the offline radius", form, ratios, level)  # type: ignore[arg-type]
    if instance.name == "rank-one":
        what = "coverage with the section's own matrix"
        yield Check("cao-gao/section-5.2", what, "printed", runs.residual_error / radius, level)
        yield Check("cao-gao/section-5.2", what, "repaired", runs.error / radius, level)


def one_time_checks(
    instance: Instance, runs: pd.DataFrame, delta: float, theorem_delta: float
) -> Iterator[Check]:
    """Theorem 2 fails with probability 3δ, so it reaches the χ² radius's level at a third of its δ."""
    c, runs, what = instance.constants, runs.set_index("replicate"), "coverage online, in one round"
    yield Check(
        "cao-gao/theorem-2",
        what,
        _form(instance),
        runs.error / _theorem_2(instance, runs, theorem_delta),
        1 - 3 * theorem_delta,
        "paper",
    )
    chi2 = radii.chi2_radius(c.dimension, delta, instance.dispersion)
    yield Check(CHI2, what, "practical", runs.weighted_error / chi2, 1 - delta, "χ²")


def lemma_4_checks(instance: Instance, last: pd.DataFrame, delta: float) -> Iterator[Check]:
    c, runs = instance.constants, last.set_index("replicate")
    eta, _, alpha = adaptive_terms(c)
    first = runs.last_true_noise / runs.n.map(
        lambda n: radii.lemma_4_radius(n, c.dimension, delta, c.sigma, eta)
    )
    second = runs.last_noise / (alpha * _theorem_2(instance, runs, delta))
    yield Check(
        "cao-gao/lemma-4", "part I: share of runs with ‖ξ(θ*)‖ under the bound", "printed", first, 1 - delta
    )
    yield Check(
        "cao-gao/lemma-4",
        "part II: share of runs with ‖ξ̂‖ under the bound",
        _form(instance),
        second,
        1 - 3 * delta,
    )


def all_times_checks(runs: pd.DataFrame, delta: float) -> Iterator[Check]:
    statements: dict[str, tuple[str, Form, str]] = {
        "printed": ("cao-gao/theorem-2", "printed", ""),
        "repaired": ("cao-gao/theorem-2", "repaired", "paper"),
        "glm_printed": ("cao-gao/appendix-a", "printed", ""),
        "glm_repaired": ("cao-gao/appendix-a", "repaired", ""),
        "logdet": (LOGDET, "practical", "logdet"),
        "chi2": (CHI2, "practical", "χ²"),
    }
    applicable = runs.set_index("replicate").dropna(axis="columns", how="all")
    for name, (claim, form, curve) in statements.items():
        if f"worst_{name}" in applicable:
            yield Check(
                claim,
                "coverage online, in all rounds at once",
                form,
                applicable[f"worst_{name}"],
                1 - delta,
                curve,
            )


def _form(instance: Instance) -> Form:
    return "printed" if adaptive_terms(instance.constants)[1] >= 1 else "repaired"


def _theorem_2(instance: Instance, runs: pd.DataFrame, delta: float) -> pd.Series:
    c, (eta, varsigma, alpha) = instance.constants, adaptive_terms(instance.constants)
    return runs.n.map(
        lambda n: radii.theorem_2_radius(n, c.dimension, delta, c.sigma, eta, max(varsigma, 1), alpha)
    )
