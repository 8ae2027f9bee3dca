"""Settings and shards of the privacy audit."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from regretlab.inputs import Positive, Strict, within
from regretlab.pipeline.tasks import Task

from .shard import report_audits, table_audits, tree_audits

TITLE = "Privacy audit"
FIGURES = {"audit-leaks": "Does the audit tell sound mechanisms from broken ones?"}
Budget = Annotated[Positive, Field(ge=1e-3, le=100)]


class Settings(Strict):
    epsilons: Annotated[list[Budget], Field(min_length=1)]
    more_epsilons: list[Budget] = Field(default_factory=list)  # for the report and the shallowest tree only
    draws: Annotated[int, within(100, 5 * 10**6)]
    tree_releases: Annotated[int, within(100, 2 * 10**7)]
    tree_horizons: Annotated[list[Annotated[int, within(6, 10**6)]], Field(min_length=1)]


def tasks(settings: Settings) -> Iterator[list[Task]]:
    horizons, draws = sorted(set(settings.tree_horizons)), settings.draws
    for epsilon in sorted(set(settings.epsilons)):
        yield [
            Task(report_audits, epsilon=epsilon, draws=draws),
            *(Task(table_audits, policy=name, epsilon=epsilon, draws=draws) for name in ("central", "local")),
            Task(tree_audits, horizons=horizons, epsilon=epsilon, releases=settings.tree_releases),
        ]
    for epsilon in sorted(set(settings.more_epsilons) - set(settings.epsilons)):
        yield [
            Task(report_audits, epsilon=epsilon, draws=draws),
            Task(tree_audits, horizons=horizons[:1], epsilon=epsilon, releases=settings.tree_releases),
        ]
