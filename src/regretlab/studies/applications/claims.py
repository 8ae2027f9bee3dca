"""Verdicts on Section 5.1's waiting time, and on the regret in both applications."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from regretlab.evidence.intervals import exactly, mean
from regretlab.evidence.rates import rate
from regretlab.evidence.verdicts import EXACT, Claim, Form, at_most, equals
from regretlab.studies.applications.summary import REPAIRED, SWAPPED, VARIANCE, decisions, predicted_wait
from regretlab.studies.regret import claims as regret
from regretlab.studies.regret.summary import part

SECTION = "cao-gao/section-5.1"
WAIT_TOLERANCE = 0.02  # far above the bias of starting empty, and far below the control's 10% slower service
LOGARITHMIC = at_most(0, tolerance=0.1)  # a fifth of the way to √N
READINGS: dict[str, tuple[Form, str]] = {
    REPAIRED: ("repaired", "with the service time's second moment"),
    VARIANCE: ("printed", "with the service time's variance"),
    SWAPPED: ("printed", "with the second task's chance 1 − φ, as in the prose, and φ in the data"),
}


def wait_claims(waits: pd.DataFrame) -> Iterator[Claim]:
    """At the simulated price that is nearest the best one."""
    best = decisions().set_index("formula")
    price = min(waits.price.unique(), key=lambda p: abs(p - best.price[REPAIRED]))
    runs = waits[waits.price == price]
    for formula, (form, words) in READINGS.items():
        predicted = predicted_wait(formula, price)
        yield Claim(
            SECTION,
            f"simulated mean wait over the formula {words}",
            "queue",
            form,
            rule=equals(1, WAIT_TOLERANCE),
            measured=mean(runs.wait / predicted),
            control=mean(runs.control / predicted),
            figure="applications-wait",
            departures=f"price {price:g}; shares of the population"
            + "; second moment" * (formula == SWAPPED),
        )
        if form == "printed":
            yield Claim(
                SECTION,
                f"reward lost each period by pricing {words}",
                "queue",
                form,
                rule=at_most(0, tolerance=1e-6),
                measured=exactly(best.loss[formula]),
                control=EXACT,
                figure="applications-wait",
                departures=f"price {best.price[formula]:.3f} for {best.price[REPAIRED]:.3f}",
            )


def logarithmic_claims(data: Mapping[str, pd.DataFrame]) -> Iterator[Claim]:
    """Where every action is informative, regret is of order ρ² ln N, and the practical ρ² grows as ln N."""
    for instance in part(data, "policies").instance.unique():
        if instance in ("queue", "rank-one-iid"):
            rounds, over_logs = regret.last_decade(regret.longest(data, instance, "doo"), logs=2)
            yield Claim(
                "regretlab/logarithmic-regret",
                "exponent in N of DOO's regret over (ln N)²",
                instance,
                "practical",
                rule=LOGARITHMIC,
                measured=rate(rounds, over_logs),
                control=rate(*regret.last_decade(regret.longest(data, instance, "uniform"), logs=2)),
                figure="applications-growth",
                departures=f"{regret.PRACTICAL}; N from {regret.span(rounds)}",
            )


def claims(data: Mapping[str, pd.DataFrame], settings: Any) -> Iterator[Claim]:
    yield from wait_claims(data["waits"])
    yield from regret.growth_claims(data, settings, "applications-growth")
    yield from logarithmic_claims(data)
    yield from regret.bound_claims(data, settings.delta, "applications-bound")
    yield from regret.gap_claims(data, "applications-gaps")
