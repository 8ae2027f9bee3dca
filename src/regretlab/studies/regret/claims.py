"""Verdicts on Theorem 3 and Proposition 1: the bounds themselves, and their orders in N and d.

An exponent in N is fitted to the regret after the warm-up, over the last three checkpoints (a decade). For an
upper bound the regret is first divided by the power of ln N that the bound carries with that radius. Uniform
play goes through the same division as the control, and keeps an exponent above 0.8 from N = 10⁴ on.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval, bootstrap, mean, share
from regretlab.evidence.rates import has_settled, rate, slope
from regretlab.evidence.verdicts import Claim, Form, at_least, at_most
from regretlab.studies.regret.design import MIDDLE_NOISE
from regretlab.studies.regret.summary import by_gap, by_run, part
from regretlab.studies.regret.theorems import PROPOSITION_1, THEOREM_3

SQUARE_ROOT = at_most(0.5, tolerance=0.05)  # a third of the way to explore-then-commit's 2/3
DRIFT = 0.1  # two successive local slopes that differ by more are a crossover, not a rate
HALF_STEP = 0.25  # the orders in d at stake are 1, 3/2 and 2

# ρ_N grows as √ln N for the practical radius and as ln N for the paper's; the potential adds √ln N.
PRACTICAL_LOGS, PAPER_LOGS = 1.0, 1.5
FAILURES = {THEOREM_3: 3, PROPOSITION_1: 2}  # in units of δ
ON_A_GRID = "; a continuum of actions is replaced by a grid"
PRACTICAL = "log-determinant radius; short warm-up"


def last_decade(runs: pd.DataFrame, logs: float) -> tuple[np.ndarray, np.ndarray]:
    """The last three checkpoints, and each run's regret there over (ln N)^logs."""
    rounds, regret = by_run(runs)
    return rounds[-3:], regret[:, -3:] / np.log(rounds[-3:]) ** logs


def baseline(data: Mapping[str, pd.DataFrame], instance: str, policy: str) -> pd.DataFrame:
    runs = part(data, "policies")
    return runs[(runs.instance == instance) & (runs.series == policy)]


def longest(data: Mapping[str, pd.DataFrame], instance: str, policy: str) -> pd.DataFrame:
    """The policy's long runs, where it has any."""
    runs = part(data, "long")
    runs = runs[(runs.instance == instance) & (runs.series == policy)]
    return runs if len(runs) else baseline(data, instance, policy)


def span(sizes: np.ndarray) -> str:
    return f"{sizes[0]:,.0f} to {sizes[-1]:,.0f}"


def _practical_rate(runs: pd.DataFrame, uniform: pd.DataFrame, figure: str) -> Claim:
    """DOO answers to the paper's theorem; a user's policy is held to the same rate."""
    instance, policy = runs.instance.iloc[0], runs.series.iloc[0]
    rounds, regret = last_decade(runs, PRACTICAL_LOGS)
    return Claim(
        runs.theorem.iloc[0] if policy == "doo" else "regretlab/square-root-regret",
        f"exponent in N of {policy}'s regret over ln N",
        instance,
        "practical",
        rule=SQUARE_ROOT,
        measured=rate(rounds, regret),
        control=rate(*last_decade(uniform, PRACTICAL_LOGS)),
        figure=figure,
        departures=f"{PRACTICAL}; N from {span(rounds)}" + ON_A_GRID * (policy != "doo"),
        asymptotic=has_settled(rounds, regret, DRIFT),
    )


def _against_greedy(doo: pd.DataFrame, greedy: pd.DataFrame, uniform: pd.DataFrame, figure: str) -> Claim:
    horizon = doo.rounds.max()

    def excess(runs: pd.DataFrame) -> Interval:
        pairs = runs[runs.rounds == horizon].merge(greedy, on=["replicate", "rounds"])
        return mean(pairs.regret_x - pairs.regret_y)

    return Claim(
        "regretlab/optimism-pays",
        "regret of DOO less that of greedy, on the same random streams",
        doo.instance.iloc[0],
        "practical",
        rule=at_most(0),
        measured=excess(doo),
        control=excess(uniform),
        figure=figure,
        departures=f"{PRACTICAL}; N = {horizon:,}",
    )


def growth_claims(data: Mapping[str, pd.DataFrame], settings: Any, figure: str) -> Iterator[Claim]:
    for instance in part(data, "policies").instance.unique():
        of = partial(baseline, data, instance)
        yield _practical_rate(longest(data, instance, "doo"), longest(data, instance, "uniform"), figure)
        for own in (policy.stem for policy in settings.policies if isinstance(policy, Path)):
            yield _practical_rate(of(own), of("uniform"), figure)
        if len(of("greedy")):
            yield _against_greedy(of("doo"), of("greedy"), of("uniform"), figure)


def _exceeded(runs: pd.DataFrame) -> Interval:
    """The share of runs that pass the bound at some checkpoint while the theorem's event holds."""
    passed = (runs.regret + runs.warmup > runs.bound) & (runs.event > 0)
    return share(passed.groupby(runs.replicate).any())


