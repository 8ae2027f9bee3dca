"""The settings and trials that the regret and applications studies share."""

from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from regretlab.inputs import InputError, Positive, Probability, Strict, within
from regretlab.parametric.instances import INSTANCES, for_policy, make_instance
from regretlab.parametric.model import Instance
from regretlab.parametric.policy import POLICIES, make_policy
from regretlab.pipeline.tasks import Task, blocks
from regretlab.plugins import NameOrFile, label
from regretlab.studies.regret.shard import SMALL_NOISE, USUAL_NOISE, Trial, play
from regretlab.studies.regret.theorems import theorems_of

VARIANTS: dict[Any, tuple[str, dict[str, Any]]] = {"rank-one-iid": ("rank-one", {"context": "iid"})}
SHARED_WITH = {"control": "paper"}  # too short for a shard of its own
MIDDLE_NOISE = "middle σ"  # large enough to outgrow the warm-up, and small enough that regret is not linear
WARM_UPS = 20  # a horizon is at least this many warm-ups, so that a decade of checkpoints follows them


def _increasing(values: list[Any]) -> list[Any]:
    if values != sorted(set(values)):
        raise ValueError("should be in increasing order, with no repeats")
    return values


Increasing = AfterValidator(_increasing)
Horizon = Annotated[int, within(1000, 10**8)]
Runs = Annotated[int, within(2, 10_000)]


class Size(Strict):
    horizon: Horizon
    runs: Runs


class Gaps(Strict):
    horizons: Annotated[list[Horizon], Field(min_length=2, max_length=10), Increasing]
    scaled: Annotated[list[Annotated[Positive, Field(le=50)]], Field(min_length=3, max_length=50), Increasing]
    runs: Runs


class OnlineSettings(Strict):
    instances: Annotated[list[NameOrFile], Field(min_length=1)]
    policies: list[NameOrFile]  # DOO and uniform play, its control, run even if they are left out
    delta: Probability
    growth: Size
    exact: Size  # for doo-exact
    long: Size  # for DOO on the instances of `long_for`
    long_for: list[str]
    paper: Size
    small_noise: Size
    gaps: Gaps
    rounds_per_shard: Annotated[int, within(10**4, 10**12)]
    one_shard_per_instance: bool

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        _check_names("instances", self.instances, [*INSTANCES, *VARIANTS])
        _check_names("policies", self.policies, POLICIES)
        for unused in sorted(set(self.long_for) - set(map(label, self.instances))):
            built(unused)  # refuses a misspelt name
        for name in self.instances:
            instance = built(name)
            for policy in self.policies_for(instance):
                make_policy(policy, for_policy(instance, policy), instance.warm_up)
            for key in ("growth", "exact", "long", "paper", "small_noise"):
                if getattr(self, key).horizon < (least := WARM_UPS * instance.warm_up):
                    raise InputError(
                        f"{key}.horizon is too near the warm-up of {label(name)}: use at least {least}"
                    )
        return self

    def policies_for(self, instance: Instance) -> list[str | Path]:
        wanted = dict.fromkeys(["doo", *self.policies, "uniform"])
        return [policy for policy in wanted if policy != "doo-exact" or instance.model.extreme_reward]


def _check_names(key: str, given: list[str | Path], built_in: Iterable[str]) -> None:
    taken = set()
    for name in given:
        if label(name) in taken or (isinstance(name, Path) and label(name) in built_in):
            raise InputError(f"{key}: the name {label(name)} is taken: list it once, or rename the file")
        taken.add(label(name))


def built(name: str | Path) -> Instance:
    source, settings = VARIANTS.get(name, (name, {}))
    return make_instance(source, **settings)


def checkpoints(horizon: int, warm_up: int) -> list[int]:
    """Two a decade, down from the horizon to twice the warm-up."""
    falling = (round(horizon / 10 ** (step / 2)) for step in count())
    return sorted(takewhile(lambda n: n >= max(2 * warm_up, 100), falling))


def trial(part: str, series: str, size: Size, instance: Instance, **rest: Any) -> Trial:
    return Trial(part, series, checkpoints(size.horizon, instance.warm_up), range(size.runs), **rest)


def common_trials(name: str | Path, settings: OnlineSettings) -> Iterator[Trial]:
    """Every policy with the practical radius, and then DOO with the radius of each theorem."""
    instance = built(name)
    for policy in settings.policies_for(instance):
        size = settings.exact if policy == "doo-exact" else settings.growth
        yield trial("policies", label(policy), size, instance, policy=policy)
    if label(name) in settings.long_for:
        for policy in ("doo", "uniform"):
            yield trial("long", policy, settings.long, instance, policy=policy)
    yield trial("control", "uniform", settings.small_noise, instance, policy="uniform")
    for theorem in theorems_of(instance):
        yield trial("paper", USUAL_NOISE, settings.paper, instance, theorem=theorem)
        if not instance.model.link.is_variance:  # else the noise is the response's own, and cannot be set
            yield trial("paper", SMALL_NOISE, settings.small_noise, instance, theorem=theorem)


def shards(name: str | Path, trials: Iterable[Trial], settings: OnlineSettings) -> Iterator[Task]:
    """A shard holds a block of replicates of one experiment. A user's policy has shards of its own."""
    source, variant = VARIANTS.get(name, (name, {}))
    groups: dict[tuple[str, str], list[Trial]] = {}
    for each in trials:
        owner = each.series if isinstance(each.policy, Path) else ""
        key = ("" if settings.one_shard_per_instance else SHARED_WITH.get(each.part, each.part), owner)
        groups.setdefault(key, []).append(each._replace(settings=variant | each.settings))
    for group in groups.values():
        size = max(1, settings.rounds_per_shard // sum(each.rounds[-1] for each in group))
        for block in blocks(max(len(each.replicates) for each in group), size):
            cut = [each._replace(replicates=each.replicates[block.start : block.stop]) for each in group]
            kept = [each for each in cut if each.replicates]
            yield Task(play, name=label(name), instance=source, delta=settings.delta, trials=kept)
