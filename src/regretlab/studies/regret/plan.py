"""What the regret study runs."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any

from pydantic import Field

from regretlab.inputs import within
from regretlab.pipeline.tasks import Task
from regretlab.studies.regret.design import (
    MIDDLE_NOISE,
    Gaps,
    Increasing,
    OnlineSettings,
    Size,
    built,
    common_trials,
    shards,
    trial,
)
from regretlab.studies.regret.shard import Trial
from regretlab.studies.regret.theorems import PROPOSITION_1, THEOREM_3

TITLE = "The regret of data-driven optimistic optimisation"
FIGURES = {
    "regret-growth": "Does DOO's regret grow as √N, and how do other policies fare?",
    "regret-bound": "With the paper's own radius, does regret stay under the bound?",
    "regret-gaps": "Does regret at the worst gap between arms grow as √N?",
    "regret-dimension": "How does regret grow with the dimension?",
}
# Each gives a radius near 1.7 at d = 4, as the practical one has. At σ = 0.5 regret is linear at every d.
DIMENSION_SIGMAS = {THEOREM_3: 3e-4, PROPOSITION_1: 5e-3}
MIDDLE_SIGMAS = {THEOREM_3: 1e-3, PROPOSITION_1: 1e-2}  # each gives a radius of 3 to 5 at N = 10⁵


class Dimensions(Size):
    values: Annotated[list[Annotated[int, within(2, 64)]], Field(min_length=2), Increasing]


class Settings(OnlineSettings):
    dimensions: Dimensions


def _gap_trials(gaps: Gaps) -> Iterator[Trial]:
    """K equal arms, but for one that is better by cσ√(K/N)."""
    constants = built("arms").constants
    arms, sigma = constants.dimension, constants.sigma
    for horizon, c in product(gaps.horizons, gaps.scaled):
        theta = [0.5 + c * sigma * math.sqrt(arms / horizon)] + [0.5] * (arms - 1)
        yield Trial("gaps", "doo", [horizon], range(gaps.runs), settings={"theta": theta}, level=c)


def _dimension_trials(size: Dimensions) -> Iterator[Trial]:
    """‖θ*‖ = 1 throughout. The control's radius grows as d², faster than either theorem's."""
    for d in size.values:
        theta: dict[str, Any] = {"theta": [d**-0.5] * d}
        practical = Trial(
            "dimensions", "practical", [size.horizon], range(size.runs), settings=theta, level=d
        )
        yield practical
        yield practical._replace(series="control", radius=d**2 / 32, settings=theta | {"sigma": 0.01})
        for theorem, sigma in DIMENSION_SIGMAS.items():
            yield practical._replace(series=theorem, theorem=theorem, settings=theta | {"sigma": sigma})


def _middle_trials(paper: Size) -> Iterator[Trial]:
    size = Size(horizon=paper.horizon, runs=max(paper.runs, 6))  # two runs give a rate no useful interval
    for theorem, sigma in MIDDLE_SIGMAS.items():
        yield trial("paper", MIDDLE_NOISE, size, built("linear"), theorem=theorem, settings={"sigma": sigma})


def tasks(settings: Settings) -> Iterator[Task]:
    for name in settings.instances:
        trials = list(common_trials(name, settings))
        if name == "arms":
            trials += _gap_trials(settings.gaps)
        if name == "linear":
            trials += _middle_trials(settings.paper)
            trials += _dimension_trials(settings.dimensions)
        yield from shards(name, trials, settings)
