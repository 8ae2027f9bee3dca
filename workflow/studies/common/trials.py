"""The settings and trials that the regret and applications studies share."""

from collections.abc import Iterable, Iterator
from itertools import count, product, takewhile
from math import inf
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from regretlab.catalogue.model_checks import vouch_for
from regretlab.catalogue.model_policies import POLICIES, make_policy
from regretlab.inputs import InputError, Probability, Strict, within
from regretlab.parametric.model import Instance
from regretlab.parametric.schedules import as_played
from regretlab.pipeline.tasks import Task, blocks
from regretlab.registry import NameOrFile, label

from .cases import CASES, make_case
from .jobs import in_jobs
from .playing import Trial, play

COMMIT, EARLY_COMMIT = "explore-commit", "early-commit"  # the near misses
# Fixed gaps, or actions that are all informative, make regret logarithmic, which says nothing of √N.
LOGARITHMIC = ("arms", "queue", "rank-one-iid")
WARM_UPS = 20  # a horizon is at least this many warm-ups, so that a decade of checkpoints follows them


Horizon = Annotated[int, within(1000, 10**8)]
Runs = Annotated[int, within(2, 10_000)]


class Size(Strict):
    horizon: Horizon
    runs: Runs


class OnlineSettings(Strict):
    instances: Annotated[list[NameOrFile], Field(min_length=1)]
    policies: list[NameOrFile]  # DOO and explore-then-commit, its near miss, run even if they are left out
    delta: Probability
    growth: Size
    exact: Size  # for doo-exact
    long: Size  # in place of `growth` on the instances of `long_for`
    long_for: list[str]
    rounds_per_shard: Annotated[int, within(10**4, 10**12)]
    one_shard_per_instance: bool

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        _check_names("instances", self.instances, CASES)
        _check_names("policies", self.policies, POLICIES)
        for unused in sorted(set(self.long_for) - set(map(label, self.instances))):
            make_case(unused)  # refuses a misspelt name
        for name in self.instances:
            instance = make_case(name)
            for policy in self.policies_for(instance):
                make_policy(policy, instance, instance.warm_up + 1)
            for key in ("growth", "exact", "long"):
                if getattr(self, key).horizon < (least := WARM_UPS * instance.warm_up):
                    raise InputError(
                        f"{key}.horizon is too near the warm-up of {label(name)}: use at least {least}"
                    )
        return self

    def policies_for(self, instance: Instance) -> list[str | Path]:
        wanted = dict.fromkeys(["doo", *self.policies, COMMIT])
        return [policy for policy in wanted if policy != "doo-exact" or instance.model.extreme_reward]


def _check_names(key: str, given: list[str | Path], built_in: Iterable[str]) -> None:
    taken = set()
    for name in given:
        if label(name) in taken or (isinstance(name, Path) and label(name) in built_in):
            raise InputError(f"{key}: the name {label(name)} is taken: list it once, or rename the file")
        taken.add(label(name))


def check_policies(settings: OnlineSettings) -> None:
    """Each policy of a user's keeps its contract on each instance."""
    for name, policy in product(settings.instances, settings.policies):
        if isinstance(policy, Path):
            vouch_for(policy, make_case(name).on_grid())


def checkpoints(horizon: int, warm_up: int) -> list[int]:
    """Two a decade, down from the horizon to twice the warm-up."""
    falling = (round(horizon / 10 ** (step / 2)) for step in count())
    return sorted(takewhile(lambda n: n >= max(2 * warm_up, 100), falling))


def growth_trials(name: str | Path, settings: OnlineSettings) -> Iterator[Trial]:
    """Every policy with the practical radius.

    One that cannot search a continuum of actions plays on a grid, where the best action is another. It is
    compared only with DOO and explore-then-commit on that grid.
    """
    instance = make_case(name)
    usual = settings.long if label(name) in settings.long_for else settings.growth

    def trial(policy: str | Path, size: Size, on_grid: bool = False) -> Trial:
        rounds = checkpoints(size.horizon, instance.warm_up)
        return Trial("policies", policy, rounds, range(size.runs), on_grid=on_grid)

    policies = settings.policies_for(instance)
    played = {p: as_played(instance, make_policy(p, instance, instance.warm_up + 1)) for p in policies}
    gridded = [p for p in policies if len(played[p].actions) != len(instance.actions)]
    for policy in policies:
        size = usual if isinstance(policy, str) else settings.growth
        yield trial(policy, settings.exact if policy == "doo-exact" else size, on_grid=policy in gridded)
    if gridded:
        yield from (trial(policy, settings.growth, on_grid=True) for policy in ("doo", COMMIT))
    if name in LOGARITHMIC:
        yield trial(EARLY_COMMIT, usual)._replace(part="control")


def shards(name: str | Path, trials: Iterable[Trial], settings: OnlineSettings) -> Iterator[list[Task]]:
    """A shard holds a block of one policy's replicates in one experiment, and a job as many as fit."""
    groups: dict[tuple[str, str | Path, bool], list[Trial]] = {}
    for each in trials:
        groups.setdefault((each.part, each.policy, each.on_grid), []).append(each)
    tasks = []
    for group in groups.values():
        rounds = sum(each.rounds[-1] for each in group)
        for block in blocks(len(group[0].replicates), max(1, settings.rounds_per_shard // rounds)):
            cut = [each._replace(replicates=block) for each in group]
            tasks.append(Task(play, instance=name, delta=settings.delta, trials=cut))
    return in_jobs(tasks, inf if settings.one_shard_per_instance else settings.rounds_per_shard, _rounds_of)


def _rounds_of(task: Task) -> int:
    return sum(each.rounds[-1] * len(each.replicates) for each in map(Trial._make, task.settings["trials"]))
