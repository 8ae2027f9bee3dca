"""Our policy against the published best, that one against its authors' figures, and Appendix A's remark."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import (
    BAND,
    Interval,
    bootstrap,
    exactly,
    largest,
    paired_ratio,
    positive_mean,
)
from regretlab.evidence.rates import slope
from regretlab.evidence.runs import by_run, per_group, rows_of, split
from regretlab.evidence.verdicts import Claim, at_most, equals, magnitude
from regretlab.extras.likelihood import glm_ucb
from regretlab.parametric.model import Constants, Exploration
from regretlab.parametric.theorems import Guarantee, proposition_1

from ..common import likelihood
from .plan import Settings
from .shard import STRIPPED, disc, slope_ratio

# OFUGLB's mean regret over 10 runs at each S, which we read from a figure in its authors' repository,
# nick-jhlee/logistic_bandit at commit 3af1000.
PUBLISHED, PUBLISHED_SETTING = {4: 25.8, 6: 19.3, 8: 13.0, 10: 9.0}, {"horizon": 4000, "delta": 0.05}
ROOT = at_most(0.5, tolerance=0.1)  # a fifth of the way to GLM-UCB's exponent
FAR = 1e100  # rounds, at which the warm-up is a negligible part of Proposition 1's bound for any S allowed
CASE = ["dimension", "bound"]
LAZY = "the sets are renewed at each 10% of growth; no warm-up"


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    runs, bounds = data["matches"], settings.bounds
    regret = per_group(runs, [*CASE, "series"], lambda lost: positive_mean(lost, BAND), "regret")
    is_stripped = regret.series.isin(STRIPPED)
    slopes = pd.DataFrame({"bound": bounds, "slope_ratio": _slope_ratios(bounds)})
    return {
        "regret": regret[~is_stripped].assign(rounds=settings.horizon, runs=settings.runs),
        "stripped": rows_of(regret[is_stripped], dimension=2),
        "over-ours": pd.DataFrame(
            _over_ours(runs[~runs.series.isin(STRIPPED)]), columns=[*CASE, "series", *Interval._fields]
        ),
        "published": pd.DataFrame(_published(settings).items(), columns=["bound", "regret"]),
        "slopes": slopes.assign(warm_up=[_guarantee(bound, settings).warm_up for bound in bounds]),
    }


def _over_ours(runs: pd.DataFrame) -> Iterator[tuple]:
    for case, own in split(runs, CASE).items():
        for series in own.series.unique():
            yield *case, series, *_ratio(own, series, "doo-likelihood")


def _ratio(runs: pd.DataFrame, policy: str, rival: str) -> Interval:
    lost = runs.pivot(index="replicate", columns="series", values="regret")
    return paired_ratio(lost[policy], lost[rival])


def _worst_ratio(runs: pd.DataFrame, policy: str, rival: str) -> Interval:
    return largest(_ratio(own, policy, rival) for own in split(runs, CASE).values())


def _published(settings: Settings) -> dict[float, float]:
    is_theirs = settings.model_dump(include=set(PUBLISHED_SETTING)) == PUBLISHED_SETTING
    return {bound: PUBLISHED[int(bound)] for bound in settings.bounds if is_theirs and bound in PUBLISHED}


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    runs = data["matches"]
    flat, wider = runs[runs.dimension == 2], runs[runs.dimension > 2]
    if published := _published(settings):
        yield _replication(flat[flat.bound.isin(published)], published)
    yield _against_ofuglb(flat, f"S from {settings.bounds[0]:g} to {settings.bounds[-1]:g}")
    if len(wider):
        yield _against_ofuglb(wider, f"d = {' and '.join(map(str, settings.dimensions))}")
    check = "coverage on the design that doo-likelihood chose, in all rounds at once"
    ours = rows_of(runs, series="doo-likelihood")
    yield likelihood.coverage_claim([ours], settings.delta, check=check, instance="logistic-disc, all cases")
    yield from _on_slopes(flat, settings)


def _replication(runs: pd.DataFrame, published: dict[float, float]) -> Claim:
    def over_theirs(series: str) -> Interval:
        bounds, regret = by_run(rows_of(runs, series=series), "bound", "regret")
        return bootstrap(np.mean, regret / [published[bound] for bound in bounds])

    return Claim(
        claim="regretlab/ofuglb-as-published",
        check="our OFUGLB's regret over its authors' figure, in the mean over S",
        instance="logistic-disc",
        form="practical",
        rule=equals(1, tolerance=0.15),
        measured=over_theirs("ofuglb"),
        control=over_theirs("doo-likelihood"),
        near_miss="the same search over our smaller set",
        departures=f"{LAZY}; the interval leaves out the error of their 10 runs",
        figure="benchmark-regret",
    )


def _against_ofuglb(runs: pd.DataFrame, cases: str) -> Claim:
    return Claim(
        claim="regretlab/likelihood-beats-ofuglb",
        check="doo-likelihood's regret over OFUGLB's, in the worst case",
        instance=f"logistic-disc, {cases}",
        form="practical",
        rule=at_most(0.65),
        measured=_worst_ratio(runs, "doo-likelihood", "ofuglb"),
        control=_worst_ratio(runs, "doo", "ofuglb"),
        near_miss="DOO with the logdet radius",
        departures=LAZY,
        figure="benchmark-regret",
    )


def _constants(bound: float) -> Constants:
    return disc(bound, 2).constants


def _slope_ratios(bounds: list[float]) -> list[float]:
    return [slope_ratio(_constants(bound)) for bound in bounds]


def _guarantee(bound: float, settings: Settings, horizon: float = 0) -> Guarantee:
    """A uniform point of the disc has the second moment I/4."""
    return proposition_1(
        _constants(bound), horizon or settings.horizon, settings.delta, Exploration(0.25, 0.25)
    )


def _on_slopes(runs: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    """The remark compares two bounds. GLM-UCB's is its radius times a factor that is free of the slopes."""
    bounds, ratios = settings.bounds, _slope_ratios(settings.bounds)
    theirs = [glm_ucb.radius_of(_constants(bound), FAR, FAR, settings.delta) for bound in bounds]
    guarantees = [_guarantee(bound, settings, FAR) for bound in bounds]
    yield Claim(
        claim="cao-gao/remark-on-slopes",
        check="exponent of Proposition 1's bound in the ratio of the link's greatest slope to its least",
        instance=f"logistic-disc, N = {magnitude(FAR)}",
        form="repaired",
        measured=exactly(slope(ratios, [each.bound for each in guarantees])),
        control=exactly(slope(ratios, theirs)),
        hypotheses={"the warm-up ends before the horizon": all(each.warm_up < FAR for each in guarantees)},
        rule=ROOT,
        near_miss="GLM-UCB's bound",
    )
    yield Claim(
        claim="regretlab/slopes-lower-regret",
        check="regret of DOO with a radius of order √K over GLM-UCB's with one of order K, at the worst S",
        instance="logistic-disc",
        form="practical",
        rule=at_most(1),
        measured=_worst_ratio(runs, "doo-root-k", "glm-ucb-k"),
        control=_worst_ratio(runs, "doo-k", "glm-ucb-k"),
        near_miss="DOO with a radius of order K",
        departures="K is the ratio of slopes; both radii have the χ² radius for their constants; no warm-up",
    )
