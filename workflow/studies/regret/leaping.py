"""What the leap engine shows: Theorem 3 and Proposition 1 as repaired, the orders in d, and its own bias."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import loss_ratio, share
from regretlab.evidence.rates import has_settled, rate
from regretlab.evidence.runs import by_run, per_group, rows_of
from regretlab.evidence.verdicts import Bound, Claim, at_most, equals, magnitude
from regretlab.parametric.leap import USUAL_GROWTH
from regretlab.parametric.oracle import contains

from ..common.cases import make_case
from ..common.growth import AFTER_TWO_THIRDS, DRIFT, PRACTICAL, SQUARE_ROOT, band
from ..common.hypotheses import meets_assumption_3
from .plan import CASES, Settings
from .shard import PROPOSITION_1, THEOREM_3, WIDER

FITTED_DECADES = 4
LEARNT = 1e-3  # a mean loss a round. Above it, the set is still too wide for regret to have a rate
HALF_STEP = 0.25  # the orders in d at stake are 1, 3/2 and 2
SAME_REGRET = equals(1, 0.1)
MOST_LOSS = "the most that any policy can lose"
LEAPS = "an action is held while det V grows by {:.0%}"
ORDERS_IN_D = {  # each series' claim and order, and its near miss, whose radius is wider by √d
    THEOREM_3: (THEOREM_3, 1.5, "wide"),
    PROPOSITION_1: (PROPOSITION_1, 1.0, THEOREM_3),
    "practical": ("regretlab/regret-linear-in-dimension", 1.0, THEOREM_3),
}
Data = dict[str, pd.DataFrame]


def tables(data: Data) -> Data:
    """Each is empty if its part was not run."""
    makers = {
        "theorems": _curves,
        "short_warm_up": _means,
        "dimensions": _by_dimension,
        "engines": _ratios,
        "bias": _biases,
    }
    return {
        name: make(data[name]) if name in data else pd.DataFrame({"instance": []})
        for name, make in makers.items()
    }


def _curves(runs: pd.DataFrame) -> pd.DataFrame:
    """Means at each horizon. `event` is the share of runs in which ℰₙ held, and `margin` its worst."""
    means = ["regret", "warmup", "rival", "bound", "trivial", "warm_up", "radius", "event"]
    grouped = runs.assign(event=_in_event(runs)).groupby(["statement", "instance", "rounds"], sort=False)
    table = grouped[means].mean().assign(margin=grouped.margin.min(), runs=grouped.size()).reset_index()
    return table.sort_values("rounds", kind="stable")


def _means(runs: pd.DataFrame) -> pd.DataFrame:
    return runs.groupby(["instance", "rounds"], as_index=False).regret.mean()


def _by_dimension(runs: pd.DataFrame) -> pd.DataFrame:
    return per_group(runs, ["series", "dimension", "rounds"], band, "regret")


def _ratios(runs: pd.DataFrame) -> pd.DataFrame:
    def over_step(own: pd.DataFrame) -> Any:
        return loss_ratio(own.regret, rows_of(runs, instance=own.instance.iloc[0], engine="step").regret)

    return per_group(rows_of(runs, engine="leap"), ["instance", "growth"], over_step)


def _biases(runs: pd.DataFrame) -> pd.DataFrame:
    return runs.assign(ratio=runs.regret / runs.regret[runs.growth.idxmin()])


def claims(data: Data, settings: Settings) -> Iterator[Claim]:
    for name, runs in data["theorems"].groupby("instance", sort=False) if "theorems" in data else ():
        departures = f"{LEAPS.format(settings.paper.leap_growth)}; refits at each 10% of growth"
        yield rate_claim(runs, departures)
        yield bound_claim(rows_of(runs, rounds=runs.rounds.max()), departures)
        if "short_warm_up" in data and len(short := rows_of(data["short_warm_up"], instance=name)):
            yield short_warm_up_claim(short, runs, departures)
    for series in ORDERS_IN_D if "dimensions" in data else ():
        yield dimension_claim(data["dimensions"], series, LEAPS.format(settings.dimensions.leap_growth))
    for _, runs in data["engines"].groupby("instance", sort=False) if "engines" in data else ():
        yield engine_claim(runs, settings.engines.horizon)


def rate_claim(runs: pd.DataFrame, departures: str) -> Claim:
    """No logarithm is divided out. A bound above the trivial one predicts no rate."""
    late = _last_decades(runs)
    (rounds, regret), filed = by_run(late, "rounds", "regret"), _filed(late)
    if late.warmup.sum() > 0.99 * late.regret.sum():
        departures += "; the warm-up makes nearly all the regret, so this is the exponent of τ"
    return Claim(
        **filed,
        check="exponent in N of the regret, with the statement's own radius and warm-up",
        rule=SQUARE_ROOT,
        measured=rate(rounds, regret),
        control=rate(*by_run(late, "rounds", "rival")),
        near_miss=AFTER_TWO_THIRDS,
        departures=f"{departures}; N from {magnitude(rounds[0])} to {magnitude(rounds[-1])}",
        asymptotic=filed["bound"].value < filed["bound"].trivial and has_settled(rounds, regret, DRIFT),
    )


def short_warm_up_claim(runs: pd.DataFrame, stated: pd.DataFrame, departures: str) -> Claim:
    """Ours. Where the theorem's warm-up hides all else, this tests Algorithm 1's own decisions."""
    (rounds, regret), late = by_run(_last_decades(runs), "rounds", "regret"), _last_decades(stated)
    return Claim(
        claim="regretlab/square-root-regret",
        check="exponent in N of the regret, with the radius (14) and a short warm-up",
        instance=runs.instance.iloc[0],
        form="practical",
        rule=SQUARE_ROOT,
        measured=rate(rounds, regret),
        control=rate(*by_run(late, "rounds", "rival")),
        near_miss=AFTER_TWO_THIRDS,
        figure="regret-headline",
        departures=f"short warm-up; {departures}; N from {magnitude(rounds[0])} to {magnitude(rounds[-1])}",
        asymptotic=regret[:, 0].mean() < LEARNT * rounds[0] and has_settled(rounds, regret, DRIFT),
    )


def _last_decades(runs: pd.DataFrame) -> pd.DataFrame:
    """Of the replicates that ran at every horizon."""
    late = runs[runs.rounds >= 0.99 * runs.rounds.max() / 10**FITTED_DECADES]
    return late[late.replicate.isin(rows_of(late, rounds=late.rounds.min()).replicate)]


def bound_claim(runs: pd.DataFrame, departures: str) -> Claim:
    """At one horizon."""
    return Claim(
        **_filed(runs),
        check="share of runs whose regret passes the bound, with the statement's own radius and warm-up",
        rule=at_most(runs.failure.iloc[0]),
        measured=share(runs.regret > runs.bound),
        control=share(runs.regret > runs.bound / 2),
        near_miss="half the bound",
        slack=runs.bound.iloc[0] / runs.regret.mean(),
        departures=f"{departures}; N = {magnitude(runs.rounds.max())}",
    )


def _filed(runs: pd.DataFrame) -> dict[str, Any]:
    """Arguments of `Claim`. The bound has to say something from the first of the horizons."""
    first = rows_of(runs, rounds=runs.rounds.min())
    statement, name, warm_up, rounds = first[["statement", "instance", "warm_up", "rounds"]].iloc[0]
    case = make_case(name, **CASES[name][1])
    return {
        "claim": statement,
        "instance": name,
        "form": "repaired",
        "hypotheses": {
            "the noise is σ-sub-Gaussian": case.noise.sigma <= case.constants.sigma,
            "Θ holds θ*": bool(contains(case.region, case.theta)),
            "the secant inequality holds (Assumption 3)": meets_assumption_3(case),
            "the warm-up ends before the horizon": warm_up < rounds,
        },
        "event": _in_event(runs).mean(),
        "bound": Bound(first.bound.iloc[0], first.trivial.iloc[0], MOST_LOSS),
        "figure": "regret-headline" if statement == THEOREM_3 else "",
    }


def _in_event(runs: pd.DataFrame) -> pd.Series:
    return (runs.margin >= 1) & (runs.rooted == 1)


def dimension_claim(runs: pd.DataFrame, series: str, departures: str) -> Claim:
    """Where Theorem 3's bound is above the trivial one, regret may not yet follow the radius."""
    (claim, order, near_miss), is_ours = ORDERS_IN_D[series], series == "practical"
    own = rows_of(runs, series=series)
    sizes, regret = by_run(own, "dimension", "regret")
    return Claim(
        claim=claim,
        check="exponent in d of the regret, with "
        + ("our radius" if is_ours else "its own radius and warm-up"),
        instance="linear",
        form="practical" if is_ours else "repaired",
        rule=at_most(order, HALF_STEP),
        measured=rate(sizes, regret),
        control=rate(*by_run(rows_of(runs, series=near_miss), "dimension", "regret")),
        near_miss="DOO with a radius that grows by a further √d",
        hypotheses={} if is_ours else {"the warm-up ends before the horizon": own.margin.notna().all()},
        event=1.0 if is_ours else _in_event(own).mean(),
        departures=f"{PRACTICAL}; " * is_ours
        + f"{departures}; d from {sizes[0]} to {sizes[-1]} at N = {magnitude(runs.rounds.max())}",
        asymptotic=bool(np.all(runs.bound < runs.trivial)) and has_settled(sizes, regret, DRIFT),
    )


def engine_claim(runs: pd.DataFrame, horizon: int) -> Claim:
    step = rows_of(runs, engine="step").regret
    return Claim(
        claim="regretlab/leap-engine",
        check="doo: mean regret over that of the step engine",
        instance=f"{runs.instance.iloc[0]}, N = {horizon:,}",
        form="practical",
        rule=SAME_REGRET,
        measured=loss_ratio(rows_of(runs, engine="leap", growth=USUAL_GROWTH).regret, step),
        control=loss_ratio(rows_of(runs, engine="wider").regret, step),
        near_miss=f"the leap engine with a radius wider by {WIDER - 1:.0%}",
        departures=f"{PRACTICAL}; {LEAPS.format(USUAL_GROWTH)}",
    )
