"""What a policy's regret is set beside: flat prices, other forms of a search, and a frozen model."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from regretlab.catalogue.markets import POLICIES
from regretlab.pricing.engines.step import BATCH, draw_customers, score
from regretlab.pricing.market import Market, Outcome
from regretlab.pricing.policy import Policy
from regretlab.running.pricing import Experiment

ONE_CUBE = ", one cube"  # after a search's name: it ignores the features
TUNED = ", tuned"  # after a private search's name: one cube, and the margins that did best in our tuning
FROZEN = ", frozen"  # after a batched policy's name: it probes around its first price and learns nothing
TUNED_FACTORS, TUNED_Z = (30, 10, 10), 0.2  # on c₁, c₁′ and c₂ under central privacy; z under local privacy


def experiment_of(
    market: str | Path | Market, policy: str | Path, horizon: int, **settings: object
) -> Experiment:
    """An experiment on a policy whose name may end in `ONE_CUBE`, `TUNED` or `FROZEN`."""
    if isinstance(policy, str) and policy.endswith(ONE_CUBE):
        return Experiment(market, policy.removesuffix(ONE_CUBE), horizon, cubes=1, **settings)
    if isinstance(policy, str) and policy.endswith(TUNED):
        return Experiment(market, tuned(POLICIES[policy.removesuffix(TUNED)]), horizon, cubes=1, **settings)
    if isinstance(policy, str) and policy.endswith(FROZEN):
        return Experiment(market, _frozen(POLICIES[policy.removesuffix(FROZEN)]), horizon, **settings)
    return Experiment(market, policy, horizon, **settings)


def tuned(policy: Policy, factors: tuple[float, ...] = TUNED_FACTORS, z: float = TUNED_Z) -> Policy:
    """Wider margins keep a search from cutting on noise. They change no release, and so cost no privacy."""

    def start(*arguments: Any) -> Any:
        search = policy.start(*arguments)
        if hasattr(search.margins, "z"):
            return search._replace(margins=search.margins._replace(z=z))
        return search._replace(margins=search.margins._make(np.multiply(search.margins, factors)))

    return replace(policy, start=start)


def _frozen(policy: Policy) -> Policy:
    """A prior of no variance gives every Kalman step a gain of zero."""

    def start(*arguments: Any) -> Any:
        state = policy.start(*arguments)
        state.survey.variances[:] = state.survey.priors[:] = 0.0
        return state

    return replace(policy, start=start)


def flat_losses(market: Market, rng: np.random.Generator, count: int = BATCH) -> dict[str, float]:
    """Percent regret of the best flat price and of the middle price, on a large sample of customers."""
    customers = draw_customers(market, rng, count)
    middle = np.full(len(customers), sum(market.declared.prices) / 2)
    return {
        "flat": best_flat_price(market, customers)[1].percent_regret,
        "middle": score(market, customers, middle).percent_regret,
    }


def best_flat_price(market: Market, customers: np.ndarray) -> tuple[float, Outcome]:
    """The one price that loses least on these customers, by a grid that is narrowed around its best point."""
    low, high = market.declared.prices
    for points in (21, 7, 7, 7, 7):
        grid = np.linspace(low, high, points)
        outcomes = [score(market, customers, np.full(len(customers), price)) for price in grid]
        best = int(np.argmin([outcome.regret for outcome in outcomes]))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    return float(grid[best]), outcomes[best]
