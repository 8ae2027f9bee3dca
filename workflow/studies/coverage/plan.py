"""The settings, shards and figures of the coverage study."""

from collections.abc import Iterator
from itertools import product, zip_longest
from typing import Annotated, Self

from pydantic import Field, model_validator

from regretlab.catalogue.instances import make_instance
from regretlab.catalogue.model_policies import RADII, make_policy
from regretlab.inputs import InputError, Positive, Probability, Strict, within
from regretlab.parametric.model import Instance
from regretlab.parametric.numerics.tallies import Tallies
from regretlab.pipeline.tasks import Task, blocks
from regretlab.registry import NameOrFile

from ..common.cases import built_in, make_case
from ..common.data_sets import SMALL_KAPPA
from ..common.filing import labelled
from ..common.jobs import in_jobs
from ..common.lists import EachOnce, of_a_user
from . import shard
from .other_sets import likelihood_set, own_radius

TITLE = "Does the uncertainty set hold the true parameter? (Lemmas 3 and 4, Theorems 1 and 2)"
FIGURES = {
    "coverage-headline": "Do the radii of Theorems 1 and 2 cover, and with how much to spare?",
    "coverage-online": "On data that a policy chose, which sets cover, and how tightly?",
}
HEADLINE_SHARDS = (shard.fixed, shard.small_features, shard.far)
Leaping = Annotated[
    str, built_in(lambda case: not (case.redraws or case.model.arrivals), "one fixed context in every round")
]
OwnRadius = Annotated[
    NameOrFile, of_a_user("radius", {*RADII, *shard.FIXED_RADII, "equation-14", "theorem-2", "lemma-4"})
]


class Settings(Strict):
    instances: Annotated[list[NameOrFile], Field(min_length=1)]
    delta: Probability
    sizes: Annotated[list[Annotated[int, within(10, 10**6)]], Field(min_length=1)]
    dimensions: list[Annotated[int, within(1, 32)]]
    kappas: Annotated[list[Annotated[Positive, Field(ge=1e-3, le=1e3)]], Field(min_length=1)]
    fixed_runs: Annotated[int, within(2, 10**6)]
    horizon: Annotated[int, within(1, 10**5)]
    online_runs: Annotated[int, within(2, 10**5)]
    likelihood_runs: Annotated[int, within(2, 10**5)]
    radii: Annotated[list[OwnRadius], EachOnce] = []
    far_for: list[Leaping]  # those of the `instances` on which Theorem 2 is judged in leaps
    far_horizon: Annotated[int, within(10**3, 10**15)]
    far_runs: Annotated[int, within(2, 10**5)]

    @model_validator(mode="after")
    def _past_the_warm_up(self) -> Self:
        tau = max(make_instance(name).warm_up for name in self.instances)
        least = 2 * tau
        if self.horizon < least:
            raise InputError(f"horizon should be at least {least}, twice the longest warm-up")
        if 3 * self.delta >= 1:
            raise InputError("delta should be below 1/3, since Theorem 2 holds with probability 1 − 3δ")
        return self


def rehearse(settings: Settings) -> None:
    for name in settings.instances:
        case = make_case(name)
        for radius in settings.radii:
            make_policy("doo", case, settings.horizon, radius=radius, delta=settings.delta)


def tasks(s: Settings) -> Iterator[list[Task]]:
    """The other dimensions and the small features are variants of `linear`, and run only if it is listed."""
    kappas, sizes = sorted({SMALL_KAPPA, *s.kappas}), sorted(set(s.sizes))
    replays = []
    for label, instance in labelled(s.instances).items():
        dimensions = sorted(set(s.dimensions)) if instance == "linear" else []
        shared = {"instance": instance, "label": label, "delta": s.delta}
        far_runs = s.far_runs if instance in s.far_for else 0
        online_runs = 0 if far_runs and _is_slow_to_refit(make_instance(instance)) else s.online_runs
        split = blocks(s.fixed_runs, 2000), blocks(online_runs, 300), blocks(far_runs, 200)
        for fixed, online, far in zip_longest(*split):
            job = []
            if fixed:
                job.append(Task(shard.fixed, **shared, dimensions=dimensions, sizes=sizes, replicates=fixed))
            if fixed and instance == "linear":
                job.append(Task(shard.small_features, kappas=kappas, delta=s.delta, replicates=fixed))
            if online:
                job.append(Task(shard.online, **shared, horizon=s.horizon, replicates=online))
            if far:
                job.append(
                    Task(shard.far, instance=instance, horizon=s.far_horizon, delta=s.delta, replicates=far)
                )
            yield job
        for block in blocks(s.likelihood_runs, 1000):
            replays.append(Task(likelihood_set, **shared, horizon=s.horizon, replicates=block))
        for radius, block in product(s.radii, blocks(s.online_runs, 300)):
            yield [Task(own_radius, **shared, radius=radius, horizon=s.horizon, replicates=block)]
    yield from in_jobs(replays, 2000)


def _is_slow_to_refit(instance: Instance) -> bool:
    """If every observation is kept apart, solving the oracle in each of N rounds takes N² steps."""
    statistics = instance.model.statistics
    return isinstance(statistics, Tallies) and not statistics.merges
