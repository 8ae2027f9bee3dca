"""What the regret study runs."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any

from pydantic import Field

from regretlab.inputs import Number, Strict, within
from regretlab.parametric.leap import USUAL_GROWTH
from regretlab.parametric.settings import MOST_ROUNDS
from regretlab.pipeline.tasks import Task, blocks

from ..common.cases import built_in, make_case
from ..common.jobs import in_jobs
from ..common.lists import EachOnce, Increasing
from ..common.trials import (
    COMMIT,
    OnlineSettings,
    Runs,
    Size,
    check_policies,
    growth_trials,
    shards,
)
from . import shard

TITLE = "The regret of data-driven optimistic optimisation"
FIGURES = {
    "regret-headline": "With Theorem 3's own radius and warm-up, does regret grow as √N?",
    "regret-growth": "With our practical radius, does regret grow as √N at real sizes?",
}
HEADLINE_SHARDS = (shard.theorems, shard.short_warm_up)
CASES: dict[str, tuple[str, dict[str, Any]]] = {  # an instance's theorem, and what gives it the whole sphere
    "linear": (shard.THEOREM_3, {}),
    "single-index": (shard.THEOREM_3, {}),
    "logistic": (shard.PROPOSITION_1, {"actions": None}),
}
CURVE_RUNS = 6
Growth = Annotated[Number, Field(ge=0.005, le=1)]
Leaping = Annotated[str, built_in(lambda case: not case.redraws, "a context that stays fixed")]


class Leaps(Strict):
    horizon: Annotated[int, within(1000, MOST_ROUNDS)]
    runs: Runs
    leap_growth: Growth


class Dimensions(Leaps):
    horizon: Annotated[int, within(1000, 10**20)]  # the practical radius reaches little further
    values: Annotated[list[Annotated[int, within(2, 64)]], Field(min_length=2), Increasing]


class Engines(Size):
    instances: Annotated[list[Leaping], EachOnce]
    growths: list[Growth]  # besides the usual one


class Settings(OnlineSettings):
    RETIRED = ("small_noise", "gaps")

    paper: Leaps  # for DOO with each theorem's own radius and warm-up
    engines: Engines
    dimensions: Dimensions


def _theorem_tasks(name: str, settings: Settings) -> Iterator[Task]:
    """A few runs at every power of ten, and all of them at the last horizon."""
    (statement, own), size = CASES[name], settings.paper
    earlier = [10**power for power in range(3, 30) if 10**power < size.horizon]
    shared: dict[str, Any] = {"statement": statement, "instance": name, "settings": own, "rival": COMMIT}
    shared |= {"delta": settings.delta, "growth": size.leap_growth}
    if earlier:
        yield Task(shard.theorems, **shared, horizons=earlier, replicates=range(min(size.runs, CURVE_RUNS)))
    if make_case(name).constants.hessian_f:
        curve = {"horizons": [*earlier, size.horizon], "growth": size.leap_growth, "delta": settings.delta}
        yield Task(shard.short_warm_up, instance=name, **curve, replicates=range(min(size.runs, CURVE_RUNS)))
    for block in blocks(size.runs, 100):
        yield Task(shard.theorems, **shared, horizons=[size.horizon], replicates=block)


def _leaping_jobs(settings: Settings) -> Iterator[list[Task]]:
    """A theorem's runs need its instance to be listed, and the orders in d and the engines need `linear`."""
    yield from (list(_theorem_tasks(name, settings)) for name in CASES if name in settings.instances)
    if "linear" not in settings.instances:
        return
    size, engines, delta = settings.dimensions, settings.engines, settings.delta
    shared = {"instance": "linear", "delta": delta}
    sized = shared | {"horizon": size.horizon, "growth": size.leap_growth, "replicates": range(size.runs)}
    growths = sorted({USUAL_GROWTH, *engines.growths})
    yield [
        Task(shard.bias, **shared, horizon=settings.paper.horizon, growths=[growths[0] / 10, *growths]),
        *(Task(shard.dimensions, **sized, d=d) for d in size.values),
    ]
    compared = {"delta": delta, "horizon": engines.horizon, "growths": growths}
    cases = product(engines.instances, blocks(engines.runs, 500))
    yield from in_jobs((Task(shard.engines, instance=n, **compared, replicates=b) for n, b in cases), 500)


rehearse = check_policies


def tasks(settings: Settings) -> Iterator[list[Task]]:
    yield from _leaping_jobs(settings)
    for name in settings.instances:
        yield from shards(name, growth_trials(name, settings), settings)
