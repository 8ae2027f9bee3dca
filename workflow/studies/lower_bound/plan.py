"""Settings and shards of the `lower-bound` study."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated

from pydantic import Field

from regretlab.inputs import Number, Strict, within
from regretlab.pipeline.tasks import Task, blocks
from regretlab.pricing.engines import leap

from .information import information
from .shard import regrets

TITLE = "The lower bound for local privacy"
FIGURES = {"lower-bound-steps": "Does the hard family lose as much as the proof says?"}
Budgets = Annotated[list[Annotated[Number, Field(ge=0.01, le=10)]], Field(min_length=1)]
Horizon = Annotated[int, within(10, 10**18)]  # so that `hard` has few enough cubes at any budget


class Settings(Strict):
    RETIRED = ("policies", "step_horizons")

    report_epsilons: Budgets
    report_draws: Annotated[int, within(100, 10**6)]
    epsilons: Budgets
    dimensions: Annotated[
        list[Annotated[int, within(1, leap.LARGEST_DIMENSION)]], Field(min_length=1, max_length=3)
    ]
    leap_horizons: Annotated[list[Horizon], Field(min_length=1)]
    runs: Annotated[int, within(2, 10**5)]


def tasks(settings: Settings) -> Iterator[list[Task]]:
    job = [Task(information, epsilons=sorted(set(settings.report_epsilons)), draws=settings.report_draws)]
    budgets, dimensions = sorted(set(settings.epsilons)), sorted(set(settings.dimensions))
    for epsilon, block in product(budgets, blocks(settings.runs, 20)):
        shared = {"epsilon": epsilon, "horizons": sorted(set(settings.leap_horizons)), "replicates": block}
        for dimension, policy in product(dimensions, ("local", "quadrisection")):
            job.append(Task(regrets, policy=policy, dimension=dimension, **shared))
        yield job
        job = []
