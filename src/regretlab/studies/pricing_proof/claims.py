"""Lemmas EC.1 to EC.3, Corollary EC.1, EC.12 and EC.17."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval, share
from regretlab.evidence.rates import rate
from regretlab.evidence.verdicts import Claim, at_most
from regretlab.studies.pricing_proof import exact
from regretlab.studies.pricing_proof.cases import Case, Customers
from regretlab.studies.pricing_proof.plan import Settings
from regretlab.studies.pricing_proof.shard import CONTROL, SOUND
from regretlab.studies.pricing_proof.summary import STEPS

FAILURE = 0.05  # how the lemmas' O(1/T) is read
EXPONENT_TOLERANCE = 0.05  # epochs are whole, which bends a power of J
DEPARTURES = (
    "tests, and these checks, at times that grow by 1%; c₁ and c₁′ inferred; twice the printed node noise"
)


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    for case in settings.cases:
        yield from _steps(data["steps"][data["steps"].case == case.label], case)
        yield exact.discretisation(case)
    for market in settings.split_markets:
        yield from _split(data["split"][data["split"].market == market.label], market)
    yield from exact.constant_19()
    yield from exact.cited_equation()
    yield from exact.interval_width(data["narrowing"])


def any_cube(failed: pd.Series, cubes: int) -> Interval:
    """If a random cube fails with chance q, then some cube fails with a chance between q and J·q."""
    one = share(failed)
    return Interval(min(cubes * one.estimate, 1.0), one.low, min(cubes * one.high, 1.0))


def _steps(runs: pd.DataFrame, case: Case) -> Iterator[Claim]:
    sound, control = runs[runs.arm == SOUND], runs[runs.arm == CONTROL]
    for key, step in STEPS.items():
        yield Claim(
            f"chen-miao-wang/{step.claim}",
            f"chance that {step.failure}, by a union bound over cubes (control: {step.control})",
            case.label,
            step.form,
            rule=at_most(FAILURE),
            measured=any_cube(sound[key] > 1, case.cubes),
            control=any_cube(control[key] > 1, case.cubes),
            figure="pricing-proof-slack",
            departures=DEPARTURES,
            slack=1 / sound[key].max(),
            vacuous=bool(sound[key].isna().all()),
        )


def _split(runs: pd.DataFrame, market: Customers) -> Iterator[Claim]:
    """A control reads the same runs as those of a policy that is given J and uses J² cubes, or √J."""
    for part, predicted in {"learning": 0.5, "privacy": 1.0, "discretisation": -2 / market.dimension}.items():
        table = runs.pivot(index="replicate", columns="cubes", values=part)
        cubes, values = table.columns.to_numpy(float), table.to_numpy()
        yield Claim(
            "chen-miao-wang/equation-ec17",
            f"exponent in J of the regret from {part}",
            market.label,
            "reconstructed",
            rule=at_most(predicted, EXPONENT_TOLERANCE),
            measured=rate(cubes, values),
            control=rate(np.sqrt(cubes) if predicted > 0 else cubes**2, values),
            figure="pricing-proof-split",
            departures=DEPARTURES,
        )
