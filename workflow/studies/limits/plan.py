from collections.abc import Iterator
from itertools import product
from typing import Annotated

from pydantic import AfterValidator, Field

from regretlab.catalogue.model_policies import RADII
from regretlab.inputs import Number, Probability, Strict, within
from regretlab.pipeline.tasks import Task, blocks

from ..common.cases import built_in
from ..common.data_sets import is_least_squares
from .shard import misspecified

TITLE = "Where Cao & Gao's guarantees stop"
FIGURES = {"limits-noise": "What happens when σ is understated, or the noise has heavy tails?"}
SOME = Field(min_length=1, max_length=20)
Bounded = Annotated[str, built_in(lambda case: not case.model.arrivals, "one observation a round")]
Linear = Annotated[str, built_in(is_least_squares, "a linear model")]
Radius = Annotated[str, AfterValidator(lambda name: RADII.find(name) and name)]


class Settings(Strict):
    RETIRED = ("sigmas",)

    bounded: Annotated[set[Bounded], SOME]
    instances: Annotated[set[Linear], SOME]
    radii: Annotated[set[Radius], SOME]
    horizon: Annotated[int, within(100, 10**5)]
    runs: Annotated[int, within(4, 10**5)]
    delta: Probability
    freedoms: Annotated[set[Annotated[Number, Field(gt=2)]], SOME]  # of Student's law, which needs a variance
    factors: Annotated[set[Annotated[Number, Field(gt=1, le=1e6)]], SOME]  # the true σ over the stated one


def tasks(settings: Settings) -> Iterator[list[Task]]:
    shared = {"horizon": settings.horizon, "delta": settings.delta}
    noises = {"freedoms": sorted(settings.freedoms), "factors": sorted(settings.factors)}
    for name, block in product(sorted(settings.instances), blocks(settings.runs, 200)):
        yield [
            Task(misspecified, instance=name, radius=radius, replicates=block, **shared, **noises)
            for radius in sorted(settings.radii)
        ]
