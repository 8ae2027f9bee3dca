"""What the applications study runs."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Literal

from pydantic import Field

from regretlab.inputs import Number, Strict, within
from regretlab.parametric.models import queue
from regretlab.pipeline.tasks import Task, blocks
from regretlab.studies.applications.shard import waits
from regretlab.studies.regret.design import (
    Gaps,
    Increasing,
    OnlineSettings,
    Runs,
    built,
    checkpoints,
    common_trials,
    shards,
)
from regretlab.studies.regret.shard import USUAL_NOISE, Trial
from regretlab.studies.regret.theorems import PROPOSITION_1

TITLE = "Pricing a queue, and rank-one estimation"
FIGURES = {
    "applications-wait": "Which formula gives the queue's waiting time, and what does a wrong one cost?",
    "applications-growth": "Does optimism pay in the paper's two applications?",
    "applications-bound": "With the paper's own radius, what do the bounds say of the applications?",
    "applications-gaps": "Does the queue's regret at the worst gap between two prices grow as √N?",
}
TWO_PRICES = [5.0, 7.0]
CUSTOMERS_PER_SHARD = 10**8
Price = Annotated[Number, Field(ge=queue.LOWEST_PRICE, le=queue.HIGHEST_PRICE)]


class Waits(Strict):
    prices: Annotated[list[Price], Field(min_length=1, max_length=100), Increasing]
    customers: Annotated[int, within(10**4, 5 * 10**6)]
    runs: Runs


class Settings(OnlineSettings):
    instances: Annotated[list[Literal["queue", "rank-one", "rank-one-iid"]], Field(min_length=1)]  # type: ignore[assignment]
    crossover_horizon: Annotated[int, within(1000, 10**8)]
    waits: Waits


def cost_for_gap(gap: float) -> float:
    """The cost of waiting at which the higher of the two prices earns `gap` more. Profit is affine in it."""
    q = queue.second_task_share(built("queue").theta)
    low, high = TWO_PRICES
    free, unit = (queue.profit(high, q, cost) - queue.profit(low, q, cost) for cost in (0.0, 1.0))
    return float((gap - free) / (unit - free))


def _gap_trials(gaps: Gaps) -> Iterator[Trial]:
    for horizon, g in product(gaps.horizons, gaps.scaled):
        settings = {"prices": TWO_PRICES, "cost": cost_for_gap(g / math.sqrt(horizon))}
        yield Trial("gaps", "doo", [horizon], range(gaps.runs), settings=settings, level=g)


def _past_the_crossover(trial: Trial, horizon: int) -> Trial:
    """With the paper's radius the queue's regret turns from linear to logarithmic, by way of √N."""
    if (trial.series, trial.theorem) != (USUAL_NOISE, PROPOSITION_1):
        return trial
    return trial._replace(rounds=checkpoints(horizon, built("queue").warm_up))


def tasks(settings: Settings) -> Iterator[Task]:
    prices, customers = settings.waits.prices, settings.waits.customers
    for block in blocks(settings.waits.runs, CUSTOMERS_PER_SHARD // customers):
        yield Task(waits, prices=prices, customers=customers, replicates=block)
    for name in settings.instances:
        trials = list(common_trials(name, settings))
        if name == "queue":
            trials = [_past_the_crossover(trial, settings.crossover_horizon) for trial in trials]
            trials += _gap_trials(settings.gaps)
        yield from shards(name, trials, settings)
