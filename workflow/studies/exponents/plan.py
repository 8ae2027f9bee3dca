"""Settings and shards of the `exponents` study."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Self

from pydantic import Field, model_validator

from regretlab.inputs import Number, Strict, within
from regretlab.pipeline.tasks import Task, blocks
from regretlab.pricing.cubes import central_side
from regretlab.pricing.engines import step
from regretlab.pricing.engines.leap import LARGEST_DIMENSION, LEAST_GROWTH, LONGEST_HORIZON
from regretlab.pricing.policies import margins
from regretlab.pricing.search import PRICES

from ..common.jobs import in_jobs
from ..common.lists import EachOnce
from .engines import engines, schedules
from .shard import GROWTH, baselines, budgets, leaps, privacy_led, wrong_grids, wrong_noise

TITLE = "The rates of private pricing, up to 10^34 customers"
FIGURES = {
    "exponents-headline": "What does privacy cost a seller who learns personal prices?",
    "exponents-rates": "Does regret grow at the predicted rates?",
}
HEADLINE_SHARDS = (baselines, leaps, wrong_grids)
PRIVATE = ("central", "local")
THIN_HORIZON = 3000
THIN = {  # few customers and practical constants, so that cuts are many and noise sways them
    "quadrisection": {"test_growth": 0.05},
    "central": {"test_growth": 0.05, "epsilon": 30},
    "local": {"test_growth": 0.2, "epsilon": 5},
}
THEORY = {  # budgets at which the theory's margins allow cuts within the step engine's reach
    "quadrisection": {"test_growth": GROWTH},
    "central": {"test_growth": GROWTH, "epsilon": 3000},
    "local": {"test_growth": GROWTH, "epsilon": 10},
}
RUNS_A_JOB, STEPS_A_JOB = 250, 2 * 10**8
FITTED_SPAN = 10**4

Horizon = Annotated[int, within(100, LONGEST_HORIZON)]
Budget = Annotated[Number, Field(ge=1e-4, le=1e3)]
Runs = Annotated[int, within(2, 10**6)]


class Settings(Strict):
    dimensions: Annotated[list[Annotated[int, within(1, LARGEST_DIMENSION)]], Field(min_length=1), EachOnce]
    horizons: Annotated[list[Horizon], Field(min_length=2, max_length=60), EachOnce]
    fit_from: Horizon | None = None  # of exponents in T; by default they span the last four decades
    epsilon: Budget  # of the exponents in T, and of one curve
    curve_epsilons: list[Budget]  # of further curves, which run every horizon in the lowest dimension
    final_epsilons: list[Budget]  # local's exponent in 1/ε uses all three keys' budgets
    runs: Runs
    runs_per_shard: Runs
    cube_pairs: Annotated[int, within(1, 500)]  # that a run samples
    engine_runs: Annotated[int, within(10, 10**6)]
    theory_horizon: Annotated[int, within(100, step.LONGEST_HORIZON)] = 10**7  # for both engines
    theory_runs: Runs = 6
    growths: Annotated[list[Annotated[Number, Field(ge=LEAST_GROWTH, le=1)]], Field(min_length=2), EachOnce]
    schedule_runs: Runs

    @property
    def epsilons(self) -> list[float]:
        return sorted([self.epsilon, *self.curve_epsilons, *self.final_epsilons])

    @property
    def fitted_horizons(self) -> list[int]:
        *_, second, longest = sorted(self.horizons)
        least = self.fit_from or min(longest // FITTED_SPAN, second)
        return [horizon for horizon in self.horizons if horizon >= least]

    @model_validator(mode="after")
    def _enough_to_fit(self) -> Self:
        if len(set(self.epsilons)) < len(self.epsilons):
            raise ValueError("epsilon, curve_epsilons and final_epsilons should not share a value")
        if len(self.fitted_horizons) < 2:
            raise ValueError("fit_from: should leave at least two horizons to fit")
        if len(self.epsilons) < 2:
            raise ValueError("final_epsilons: an exponent in ε needs a second value")
        return self


def tasks(settings: Settings) -> Iterator[list[Task]]:
    rates = [
        task
        for block in blocks(settings.runs, settings.runs_per_shard)
        for task in _rates(settings, pairs=settings.cube_pairs, replicates=block)
    ]
    first, *others = in_jobs(rates, RUNS_A_JOB)
    yield [Task(baselines, policy="quadrisection", dimensions=settings.dimensions), *first]
    yield from others
    yield from in_jobs(_comparisons(settings), STEPS_A_JOB, _steps)
    longest = {"horizon": max(settings.horizons), "growths": settings.growths}
    for block in blocks(settings.schedule_runs, 1000):
        yield [Task(schedules, policy=policy, replicates=block, **longest) for policy in THEORY]


def _comparisons(settings: Settings) -> Iterator[Task]:
    for policy, block in product(THIN, blocks(settings.engine_runs, 10_000)):
        yield Task(engines, policy=policy, horizon=THIN_HORIZON, replicates=block, **THIN[policy])
    theory = {"horizon": settings.theory_horizon, "constants": "theory"}
    for policy, block in product(THEORY, blocks(settings.theory_runs, 20)):
        yield Task(engines, policy=policy, replicates=block, **theory, **THEORY[policy])


def _steps(task: Task) -> int:
    return task.settings["horizon"] * len(task.settings["replicates"])


def _rates(settings: Settings, **runs: object) -> Iterator[Task]:
    curve = [(min(settings.dimensions), horizon) for horizon in settings.horizons]
    late = list(product(settings.dimensions, settings.fitted_horizons))
    for policy in ("quadrisection", *PRIVATE):
        yield Task(leaps, policy=policy, epsilon=settings.epsilon, sizes={*curve, *late}, **runs)
        yield Task(wrong_grids, policy=policy, epsilon=settings.epsilon, sizes=late, **runs)
    for policy, epsilon in product(PRIVATE, settings.curve_epsilons):
        yield Task(leaps, policy=policy, epsilon=epsilon, sizes=curve, **runs)
    lowest = [size for size in late if size[0] == min(settings.dimensions)]
    least = leading_budgets(*max(lowest))[0]
    yield Task(privacy_led, policy="central", epsilon=least, sizes=lowest, **runs)
    for policy, size in product(PRIVATE, product(settings.dimensions, [max(settings.horizons)])):
        epsilons = leading_budgets(*size) if policy == "central" else settings.epsilons
        for function in (budgets, wrong_noise):
            yield Task(function, policy=policy, epsilons=epsilons, size=size, **runs)


def leading_budgets(d: int, horizon: int) -> list[float]:
    """A decade of budgets at which Theorem 1's second term leads.

    At the largest, the margin for noise, c₁′/μ, equals that for sampling, c₁/√μ, at the full count μ = T/5J.
    """
    sampling, noise, _ = margins(horizon, "theory", epsilon=1)
    largest = noise / (sampling * math.sqrt(horizon / (PRICES * central_side(horizon, d) ** d)))
    return [float(f"{largest / factor:.2g}") for factor in (10, 3, 1)]
