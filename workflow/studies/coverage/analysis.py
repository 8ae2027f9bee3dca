"""The coverage and slack of Lemmas 3 and 4 and Theorems 1 and 2 as repaired, and of the radii that we use."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtr

from regretlab.catalogue.instances import make_instance
from regretlab.evidence.intervals import Interval
from regretlab.evidence.runs import per_group, rows_of, split
from regretlab.evidence.verdicts import Claim, at_least
from regretlab.parametric import theorems
from regretlab.parametric.model import Instance

from ..common import likelihood
from ..common.data_sets import SMALL_FEATURES, SMALL_KAPPA, is_least_squares, with_features_of_length
from ..common.filing import ASYMPTOTIC, Case, Hypotheses, against_all_of_theta, holds, labelled, one_of_each
from .plan import Settings
from .shard import PICTURE, SMALL_FEATURE_ROWS, USUAL

FIXED, ALL_ROUNDS = "coverage on a fixed design", "coverage on an adaptive design, in all rounds at once"
IN_LEAPS = "coverage is seen at the decisions of a policy that leaps; Theorem 2 allows any adaptive design"
HEADLINE, ONLINE = "coverage-headline", "coverage-online"
NO_RUNS = pd.DataFrame(columns=["instance", "kappa", "radius", "round", "outside", "singular", "no_root"])


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    def measures(runs: pd.DataFrame) -> tuple[float, ...]:
        """`trivial_slack` is the slack of a set that just holds all of Θ."""
        level, bound = _level(runs, settings.delta), against_all_of_theta(runs)
        slack = _slack(runs, level)
        trivial = slack * bound.trivial / bound.value if bound.value else np.nan
        return level, *coverage(runs), runs.in_event.mean(), slack, trivial, len(runs)

    def by_radius(runs: pd.DataFrame, *keys: str) -> pd.DataFrame:
        columns = ["level", *Interval._fields, "event", "slack", "trivial_slack", "runs"]
        return per_group(runs, [*keys, "radius"], measures, columns=columns)

    online, far = data.get("online", NO_RUNS), data.get("far", NO_RUNS)
    likely = data.get("likelihood_set", NO_RUNS)
    largest = rows_of(data["fixed"], n=max(settings.sizes), resized=USUAL, radius="theorem-1")
    pictured = largest[largest.instance.isin(_pictured(settings))], rows_of(far, radius="equation-14")
    irregular = rows_of(online, radius="chi2").set_index("instance")[["outside", "singular", "no_root"]] > 0
    return {
        "fixed": by_radius(data["fixed"], "instance", "resized", "n"),
        "shrunk": pd.DataFrame(
            (row for runs in pictured for row in _shrunk(runs)),
            columns=["instance", "radius", "factor", "coverage"],
        ),
        "online": by_radius(online, "instance").assign(n=settings.horizon),
        "likelihood": by_radius(likely, "instance")
        .merge(_last_round(likely, settings.delta))
        .assign(n=settings.horizon),
        "own-radii": by_radius(data.get("own_radius", NO_RUNS), "instance").assign(n=settings.horizon),
        "far": by_radius(far[far.radius != PICTURE], "instance").assign(n=float(settings.far_horizon)),
        "far-sizes": _sizes(rows_of(far, radius=PICTURE), settings.delta),
        "kappa": by_radius(data.get("small_features", NO_RUNS), "kappa"),
        "kappa-law": pd.DataFrame(_exact_coverage(settings), columns=["kappa", "radius", "estimate"]),
        "online-outcomes": irregular.groupby("instance").mean().reset_index(),
    }


def _pictured(settings: Settings) -> list[str]:
    """The headline's instances: those on which both theorems are judged, or else the first three."""
    labels = labelled(settings.instances)
    return [label for label, name in labels.items() if name in settings.far_for] or list(labels)[:3]


