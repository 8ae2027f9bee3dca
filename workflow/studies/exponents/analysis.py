"""Theorem 1 as exponents, the rates of our own policies, and the leap engine against the step engine.

Logarithms are not divided out. A factor lnᵏT adds k/ln T to an exponent in T, and that is the tolerance: k is
2 in Theorem 1's first term. The local rate's k is not in our sources, and is taken as 2.

Only central tests Theorem 1. The theorem says nothing of a policy without privacy, and `local` cuts by a test
of our own.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from regretlab.evidence.crossings import measured_crossing
from regretlab.evidence.intervals import Interval, loss_ratio, mean, paired_ratio
from regretlab.evidence.rates import rate, slope
from regretlab.evidence.runs import by_run, per_group, rows_of
from regretlab.evidence.verdicts import Claim, Form, Rule, at_most, equals
from regretlab.pricing.markets import purchase

from .fits import LEADS, LEARNT, RateFit, fits
from .plan import Settings
from .shard import GROWTH

STARTED = 0.8  # a policy has started to learn once it loses at most this share of what never cutting loses
PRIVACY_TOLERANCE = 0.1  # the cubes and the cuts are whole numbers, which bends a power of ε
REGRET_TOLERANCE = 0.1  # twice the half-width of the interval at 2,000 runs

SCHEDULE = f"tests at times that grow by {GROWTH:.0%}"
OUR_CENTRAL = f"{SCHEDULE}; c₁ and c₁′ inferred from Lemma EC.3; twice the printed node noise"
WRONG_RATE = {
    "T": "the policy run with as many cubes as suit one more feature",
    "1/ε": "the policy run with noise that grows as 1/ε^(4/3)",
}
COMPARISONS: dict[str, tuple[Form, str]] = {  # of the engines, by the policy's constants
    "practical": ("practical", "two cubes and thin margins, so that cuts are many and noise sways them"),
    "theory": ("reconstructed", "two cubes and the theory's margins, with budgets that allow early cuts"),
}


class RateStatement(NamedTuple):
    claim: str
    quantity: str
    rule: Callable[[float, float], Rule]
    departures: str


STATEMENTS = {
    "central": RateStatement(
        "chen-miao-wang/theorem-1", "regret under central privacy", at_most, OUR_CENTRAL
    ),
    "quadrisection": RateStatement(
        "regretlab/rate-without-privacy",
        "regret without privacy",
        equals,
        f"no noise, so outside Theorem 1; {SCHEDULE}; c₁ inferred",
    ),
    "local": RateStatement(
        "regretlab/local-search-rate",
        "regret of our local policy",
        equals,
        f"our own cut test, built to meet the abstract's rate; {SCHEDULE}",
    ),
}


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    """The curves and their levels are in percent of the best revenue, in the lowest dimension."""
    d = min(settings.dimensions)
    runs, base = rows_of(data["leaps"], dimension=d), rows_of(data["baselines"], dimension=d).iloc[0]
    lost = runs.assign(lost=100 * runs.regret / (base.best * runs.horizon))
    curves = per_group(lost, ["policy", "dimension", "epsilon", "horizon"], mean, "lost", sort=True)
    levels = 100 * base[["never", "flat"]] / base.best
    schedules = _over_the_finest(data["schedules"]) if "schedules" in data else ()
    return {
        "curves": curves,
        "levels": pd.DataFrame([levels]),
        "exponents": pd.DataFrame(map(_exponent, fits(data, settings))),
        "thresholds": _thresholds(curves, levels.never),
        "schedules": pd.DataFrame(schedules, columns=["policy", "growth", *Interval._fields]),
    }


def _exponent(fit: RateFit) -> dict[str, object]:
    named = {key: getattr(fit, key) for key in ("policy", "variable", "dimension", "predicted", "asymptotic")}
    near_miss = slope(fit.sizes, fit.wrong.mean(axis=0))
    return named | {"from": fit.sizes[0], "near_miss": near_miss} | rate(fit.sizes, fit.regrets)._asdict()


def _thresholds(curves: pd.DataFrame, never: float) -> pd.DataFrame:
    """The horizons from which a policy learns, and from which central privacy is nearly free."""
    plain = rows_of(curves, policy="quadrisection").estimate.to_numpy()

    def marks(own: pd.DataFrame) -> tuple[float, float, float]:
        markup, is_central = own.estimate / plain, own.policy.iloc[0] == "central"
        return (
            measured_crossing(own.horizon, own.estimate / never, STARTED),
            measured_crossing(own.horizon, markup, 1 / LEADS) if is_central else math.nan,
            markup.iloc[-1],
        )

    columns = ["starts_to_learn", "nearly_free", "final_markup"]
    return per_group(curves, ["policy", "epsilon"], marks, columns=columns)


def _over_the_finest(runs: pd.DataFrame) -> Iterator[tuple[str, float, float, float, float]]:
    """Regret under each schedule of tests over that under the finest, on the same cubes."""
    for policy, own in runs.groupby("policy"):
        growths, regret = by_run(own, "test_growth", "regret")
        for growth, lost in zip(growths, regret.T, strict=True):
            yield policy, growth, *paired_ratio(lost, regret[:, 0])


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    for fit in fits(data, settings):
        yield rate_claim(fit, settings)
    if "privacy_led" in data:
        yield second_term_claim(data["privacy_led"], data["baselines"])
    for _, runs in data["engines"].groupby(["constants", "policy"]) if "engines" in data else ():
        yield _engine_claim(runs)


def rate_claim(fit: RateFit, settings: Settings) -> Claim:
    statement = STATEMENTS[fit.policy]
    if fit.variable == "T":
        tolerance = 2 / np.log(fit.sizes).mean()
        where = "" if fit.policy == "quadrisection" else f", ε = {settings.epsilon:g}"
    else:
        tolerance = PRIVACY_TOLERANCE
        where = f", T = 10^{math.log10(max(settings.horizons)):.3g}"
        where += f", ε from {1 / fit.sizes[-1]:.2g} to {1 / fit.sizes[0]:.2g}"
    return Claim(
        claim=statement.claim,
        check=f"exponent in {fit.variable} of the {statement.quantity}",
        instance=f"purchase, d = {fit.dimension}{where}",
        form="reconstructed",
        rule=statement.rule(fit.predicted, tolerance),
        measured=rate(fit.sizes, fit.regrets),
        control=rate(fit.sizes, fit.wrong),
        near_miss=WRONG_RATE[fit.variable],
        hypotheses=_hypotheses(fit.dimension) if fit.policy == "central" else {},
        figure="exponents-rates",
        departures=statement.departures,
        asymptotic=fit.asymptotic,
    )


def second_term_claim(runs: pd.DataFrame, baselines: pd.DataFrame) -> Claim:
    """Our reading, that the second term is a rate and not only a bound. It has the factor ln³T."""
    (sizes, regrets), (_, wrong) = (
        by_run(rows_of(runs, wrong=w), "horizon", "regret") for w in (False, True)
    )
    d, epsilon = runs.dimension.iloc[0], runs.epsilon.iloc[0]
    return Claim(
        claim="regretlab/excess-follows-second-term",
        check="exponent in T of the regret under central privacy, where privacy makes nearly all of it",
        instance=f"purchase, d = {d}, ε = {epsilon:g}",
        form="reconstructed",
        rule=at_most(d / (d + 4), 3 / np.log(sizes).mean()),
        measured=rate(sizes, regrets),
        control=rate(sizes, wrong),
        near_miss=WRONG_RATE["T"],
        departures=f"{OUR_CENTRAL}; Theorem 1 bounds the regret and not its slope, so this does not test it",
        asymptotic=regrets[:, 0].mean() <= LEARNT * rows_of(baselines, dimension=d).never.item() * sizes[0],
    )


def _hypotheses(dimension: int) -> dict[str, bool]:
    """What the proof uses of a market. Demand is linear, so the extreme customers and prices settle each."""
    low, high = purchase.PurchaseMarket().prices
    customers = np.zeros(dimension), np.ones(dimension)
    return {
        "revenues lie in [0, 1]": all(
            0 <= price * purchase.mean_demand(x, price) <= price <= 1
            for x in customers
            for price in (low, high)
        ),
        "revenue is strongly concave in the price": purchase.SLOPE > 0,
        "each best price lies inside the range": all(low < purchase.best_price(x) < high for x in customers),
    }


def _engine_claim(runs: pd.DataFrame) -> Claim:
    policy, horizon, constants = runs[["policy", "horizon", "constants"]].iloc[0]
    form, departures = COMPARISONS[constants]
    wrong = "without its noise" if runs.noise_sways.all() else "with twice the cubes"
    step, leap, control = (runs.regret[runs.engine == engine] for engine in ("step", "leap", "control"))
    return Claim(
        claim="regretlab/leap-engine",
        check=f"{policy}: mean regret over that of the step engine",
        instance=f"purchase, T = {horizon:,}",
        form=form,
        rule=equals(1, REGRET_TOLERANCE),
        measured=loss_ratio(leap, step),
        control=loss_ratio(control, step),
        near_miss=f"the leap engine {wrong}",
        departures=departures,
    )
