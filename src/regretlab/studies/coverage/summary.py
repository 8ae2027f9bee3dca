"""Coverage and slack against the nominal level, the sample size, the dimension and κ_f."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtr

from regretlab.parametric import radii
from regretlab.parametric.instances import make_instance
from regretlab.parametric.model import Instance
from regretlab.plugins import label
from regretlab.studies.coverage.checks import Check, all_times_checks, fixed_checks, one_time_checks
from regretlab.studies.coverage.plan import Settings
from regretlab.studies.coverage.shard import USUAL, instance_of

LEVELS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    fixed, online = data["fixed"], data["online"]
    usual, last = fixed[fixed.resized == USUAL], online[online["round"] == settings.horizon]
    irregular = last[last.resized == USUAL].set_index("instance")[["outside", "singular", "no_root"]] > 0
    return {
        "curves": pd.DataFrame(_curves(fixed, online, settings)),
        "kappa": pd.DataFrame(_by_kappa(data["small_features"], settings.delta)),
        "kappa-law": pd.DataFrame(
            {"kappa": kappa, "form": form, "estimate": exact_coverage(kappa, settings.delta, form)}
            for kappa in np.geomspace(min(settings.kappas), max(settings.kappas), 200)
            for form in ("printed", "repaired")
        ),
        "fixed-outcomes": pd.crosstab([usual.instance, usual.n], usual.outcome).reset_index(),
        "online-outcomes": irregular.groupby("instance").mean().reset_index(),
    }


def groups(
    runs: pd.DataFrame, settings: Settings, by: str
) -> Iterator[tuple[Instance, int, int, pd.DataFrame]]:
    """The runs of each instance, dimension and size."""
    names = {label(name): name for name in settings.instances}
    for (name, resized, size), group in runs.groupby(["instance", "resized", by], sort=False):
        yield instance_of(names[name], resized), resized, size, group


def _curves(fixed: pd.DataFrame, online: pd.DataFrame, s: Settings) -> Iterator[dict[str, Any]]:
    for instance, resized, n, runs in groups(fixed, s, "n"):
        against = ("d", resized) if resized else ("n", n)
        yield from _points(instance, "fixed", *against, fixed_checks(instance, runs, s.delta))
        for level in LEVELS if (resized, n) == (USUAL, max(s.sizes)) else ():
            yield from _points(instance, "fixed", "level", level, fixed_checks(instance, runs, 1 - level))
    for instance, resized, n, runs in groups(online, s, "round"):
        if resized == USUAL or n == s.horizon:
            against = ("d", resized) if resized else ("n", n)
            yield from _points(
                instance, "one time", *against, one_time_checks(instance, runs, s.delta, s.delta)
            )
            yield from _points(instance, "all times", *against, all_times_checks(runs, s.delta))
        for level in LEVELS if (resized, n) == (USUAL, s.horizon) else ():
            yield from _points(
                instance,
                "one time",
                "level",
                level,
                one_time_checks(instance, runs, 1 - level, (1 - level) / 3),
            )


def _points(
    instance: Instance, design: str, against: str, x: float, checks: Iterable[Check]
) -> Iterator[dict[str, Any]]:
    for check in checks:
        if check.curve:
            key = {
                "design": design,
                "against": against,
                "instance": instance.name,
                "radius": check.curve,
                "x": x,
            }
            yield key | {"level": check.level, **check.coverage()._asdict(), "slack": check.slack()}


def kappa_radius(kappa: float, delta: float, form: str) -> float:
    """Theorem 1's radius for the linear model with features of length κ_f."""
    c = make_instance("linear").constants
    if form == "printed":
        return radii.fixed_radius_printed(c.dimension, delta, c.sigma, kappa)
    return radii.fixed_radius_repaired(c.dimension, delta, c.sigma)


def exact_coverage(kappa: float, delta: float, form: str) -> float:
    """‖θ̂ − θ*‖²_V/σ² is χ² with d degrees of freedom, whatever the features' scale."""
    c = make_instance("linear").constants
    return float(chdtr(c.dimension, (kappa_radius(kappa, delta, form) / c.sigma) ** 2))


def kappa_checks(runs: pd.DataFrame, delta: float, claim: str, column: str) -> Iterator[Check]:
    kappa = runs.kappa.iloc[0]
    for form in ("printed", "repaired"):
        ratios = runs.set_index("replicate")[column] / kappa_radius(kappa, delta, form)
        yield Check(claim, f"coverage with features of length κ_f = {kappa:g}", form, ratios, 1 - delta)


def _by_kappa(runs: pd.DataFrame, delta: float) -> Iterator[dict[str, Any]]:
    for kappa, group in runs.groupby("kappa"):
        for check in kappa_checks(group, delta, "cao-gao/theorem-1", "error"):
            exact = exact_coverage(kappa, delta, check.form)
            yield {
                "kappa": kappa,
                "form": check.form,
                **check.coverage()._asdict(),
                "exact": exact,
                "level": check.level,
            }
