"""What the benchmark study runs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from regretlab.catalogue.model_checks import vouch_for
from regretlab.inputs import Number, Probability, Strict, within
from regretlab.pipeline.tasks import Task, blocks
from regretlab.registry import NameOrFile

from ..common.lists import EachOnce, Increasing, of_a_user
from .shard import OURS, RIVALS, SERIES, STRIPPED, disc, matches

TITLE = "The likelihood set against its rivals, on a published benchmark"
FIGURES = {
    "benchmark-regret": "Does optimism over the likelihood set lose less than the best published policy?",
}
Bound = Annotated[Number, Field(ge=1.5, le=20)]
OwnPolicy = Annotated[NameOrFile, of_a_user("policy", {*SERIES, *STRIPPED})]


class Settings(Strict):
    bounds: Annotated[list[Bound], Field(min_length=2), Increasing]  # S, in two dimensions
    dimensions: Annotated[list[Annotated[int, within(3, 16)]], EachOnce]  # besides 2
    dimensions_bound: Bound  # their S
    horizon: Annotated[int, within(100, 10**5)]
    delta: Probability
    runs: Annotated[int, within(2, 10_000)]
    runs_per_shard: Annotated[int, within(1, 10_000)]
    policies: Annotated[list[OwnPolicy], EachOnce]

    @property
    def cases(self) -> list[tuple[float, int]]:
        return [
            *((bound, 2) for bound in self.bounds),
            *((self.dimensions_bound, d) for d in self.dimensions),
        ]


def rehearse(settings: Settings) -> None:
    for policy in settings.policies:
        vouch_for(Path(policy), disc(*settings.cases[-1]))


def tasks(s: Settings) -> Iterator[list[Task]]:
    """Policies that share their compiled code share a job."""
    groups: list[Sequence[str | Path]] = [OURS, RIVALS, *([policy] for policy in s.policies)]
    for group in groups:
        for block in blocks(s.runs, s.runs_per_shard):
            shared = {"horizon": s.horizon, "delta": s.delta, "replicates": block}
            yield [Task(matches, policy=policy, cases=s.cases, **shared) for policy in group]
