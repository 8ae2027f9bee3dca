"""Theorem 1 and the local upper bound as exponents, and the leap engine against the step engine.

Logarithms are not divided out. A factor lnᵏT adds k/ln T to an exponent in T, and that is the tolerance: k is
2 in Theorem 1's first term and 3 in its second. The local bound's k is not in our sources, and is taken as 2.

The theorem bounds the whole regret. That central's excess over no privacy follows the second term, in T or in
ε, is a stronger reading that the article does not claim, so those rows are ours.
"""

import math
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval
from regretlab.evidence.rates import rate
from regretlab.evidence.verdicts import Claim, at_most, equals
from regretlab.studies.exponents.engines import HORIZON
from regretlab.studies.exponents.plan import Settings
from regretlab.studies.exponents.rates import EXCESS, Fit, fits
from regretlab.studies.exponents.shard import NEVER
from regretlab.studies.exponents.summary import distribution_gap, ratio

PRIVACY_TOLERANCE = 0.1  # the cubes and the cuts are whole numbers, which bends a power of ε
GAP_TOLERANCE = 0.125  # twice the half-width of the band at 2,000 runs, the least that a true 0 passes
REGRET_TOLERANCE = 0.1  # likewise

SCHEDULE = "tests at times that grow by 1%"
CENTRAL = f"{SCHEDULE}; c₁ and c₁′ inferred from Lemma EC.3; twice the printed node noise"
# policy → claim, what is measured, departures
SUBJECTS = {
    "quadrisection": ("chen-miao-wang/theorem-1", "regret without privacy", f"{SCHEDULE}; c₁ inferred"),
    "central": ("chen-miao-wang/theorem-1", "regret under central privacy", CENTRAL),
    EXCESS: (
        "regretlab/excess-follows-second-term",
        "regret that central privacy adds",
        f"not implied by Theorem 1, which bounds only the whole regret; {CENTRAL}",
    ),
    "local": (
        "chen-miao-wang/local-upper-bound",
        "regret under local privacy",
        f"{SCHEDULE}; our own cut test",
    ),
}


def claims(data: Mapping[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    every = list(fits(data["leaps"], settings))
    never = {fit.dimension: fit.exponent() for fit in every if fit.policy == NEVER}
    for fit in every:
        if fit.policy != NEVER:
            yield from _rate_claims(fit, never[fit.dimension], settings)
    for policy, runs in data["engines"].groupby("policy"):
        yield from _engine_claims(policy, runs)


def _rate_claims(fit: Fit, never: Interval, settings: Settings) -> Iterator[Claim]:
    claim, subject, departures = SUBJECTS[fit.policy]
    if fit.variable == "T":
        tolerance = (3 if fit.policy == EXCESS else 2) / np.log(fit.sizes).mean()
        where, control = f"ε = {settings.epsilon:g}", never
    else:  # the same runs, read as a policy that is given √ε and adds the noise for ε
        tolerance = PRIVACY_TOLERANCE
        where, control = f"T = 10^{math.log10(max(settings.horizons)):.3g}", rate(fit.sizes**0.5, fit.regrets)
    row = partial(
        Claim,
        instance=f"purchase, d = {fit.dimension}" + ("" if fit.policy == "quadrisection" else f", {where}"),
        form="reconstructed",
        measured=fit.exponent(),
        control=control,
        figure="exponents-rates",
        departures=departures,
        asymptotic=fit.learnt,
    )
    check = f"exponent in {fit.variable} of the {subject}"
    yield row(claim, check, rule=at_most(fit.predicted, tolerance))
    if fit.policy in ("quadrisection", "local"):  # one term each; central's two mix at these horizons
        yield row("regretlab/pricing-rates-are-tight", check, rule=equals(fit.predicted, tolerance))


def _engine_claims(policy: str, runs: pd.DataFrame) -> Iterator[Claim]:
    step, leap, control = (runs[runs.engine == engine] for engine in ("step", "leap", "control"))
    row = partial(
        Claim,
        "regretlab/leap-engine",
        instance=f"purchase, T = {HORIZON:,}",
        form="practical",
        figure="exponents-engines",
    )
    yield row(
        f"{policy}: Kolmogorov distance from the step engine, in a cube's cuts and final price",
        rule=at_most(0, GAP_TOLERANCE),
        measured=distribution_gap(leap, step),
        control=distribution_gap(control, step),
    )
    yield row(
        f"{policy}: mean regret over that of the step engine",
        rule=equals(1, REGRET_TOLERANCE),
        measured=ratio(leap.regret, step.regret),
        control=ratio(control.regret, step.regret),
    )