def bound_claims(data: Mapping[str, pd.DataFrame], delta: float, figure: str) -> Iterator[Claim]:
    controls = part(data, "control")
    for _, runs in part(data, "paper").groupby(["instance", "theorem", "series"], sort=False):
        last = runs[runs.rounds == runs.rounds.max()]
        instance, theorem, noise, sigma = last[["instance", "theorem", "series", "sigma"]].iloc[0]
        uniform = controls[controls.instance == instance]
        weak, never = bool((last.bound >= last.trivial).all()), not last.event.any()
        remarks = f"σ = {sigma:g}; short warm-up" + "; the event held in no run" * never
        if (theorem, uniform.theorem.iloc[0]) == (THEOREM_3, PROPOSITION_1):
            remarks += "; V is the Fisher matrix"
        row = partial(Claim, theorem, instance=instance, form="repaired", figure=figure)
        bound = uniform.rounds.map(runs.groupby("rounds").bound.max())
        if noise != MIDDLE_NOISE:  # where uniform play meets the bound too
            yield row(
                check=f"share of runs whose regret passes the bound, {noise}",
                rule=at_most(FAILURES[theorem] * delta),
                measured=_exceeded(runs),
                control=_exceeded(uniform.assign(bound=bound, event=1)),
                departures=f"{remarks}; N up to {last.rounds.max():,}",
                slack=last.bound.mean() / (last.regret + last.warmup).mean(),
                vacuous=weak or never,
            )
        if not weak and last.regret.mean() > last.warmup.mean():  # else the warm-up left little to learn
            rounds, regret = last_decade(runs, PAPER_LOGS)
            yield row(
                check=f"exponent in N of the regret over (ln N)^1.5, {noise}",
                rule=SQUARE_ROOT,
                measured=rate(rounds, regret),
                control=rate(*last_decade(uniform, PAPER_LOGS)),
                departures=f"{remarks}; N from {span(rounds)}",
                asymptotic=has_settled(rounds, regret, DRIFT),
            )


def worst_case_rate(horizons: np.ndarray, regret: np.ndarray, logs: float) -> Interval:
    """The exponent of the largest mean regret over the gaps; `regret` is by run, horizon and gap."""
    return bootstrap(
        lambda runs: slope(horizons, runs.mean(axis=0).max(axis=1) / np.log(horizons) ** logs), regret
    )


def gap_claims(data: Mapping[str, pd.DataFrame], figure: str) -> Iterator[Claim]:
    """A maximum at the edge of the grid is no worst case: at one gap of order 1/√N every policy has √N."""
    for instance, runs in part(data, "gaps").groupby("instance", sort=False):
        horizons, regret = by_gap(runs)
        worst = regret.mean(axis=0).argmax(axis=1)
        row = partial(
            Claim,
            instance=str(instance),
            form="practical",
            figure=figure,
            departures=f"{PRACTICAL}; N from {span(horizons)}",
            asymptotic=bool(((worst > 0) & (worst < regret.shape[2] - 1)).all()),
        )
        yield row(
            runs.theorem.iloc[0],
            "exponent in N of the worst regret over gaps, over ln N",
            rule=SQUARE_ROOT,
            measured=worst_case_rate(horizons, regret, PRACTICAL_LOGS),
            control=rate(*last_decade(baseline(data, str(instance), "uniform"), PRACTICAL_LOGS)),
        )
        yield row(
            "regretlab/square-root-is-attained",
            "exponent in N of the worst regret over gaps, logarithms left in",
            rule=at_least(SQUARE_ROOT.predicted, SQUARE_ROOT.tolerance),
            measured=worst_case_rate(horizons, regret, 0),
            control=rate(*last_decade(baseline(data, str(instance), "doo"), 0)),  # one fixed instance
        )


def dimension_claims(data: Mapping[str, pd.DataFrame]) -> Iterator[Claim]:
    runs = part(data, "dimensions")
    if runs.empty:
        return
    by_radius = {radius: by_run(group, "level") for radius, group in runs.groupby("series")}
    sizes = f"d from {span(np.unique(runs.level))} at N = {runs.rounds.max():,}"
    orders: list[tuple[str, Form, str, float, str]] = [
        (THEOREM_3, "repaired", THEOREM_3, 1.5, "small σ; short warm-up"),
        (PROPOSITION_1, "repaired", PROPOSITION_1, 1.0, "small σ; short warm-up"),
        (PROPOSITION_1, "practical", "practical", 1.0, PRACTICAL),
    ]
    for theorem, form, radius, order, remarks in orders:
        yield Claim(
            theorem,
            "exponent in d of the regret",
            "linear",
            form,
            rule=at_most(order, HALF_STEP),
            measured=rate(*by_radius[radius]),
            control=rate(*by_radius["control"]),
            figure="regret-dimension",
            departures=f"{remarks}; {sizes}",
            asymptotic=has_settled(*by_radius[radius], DRIFT),
        )


def claims(data: Mapping[str, pd.DataFrame], settings: Any) -> Iterator[Claim]:
    yield from growth_claims(data, settings, "regret-growth")
    yield from bound_claims(data, settings.delta, "regret-bound")
    yield from gap_claims(data, "regret-gaps")
    yield from dimension_claims(data)
