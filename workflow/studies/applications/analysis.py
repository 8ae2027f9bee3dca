"""Section 5.1's waiting time and the price that each formula leads to, and our own claims on regret."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from regretlab.catalogue.instances import make_instance
from regretlab.evidence.intervals import mean
from regretlab.evidence.runs import per_group, rows_of
from regretlab.evidence.verdicts import Claim, at_most, equals
from regretlab.parametric.models import queue

from ..common.growth import AFTER_ROOT, LAZY, band, growth_claims, growth_tables
from ..common.trials import EARLY_COMMIT
from .plan import Settings

FORMULAS = {"repaired": queue.mean_wait, "printed": queue.printed_wait}
PRICES = (queue.LOWEST_PRICE, queue.HIGHEST_PRICE)
WAIT_TOLERANCE = 0.02  # far above the bias of starting empty


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    q, cost = _share_and_cost()
    curves = [
        (formula, price, wait(price, q), queue.profit(price, q, cost))
        for formula, wait in FORMULAS.items()
        for price in np.linspace(*PRICES, 101)
    ]
    return growth_tables(data["play"]) | {
        "waits": per_group(data["waits"], ["price"], band, "wait"),
        "formulas": pd.DataFrame(curves, columns=["formula", "price", "wait", "reward"]),
        "decisions": decisions(),
    }


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    yield wait_claim(data["waits"])
    yield from growth_claims(data["play"], settings, figure="")
    if "queue" in settings.instances and "greedy" in settings.policies:
        yield greedy_claim(rows_of(data["play"], instance="queue"))


def decisions() -> pd.DataFrame:
    """The best price by each formula, the reward that it promises, and the true reward there."""
    (q, cost), rows = _share_and_cost(), []

    def deficit(price: float, wait: Callable[[float, float], float]) -> float:
        return -queue.arrival_rate(price) * (price - cost * wait(price, q))

    for formula, wait in FORMULAS.items():
        best = minimize_scalar(deficit, bounds=PRICES, args=(wait,), options={"xatol": 1e-9})
        rows.append((formula, best.x, -best.fun, queue.profit(best.x, q, cost)))
    return pd.DataFrame(rows, columns=["formula", "price", "promised", "reward"])


def wait_claim(waits: pd.DataFrame) -> Claim:
    """At the simulated price that is nearest the best one."""
    best, (q, _) = decisions().price.iloc[0], _share_and_cost()
    price = min(waits.price.unique(), key=lambda p: abs(p - best))
    simulated = rows_of(waits, price=price).wait
    return Claim(
        claim="cao-gao/section-5.1",
        check="simulated mean wait over the formula with the service time's second moment",
        instance="queue",
        form="repaired",
        rule=equals(1, WAIT_TOLERANCE),
        measured=mean(simulated / queue.mean_wait(price, q)),
        control=mean(simulated / queue.printed_wait(price, q)),
        near_miss="the printed formula, with the variance",
        hypotheses={"the queue is stable": queue.arrival_rate(price) * queue.mean_service(q) < 1},
        figure="applications-wait",
        departures=f"price {price:g}; the moments are those of the population of customers",
    )


def greedy_claim(runs: pd.DataFrame) -> Claim:
    """Every price brings customers to learn from, so on the queue optimism has nothing to buy."""
    horizon = rows_of(runs, series="doo").rounds.max()
    last = rows_of(runs, rounds=horizon).pivot(index="replicate", columns="series", values="regret")
    return Claim(
        claim="regretlab/greedy-suffices",
        check="regret of greedy less that of doo",
        instance="queue",
        form="practical",
        rule=at_most(0),
        measured=mean((last.greedy - last.doo).dropna()),
        control=mean((last[EARLY_COMMIT] - last.doo).dropna()),
        near_miss=AFTER_ROOT,
        departures=f"{LAZY}; N = {horizon:,}",
    )


def _share_and_cost() -> tuple[float, float]:
    """The share of customers who need the second task, and the cost of waiting."""
    instance = make_instance("queue")
    return queue.second_task_share(instance.theta), instance.context[0]
