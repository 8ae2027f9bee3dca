"""Settings and shards of the `pricing-proof` study."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Self

from pydantic import Field, model_validator

from regretlab.inputs import Number, Strict, within
from regretlab.pipeline.tasks import Task, blocks
from regretlab.pricing.cubes import side_for

from ..common.jobs import in_jobs
from ..common.lists import EachOnce
from .cases import Population, ProofCase
from .shard import split, steps

TITLE = "The proof of private pricing's regret bound, step by step"
FIGURES = {"pricing-proof-slack": "How close does each step of the proof come to failing?"}
Budget = Annotated[Number, Field(ge=1e-4, le=1e3)]


class Settings(Strict):
    epsilon: Budget
    cases: Annotated[list[ProofCase], Field(min_length=1, max_length=8), EachOnce]
    runs_per_cube: Annotated[int, within(1, 10**5)]  # a case samples J times as many cubes
    split_markets: Annotated[list[Population], Field(min_length=1, max_length=4), EachOnce]
    split_cubes: Annotated[
        list[Annotated[int, within(1, 10**12)]], Field(min_length=2, max_length=30), EachOnce
    ]
    split_horizon: Annotated[int, within(1000, 10**18)]  # so that any grid is within the engine's limits
    split_epsilon: Budget
    split_runs: Annotated[int, within(2, 10**6)]
    runs_per_shard: Annotated[int, within(1, 10**5)]

    @model_validator(mode="after")
    def _on_grids(self) -> Self:
        for market in self.split_markets:
            for cubes in self.split_cubes:
                side_for(cubes, market.dimension)
        return self


def tasks(settings: Settings) -> Iterator[list[Task]]:
    return in_jobs(_tasks(settings), settings.runs_per_shard)


def _tasks(settings: Settings) -> Iterator[Task]:
    for case in settings.cases:
        for block in blocks(settings.runs_per_cube * case.cubes, settings.runs_per_shard):
            yield Task(steps, case=case, epsilon=settings.epsilon, replicates=block)
    shared = {"horizon": settings.split_horizon, "epsilon": settings.split_epsilon}
    for market, cubes in product(settings.split_markets, settings.split_cubes):
        for block in blocks(settings.split_runs, 500):
            yield Task(split, market=market, cubes=cubes, replicates=block, **shared)