def _shrunk(runs: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """Coverage with the radius divided by 1, and by factors from the first miss to the last."""
    for (instance, radius), own in runs.groupby(["instance", "radius"], sort=False):
        ratios = own.ratio[own.in_event & (own.ratio > 0)]
        factors = np.geomspace(0.99 / ratios.max(), 1.01 / ratios.min(), 80) if len(ratios) else ()
        for factor in sorted({1.0, *factors}):
            yield instance, radius, factor, ((own.ratio <= 1 / factor) | ~own.in_event).mean()


def _last_round(runs: pd.DataFrame, delta: float) -> pd.DataFrame:
    """The slack in the last round alone, and the coverage of the near miss."""

    def measures(own: pd.DataFrame) -> tuple[float, float]:
        return 1 / own.last_ratio.quantile(1 - delta, "higher"), own.peeking_covers.mean()

    return per_group(runs, ["instance"], measures, columns=["last_slack", "peeking"])


def _sizes(runs: pd.DataFrame, delta: float) -> pd.DataFrame:
    """The median longest half-axis, the one that would just reach the level in that round, and Θ's radius."""

    def lengths(sets: pd.DataFrame) -> tuple[float, float, float]:
        reach, theta_bound = sets.reach.median(), make_instance(sets.instance.iloc[0]).constants.theta_bound
        return reach, reach / _slack(sets, 1 - delta), theta_bound

    return per_group(runs, ["instance", "round"], lengths, columns=["reach", "needed", "theta_bound"])


def _exact_coverage(settings: Settings) -> Iterator[tuple[float, str, float]]:
    """For the linear model ‖θ̂ − θ*‖²_V/σ² is χ² with d degrees of freedom, whatever the features' scale."""
    unit, ends = make_instance("linear").constants, (SMALL_KAPPA / 2, 2 * SMALL_KAPPA, *settings.kappas)
    for kappa in np.geomspace(min(ends), max(ends), 200):
        for radius in ("printed", "theorem-1"):
            c = unit._replace(kappa_f=kappa)
            rho = theorems.theorem_1(c, SMALL_FEATURE_ROWS + 1, settings.delta, printed=radius == "printed")
            yield kappa, radius, chdtr(c.dimension, (rho / c.sigma) ** 2)


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    if "small_features" in data:
        yield _small_features(rows_of(data["small_features"], kappa=SMALL_KAPPA), settings.delta)
    fixed = rows_of(data["fixed"], n=max(settings.sizes), resized=USUAL)
    designs = fixed, data.get("online", NO_RUNS), data.get("far", NO_RUNS)
    for case in one_of_each(settings.instances, _kind):
        on_fixed, online, far = (split(rows_of(runs, instance=case.label), "radius") for runs in designs)
        yield from _fixed(case, on_fixed, settings.delta, HEADLINE * (case.label in _pictured(settings)))
        if far:
            in_leaps = f"{settings.far_horizon:.0e} rounds; {IN_LEAPS}"
            yield from _theorem_2(case, far, settings.delta, in_leaps, HEADLINE)
        elif online:
            yield from _theorem_2(case, online, settings.delta)
        if online:
            yield from _round_by_round(case, online, settings.delta)
    if groups := split(data.get("likelihood_set", NO_RUNS), "instance"):
        names = "the worst of " * (len(groups) > 1) + ", ".join(groups)
        filed = {"check": ALL_ROUNDS, "instance": names, "figure": ONLINE}
        yield likelihood.coverage_claim(list(groups.values()), settings.delta, **filed)
    if "own_radius" in data:
        yield from _own_radii(data["own_radius"], settings)


def _own_radii(runs: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    sources = labelled(settings.instances)
    for (label, radius), own in runs.groupby(["instance", "radius"], sort=False):
        case, check = Case(label, make_instance(sources[label])), f"{radius}: {ALL_ROUNDS}"
        filed = case.ours("own-radius", own, "a radius from a file, with which DOO chose the design")
        yield _claim(check, own, settings.delta, filed, ONLINE)


def _kind(instance: Instance) -> tuple[bool, bool]:
    """Least squares, a generalised linear model, or a nonlinear f."""
    return instance.model.link.is_variance, instance.constants.hessian_f > 0


def _small_features(runs: pd.DataFrame, delta: float) -> Claim:
    """Our own claim, since the printed radius is too far off here to be a near miss of the theorem."""
    repaired, printed = rows_of(runs, radius="theorem-1"), rows_of(runs, radius="printed")
    case = Case(SMALL_FEATURES, with_features_of_length(SMALL_KAPPA))
    claim = _claim(FIXED, repaired, delta, case.ours("repair-restores-coverage", repaired), HEADLINE)
    return replace(claim, form="repaired", control=coverage(printed), near_miss="the printed radius (11)")


def _fixed(case: Case, runs: dict[str, pd.DataFrame], delta: float, figure: str) -> Iterator[Claim]:
    """For least squares Lemma 3 is Theorem 1, and the χ² radius is exact under Gaussian noise."""
    repaired, noise = runs["theorem-1"], runs["lemma-3"]
    yield _claim(FIXED, repaired, delta, case.filed("theorem-1", "fixed-design-radius", repaired), figure)
    if not (is_least_squares(case.instance) or case.outside_the_paper):
        check = "share of data sets whose noise ‖ξ̂‖ is under the bound"
        yield _claim(check, noise, delta, case.filed("lemma-3", "", noise))
    if case.instance.model.link.is_variance or case.is_file:
        ours = case.ours("chi-square-radius", runs["chi2"], "the textbook radius, with the Fisher matrix")
        yield replace(_claim(FIXED, runs["chi2"], delta, ours), rule=at_least(1 - delta, ASYMPTOTIC))


def _theorem_2(
    case: Case, runs: dict[str, pd.DataFrame], delta: float, departure: str = "", figure: str = ""
) -> Iterator[Claim]:
    checks = {"equation-14": ALL_ROUNDS}
    if is_least_squares(case.instance) and not case.outside_the_paper:
        checks["theorem-2"] = "coverage on an adaptive design, in the last round"
    for radius, check in checks.items():
        own = runs[radius]
        filed = case.filed("theorem-2", "adaptive-radius", own, departure, also=_solved(own))
        yield _claim(check, own, delta, filed, figure if check == ALL_ROUNDS else "")


def _round_by_round(case: Case, runs: dict[str, pd.DataFrame], delta: float) -> Iterator[Claim]:
    """Lemma 4 allows any adaptive design, so DOO with our own radius may choose it."""
    if is_least_squares(case.instance) and not case.outside_the_paper:
        check = "part I: share of runs whose noise ‖ξ(θ*)‖ is under the bound in the last round"
        noise = runs["lemma-4"]
        yield _claim(check, noise, delta, case.filed("lemma-4", "", noise, also=_solved(noise)))
    source = "Abbasi-Yadkori, Pál & Szepesvári's radius with no ridge, proved only for least squares"
    ours = case.ours("logdet-radius", runs["logdet"], source)
    yield _claim(ALL_ROUNDS, runs["logdet"], delta, ours, ONLINE)


def _solved(runs: pd.DataFrame) -> Hypotheses:
    return {"the oracle (8) is solved at every decision": not (runs.singular + runs.no_root).any()}


def _claim(check: str, runs: pd.DataFrame, delta: float, filed: dict[str, Any], figure: str = "") -> Claim:
    """That one radius reaches its level."""
    level = _level(runs, delta)
    return Claim(
        check=check,
        **filed,
        rule=at_least(level),
        measured=coverage(runs),
        control=coverage(runs, share_of_radius=0.5),
        near_miss="half the radius",
        slack=_slack(runs, level),
        bound=against_all_of_theta(runs),
        figure=figure,
    )


def coverage(runs: pd.DataFrame, share_of_radius: float = 1.0) -> Interval:
    return holds(runs, runs.ratio <= share_of_radius)


def _level(runs: pd.DataFrame, delta: float) -> float:
    return 1 - (3 * delta if runs.radius.iloc[0] == "theorem-2" else delta)


def _slack(runs: pd.DataFrame, level: float) -> float:
    """The radius over the least one that would reach the level in the runs that count."""
    return float(1 / runs.ratio[runs.in_event].quantile(level, "higher"))
