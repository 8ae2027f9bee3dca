"""What the applications study runs."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from regretlab.inputs import Number, Strict, within
from regretlab.parametric.models import queue
from regretlab.pipeline.tasks import Task, blocks

from ..common.lists import Increasing
from ..common.trials import OnlineSettings, Runs, check_policies, growth_trials, shards
from .shard import waits

TITLE = "Pricing a queue, and rank-one estimation"
FIGURES = {
    "applications-wait": "Which formula gives the queue's waiting time, and what does a wrong one cost?",
}
CUSTOMERS_PER_SHARD = 10**8
Price = Annotated[Number, Field(ge=queue.LOWEST_PRICE, le=queue.HIGHEST_PRICE)]


class Waits(Strict):
    prices: Annotated[list[Price], Field(min_length=1, max_length=100), Increasing]
    customers: Annotated[int, within(10**4, 5 * 10**6)]
    runs: Runs


class Settings(OnlineSettings):
    RETIRED = ("paper", "small_noise", "crossover_horizon", "gaps")

    instances: Annotated[list[Literal["queue", "rank-one", "rank-one-iid"]], Field(min_length=1)]  # type: ignore[assignment]
    waits: Waits


rehearse = check_policies


def tasks(settings: Settings) -> Iterator[Task | list[Task]]:
    prices, customers = settings.waits.prices, settings.waits.customers
    for block in blocks(settings.waits.runs, CUSTOMERS_PER_SHARD // customers):
        yield Task(waits, prices=prices, customers=customers, replicates=block)
    for name in settings.instances:
        yield from shards(name, growth_trials(name, settings), settings)
