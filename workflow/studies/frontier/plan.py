"""Settings and shards of the frontier. A run that serves several comparisons is simulated once."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from regretlab.inputs import Positive, Strict, within
from regretlab.pipeline.tasks import Task, blocks
from regretlab.pricing.market import Dimension, Prices
from regretlab.running.pricing import Experiment

from ..common.jobs import CUSTOMERS_A_JOB, in_jobs
from ..common.lists import EachOnce
from ..common.rehearsal import try_out
from ..common.yardsticks import FROZEN, ONE_CUBE, TUNED
from .audits import audits
from .shard import BLOCK, flat_prices, growth, sales, unseen_flat_prices, unseen_sales

TITLE = "Private pricing at a seller's size"
FIGURES = {
    "frontier-markets": "How much revenue is lost on markets that no tuning saw?",
    "frontier-revenue": "How much revenue does each level of privacy cost?",
}


class MarketChoice(Strict):
    """A built-in market, with the settings that differ from its usual ones."""

    market: Literal["linear-demand", "purchase", "curved"]
    prices: Prices | None = None
    dimension: Dimension | None = None

    @model_validator(mode="after")
    def _exists(self) -> Self:
        Experiment(self.market, "quadrisection", 1, **self.model_dump(exclude={"market"}, exclude_none=True))
        return self

    @property
    def label(self) -> str:
        prices = ", prices {:g} to {:g}".format(*self.prices) if self.prices else ""
        return self.market + (f", d = {self.dimension}" if self.dimension else "") + prices

    def for_task(self) -> dict[str, Any]:
        return {"label": self.label, **self.model_dump(exclude_none=True)}


HOME = MarketChoice(market="linear-demand")  # among the markets that our constants were tuned on
FAR_START = MarketChoice(market="linear-demand", prices=(0.5, 7.5))  # starts at 4; the best flat price is 2.5
GROWTH_EPSILON = 1.0
OURS = ("batched-central", "batched-local", "private-doo")
RIVALS = {"batched-central": "central", "batched-local": "local"}  # under the same definition of privacy
COMPARED = (
    *OURS,
    "private-greedy",
    *(rival + form for form in (TUNED, ONE_CUBE) for rival in RIVALS.values()),
)
JUDGED_EPSILONS = (1.0, 10.0)  # where the home market has rows, if they are among the epsilons
TUNED_RUNS = 2  # for each run of our own at home: they are cheap, and a few early cuts decide each
GROWTH_BLOCK = 25

Runs = Annotated[int, within(4, 10**5)]
Horizon = Annotated[int, within(1000, 10**7)]
Epsilons = list[Annotated[Positive, Field(ge=1e-3, le=100)]]


class Settings(Strict):
    RETIRED = ("halvings", "target_runs")

    horizon: Horizon
    epsilons: Annotated[Epsilons, Field(min_length=1)]
    held_out: list[MarketChoice]  # other built-in markets, all of which informed the design
    held_out_epsilons: Epsilons
    random_epsilons: Epsilons  # on the random markets
    random_markets: Runs
    growth_horizons: Annotated[list[Horizon], Field(min_length=2), EachOnce]
    covered: list[MarketChoice]
    runs: Runs
    rival_runs: Runs
    coverage_runs: Runs
    audit_epsilon: Annotated[Positive, Field(ge=1e-3, le=100)]
    more_audit_epsilons: Epsilons
    audit_draws: Annotated[int, within(100, 5 * 10**5)]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not set(self.held_out_epsilons) <= set(self.epsilons):
            raise ValueError("held_out_epsilons should be among the epsilons")
        if HOME in self.held_out:
            raise ValueError("held_out should not list linear-demand at its usual prices, the tuning market")
        if any(choice.market == "curved" for choice in self.covered):
            raise ValueError("covered should list markets with linear demand: curved has no true θ")
        return self

    def judged(self) -> list[float]:
        return [epsilon for epsilon in JUDGED_EPSILONS if epsilon in self.epsilons]

    def coverages(self) -> list[tuple[MarketChoice, float]]:
        """At home at each judged ε, and elsewhere at the least of them."""
        cases = [*product([HOME], self.judged()), *product(self.covered, self.judged()[:1])]
        return list(dict.fromkeys(cases))


def rehearse(settings: Settings) -> None:
    for choice, epsilon, policy, _ in _wanted(settings):
        own = choice.model_dump(exclude_none=True)
        try_out(policy=policy, horizon=settings.horizon, epsilon=epsilon, **own)


def tasks(settings: Settings) -> Iterator[list[Task]]:
    yield from in_jobs(_sales(settings), CUSTOMERS_A_JOB / settings.horizon)
    yield from _unseen(settings)
    yield from in_jobs(_growth(settings), CUSTOMERS_A_JOB / sum(settings.growth_horizons))
    samples = {HOME: settings.rival_runs} | dict.fromkeys([FAR_START, *settings.held_out], 1)
    yield [
        *(Task(flat_prices, **choice.for_task(), replicates=range(n)) for choice, n in samples.items()),
        *(Task(unseen_flat_prices, replicates=block) for block in blocks(settings.random_markets, BLOCK)),
    ]
    budgets = dict.fromkeys([settings.audit_epsilon, *settings.more_audit_epsilons])
    yield [
        Task(audits, policy=policy, epsilon=epsilon, horizon=settings.horizon, draws=settings.audit_draws)
        for policy, epsilon in product(OURS, budgets)
    ]


def _unseen(settings: Settings) -> Iterator[list[Task]]:
    """A job draws its markets once, for all the policies."""
    policies = [*COMPARED, *(policy + FROZEN for policy in RIVALS)]
    for epsilon, block in product(
        sorted(set(settings.random_epsilons)), blocks(settings.random_markets, BLOCK)
    ):
        shared = {"epsilon": epsilon, "horizon": settings.horizon, "replicates": block}
        yield [Task(unseen_sales, policy=policy, **shared) for policy in policies]


def _growth(settings: Settings) -> Iterator[Task]:
    shared = {**FAR_START.for_task(), "epsilon": GROWTH_EPSILON, "horizons": settings.growth_horizons}
    for policy, block in product(COMPARED, blocks(settings.runs, GROWTH_BLOCK)):
        yield Task(growth, policy=policy, **shared, replicates=block)


def _sales(settings: Settings) -> Iterator[Task]:
    most: dict[tuple[MarketChoice, float, str], int] = {}
    for choice, epsilon, policy, runs in _wanted(settings):
        most[choice, epsilon, policy] = max(runs, most.get((choice, epsilon, policy), 0))
    for (choice, epsilon, policy), runs in most.items():
        shared = {**choice.for_task(), "policy": policy, "epsilon": epsilon, "horizon": settings.horizon}
        yield from (Task(sales, **shared, replicates=block) for block in blocks(runs, BLOCK))


def _wanted(settings: Settings) -> Iterator[tuple[MarketChoice, float, str, int]]:
    """(market, ε, policy, runs) for each comparison."""
    runs, few = settings.runs, settings.rival_runs
    compared = [*product([HOME], settings.epsilons), *product(settings.held_out, settings.held_out_epsilons)]
    for choice, epsilon in compared:
        for policy, rival in RIVALS.items():
            counts = {policy: runs, rival + TUNED: few}
            if choice == HOME:
                counts |= {policy + FROZEN: few, rival: few}
                counts |= {rival + TUNED: TUNED_RUNS * runs, rival + ONE_CUBE: TUNED_RUNS * runs}
            yield from ((choice, epsilon, *cell) for cell in counts.items())
        if choice == HOME or choice.market == "curved":
            yield from ((choice, epsilon, policy, runs) for policy in ("private-doo", "private-greedy"))
    for choice, epsilon in settings.coverages():
        yield choice, epsilon, "private-doo", settings.coverage_runs
