"""Settings and shards of the frontier. A run that serves several comparisons is simulated once."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Self

from pydantic import Field, model_validator

from regretlab.inputs import Positive, Strict, within
from regretlab.pipeline.tasks import Task, blocks
from regretlab.studies.frontier.audits import audits
from regretlab.studies.frontier.shard import PLACEBO, Venue, sales

TITLE = "Private pricing at a seller's size"
FIGURES = {
    "frontier-revenue": "How much revenue does each level of privacy leave?",
    "frontier-customers": "How many customers until private personal prices beat the best flat price?",
    "frontier-held-out": "Do the policies hold up on markets that they were not tuned on?",
    "frontier-promises": "Do the uncertainty sets cover, and does the privacy hold?",
}

HOME = Venue(market="linear-demand")  # where the constants were tuned, on other streams
OURS = ("batched-central", "batched-local", "private-doo")
PAPERS = {"batched-central": "central", "batched-local": "local"}  # under the same definition of privacy
TARGET_HORIZON = 62_500
TARGETS = {  # mean percent regret at home, by ε
    "batched-central": {10.0: 2.0, 1.0: 2.4, 0.1: 4.0},
    "batched-local": {10.0: 2.5, 1.0: 4.5},
    "private-doo": {10.0: 0.7, 1.0: 1.8},
}
BLOCK = 500

Runs = Annotated[int, within(4, 10**5)]
Epsilons = list[Annotated[Positive, Field(ge=1e-3, le=100)]]


class Settings(Strict):
    horizon: Annotated[int, within(1000, 10**7)]
    halvings: Annotated[int, within(1, 9)]
    epsilons: Annotated[Epsilons, Field(min_length=1)]
    held_out: list[Venue]
    held_out_epsilons: Epsilons
    covered: list[Venue]
    runs: Runs
    rival_runs: Runs
    target_runs: Runs
    coverage_runs: Runs
    audit_epsilon: Annotated[Positive, Field(ge=1e-3, le=100)]
    audit_draws: Annotated[int, within(100, 5 * 10**5)]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not set(self.held_out_epsilons) <= set(self.epsilons):
            raise ValueError("held_out_epsilons should be among the epsilons")
        if HOME in self.held_out:
            raise ValueError("held_out should not list linear-demand at its usual prices, the tuning market")
        if any(venue.market == "curved" for venue in self.covered):
            raise ValueError("covered should list markets with linear demand: curved has no true θ")
        return self

    def horizons(self) -> list[int]:
        return [self.horizon >> halving for halving in range(self.halvings, -1, -1)]

    def targets(self) -> list[tuple[str, float]]:
        return [(policy, e) for policy in TARGETS for e in TARGETS[policy] if e in self.epsilons]

    def coverages(self) -> list[tuple[Venue, float]]:
        """At home at each ε that has a target, and elsewhere at the least of them."""
        epsilons = sorted(epsilon for policy, epsilon in self.targets() if policy == "private-doo")
        return [*product([HOME], epsilons), *product(self.covered, epsilons[:1])]


def tasks(settings: Settings) -> Iterator[Task]:
    shards: dict[tuple[float, bool], dict[tuple[Venue, str, int], int]] = defaultdict(dict)
    for venue, epsilon, policy, horizon, runs in _wanted(settings):
        cells = shards[epsilon, venue == HOME]
        cells[venue, policy, horizon] = max(runs, cells.get((venue, policy, horizon), 0))
    for (epsilon, _), cells in shards.items():
        for block in blocks(max(cells.values()), BLOCK):
            parts = [(*cell, range(runs)[block.start : block.stop]) for cell, runs in cells.items()]
            yield Task(sales, epsilon=epsilon, cells=[part for part in parts if part[-1]])
    audited = {"epsilon": settings.audit_epsilon, "draws": settings.audit_draws}
    yield Task(audits, policies=OURS, horizon=settings.horizon, **audited)


def _wanted(settings: Settings) -> Iterator[tuple[Venue, float, str, int, int]]:
    """(venue, ε, policy, horizon, runs) for each comparison."""
    horizon, runs, few = settings.horizon, settings.runs, settings.rival_runs
    for epsilon in settings.epsilons:
        yield from ((HOME, epsilon, policy, horizon, runs) for policy in (*OURS, "private-greedy"))
        yield from ((HOME, epsilon, policy, horizon, few) for policy in ("quadrisection", *PAPERS.values()))
    for policy, epsilon in settings.targets():
        yield HOME, epsilon, policy, horizon, settings.target_runs
        yield HOME, epsilon, policy + PLACEBO, horizon, few
        yield from ((HOME, epsilon, policy, shorter, runs) for shorter in settings.horizons())
    for venue, epsilon in settings.coverages():
        yield venue, epsilon, "private-doo", horizon, settings.coverage_runs
    for venue, epsilon in product(settings.held_out, settings.held_out_epsilons):
        for policy, paper in PAPERS.items():
            yield venue, epsilon, policy, horizon, runs
            yield from ((venue, epsilon, rival, horizon, few) for rival in (paper, policy + PLACEBO))
        if venue.market == "curved":
            yield from (
                (venue, epsilon, policy, horizon, runs) for policy in ("private-doo", "private-greedy")
            )
