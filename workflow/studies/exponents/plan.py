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
from .engines import THEORY, THIN, THIN_HORIZON, engines, schedules
from .shard import baselines, budgets, leaps, wrong_grids, wrong_noise

TITLE = "The rates of private pricing, up to 10^34 customers"
FIGURES = {
    "exponents-headline": "What does privacy cost a seller who learns personal prices?",
    "exponents-rates": "Does regret grow at the predicted rates?",
}
PRIVATE = ("central", "local")
RUNS_A_JOB = 250

Horizon = Annotated[int, within(100, LONGEST_HORIZON)]
Budget = Annotated[Number, Field(ge=1e-4, le=1e3)]
Runs = Annotated[int, within(2, 10**6)]


class Settings(Strict):
    dimensions: Annotated[list[Annotated[int, within(1, LARGEST_DIMENSION)]], Field(min_length=1), EachOnce]
    horizons: Annotated[list[Horizon], Field(min_length=2, max_length=60), EachOnce]
    fit_from: Horizon  # exponents in T are fitted from here to the longest horizon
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

    @model_validator(mode="after")
    def _enough_to_fit(self) -> Self:
        if len(set(self.epsilons)) < len(self.epsilons):
            raise ValueError("epsilon, curve_epsilons and final_epsilons should not share a value")
        if sum(horizon >= self.fit_from for horizon in self.horizons) < 2:
            raise ValueError("fit_from: should leave at least two horizons to fit")
        if len(self.epsilons) < 2:
            raise ValueError("final_epsilons: an exponent in ε needs a second value")
        return self


def tasks(settings: Settings) -> Iterator[list[Task]]:
    for block in blocks(settings.runs, settings.runs_per_shard):
        yield from in_jobs(_rates(settings, pairs=settings.cube_pairs, replicates=block), RUNS_A_JOB)
    for block in blocks(settings.engine_runs, 10_000):
        yield [Task(engines, policy=p, horizon=THIN_HORIZON, replicates=block, **THIN[p]) for p in THIN]
    theory = {"horizon": settings.theory_horizon, "constants": "theory"}
    longest = {"horizon": max(settings.horizons), "growths": settings.growths}
    yield [
        Task(baselines, policy="quadrisection", dimensions=settings.dimensions),
        *(
            Task(engines, policy=p, replicates=range(settings.theory_runs), **theory, **THEORY[p])
            for p in THEORY
        ),
        *(Task(schedules, policy=p, replicates=range(settings.schedule_runs), **longest) for p in THEORY),
    ]


def _rates(settings: Settings, **runs: object) -> Iterator[Task]:
    curve = [(min(settings.dimensions), horizon) for horizon in settings.horizons]
    late = [(d, t) for d, t in product(settings.dimensions, settings.horizons) if t >= settings.fit_from]
    for policy in ("quadrisection", *PRIVATE):
        yield Task(leaps, policy=policy, epsilon=settings.epsilon, sizes={*curve, *late}, **runs)
        yield Task(wrong_grids, policy=policy, epsilon=settings.epsilon, sizes=late, **runs)
    for policy, epsilon in product(PRIVATE, settings.curve_epsilons):
        yield Task(leaps, policy=policy, epsilon=epsilon, sizes=curve, **runs)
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
