"""Settings and shards of the `robust` study."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Self

from pydantic import Field, model_validator

from regretlab.catalogue.instances import make_instance
from regretlab.inputs import Strict, within
from regretlab.pipeline.tasks import Task, blocks
from regretlab.registry import NameOrFile
from regretlab.running.offline import MOST_ROWS

from ..common.cases import make_case
from ..common.jobs import in_jobs
from ..common.lists import EachOnce, Increasing
from .shard import band, decisions

TITLE = "Reward bounds and robust decisions"
FIGURES = {"robust-bounds": "Do the bounds hold every action's reward, and the certificate the best one?"}
SHARDS_A_JOB = 3


class Settings(Strict):
    instances: Annotated[list[NameOrFile], Field(min_length=1, max_length=8), EachOnce]
    sizes: Annotated[
        list[Annotated[int, within(20, MOST_ROWS)]], Field(min_length=2, max_length=12), Increasing
    ]
    runs: Annotated[int, within(2, 10**5)]
    runs_per_shard: Annotated[int, within(1, 10**5)]

    @model_validator(mode="after")
    def _known(self) -> Self:
        for instance in self.instances:
            make_instance(instance)
        return self


def rehearse(settings: Settings) -> None:
    for name in settings.instances:
        make_case(name)


def tasks(settings: Settings) -> Iterator[list[Task]]:
    """The picture of one data set shows the last instance, at the middle size."""
    cases = product(settings.instances, blocks(settings.runs, settings.runs_per_shard))
    shards = (Task(decisions, instance=name, sizes=settings.sizes, replicates=block) for name, block in cases)
    *earlier, last = in_jobs(shards, SHARDS_A_JOB * settings.runs_per_shard)
    yield from earlier
    yield [*last, Task(band, instance=settings.instances[-1], size=settings.sizes[len(settings.sizes) // 2])]
