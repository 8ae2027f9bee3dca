"""Settings and shards of the `privacy` study."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Annotated, Self

from pydantic import Field, model_validator

from regretlab.catalogue.markets import MARKETS, POLICIES
from regretlab.inputs import Strict, within
from regretlab.pipeline.tasks import Task, blocks
from regretlab.pricing.policy import Epsilon
from regretlab.registry import NameOrFile, label

from ..common.jobs import CUSTOMERS_A_JOB, in_jobs
from ..common.lists import EachOnce
from ..common.pricing_rows import SEARCHES
from ..common.rehearsal import try_out
from ..common.yardsticks import ONE_CUBE
from .shard import baselines, private

TITLE = "Private pricing at short horizons"
FIGURES = {"privacy-tradeoff": "Does a larger privacy budget buy revenue at short horizons?"}
ONE_CUBE_RUNS = 4  # for each run on a full grid: they are cheap, and a few early cuts decide each


class Settings(Strict):
    markets: Annotated[list[NameOrFile], Field(min_length=1, max_length=6), EachOnce]
    policies: Annotated[list[NameOrFile], Field(min_length=1, max_length=8), EachOnce]
    horizons: Annotated[list[Annotated[int, within(10, 10**7)]], Field(min_length=1, max_length=20), EachOnce]
    epsilons: Annotated[
        list[Annotated[Epsilon, Field(le=1000)]], Field(min_length=1, max_length=12), EachOnce
    ]
    runs: Annotated[int, within(2, 10**5)]
    runs_per_shard: Annotated[int, within(1, 10**5)]

    @model_validator(mode="after")
    def _known(self) -> Self:
        for market in self.markets:
            MARKETS.find(market)
        for policy in self.policies:
            POLICIES.find(policy)
        if "quadrisection" in map(label, self.policies):
            raise ValueError("policies: leave out quadrisection, which always runs as the baseline")
        return self


def rehearse(settings: Settings) -> None:
    cases = product(settings.markets, ["quadrisection", *settings.policies], settings.horizons)
    for case, epsilon in product(cases, settings.epsilons):
        try_out(*case, epsilon=epsilon)


def tasks(settings: Settings) -> Iterator[list[Task]]:
    for market, block in product(settings.markets, blocks(settings.runs, settings.runs_per_shard)):
        yield from in_jobs(_block(settings, market, block), CUSTOMERS_A_JOB / sum(settings.horizons))


def _block(settings: Settings, market: object, block: range) -> Iterator[Task]:
    """At the longest horizon, `central` and `local` also run on one cube."""
    yield Task(baselines, market=market, policy="quadrisection", horizons=settings.horizons, replicates=block)
    more = range(ONE_CUBE_RUNS * block.start, ONE_CUBE_RUNS * block.stop)
    for epsilon, policy in product(settings.epsilons, settings.policies):
        run = partial(Task, private, market=market, epsilon=epsilon)
        yield run(policy=policy, horizons=settings.horizons, replicates=block)
        if policy in SEARCHES:
            yield run(policy=f"{policy}{ONE_CUBE}", horizons=[max(settings.horizons)], replicates=more)
