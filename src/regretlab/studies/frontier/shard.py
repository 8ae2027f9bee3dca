"""Runs of any policy, each beside what two flat prices lose on the very same customers."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from regretlab.compiled import lean
from regretlab.inputs import Strict
from regretlab.pricing import step
from regretlab.pricing.experiment import Experiment
from regretlab.pricing.market import Dimension, Market, Prices, Sale
from regretlab.pricing.noisy_regression import distances
from regretlab.pricing.policies.private_doo import scaled, unscaled
from regretlab.pricing.policy import Policy, PolicySettings
from regretlab.streams import stream

PLACEBO = " placebo"  # after a policy's name


class Venue(Strict):
    """A built-in market, with the settings that differ from its usual ones."""

    market: Literal["linear-demand", "purchase", "curved"]
    prices: Prices | None = None
    dimension: Dimension | None = None

    @model_validator(mode="after")
    def _exists(self) -> Self:
        self.experiment("quadrisection", 1)
        return self

    @property
    def label(self) -> str:
        prices = ", prices {:g} to {:g}".format(*self.prices) if self.prices else ""
        return self.market + (f", d = {self.dimension}" if self.dimension else "") + prices

    def experiment(self, policy: str, horizon: int, epsilon: float = 1.0) -> Experiment:
        name, own = policy.removesuffix(PLACEBO), self.model_dump(exclude={"market"}, exclude_none=True)
        return Experiment(self.market, name, horizon, epsilon=epsilon, placebo=name != policy, **own)

    def names(self, replicate: object) -> tuple[object, ...]:
        """Of a run's streams. They leave out the policy and ε, so that all comparisons are paired."""
        return "frontier", self.label, replicate


def sales(seed: int, epsilon: float, cells: list[tuple[dict, str, int, range]]) -> pd.DataFrame:
    """Percent regret in each run of each (venue, policy, horizon, replicates)."""
    rows = [row for cell in cells for row in _sell(seed, epsilon, Venue(**cell[0]), *cell[1:])]
    return pd.DataFrame(rows).assign(epsilon=epsilon)


def _sell(
    seed: int, epsilon: float, venue: Venue, policy: str, horizon: int, replicates: range
) -> Iterator[dict[str, object]]:
    experiment = venue.experiment(policy, horizon, epsilon)
    for run in replicates:
        outcome, state = experiment.step(seed, *venue.names(run))
        row = {"market": venue.label, "policy": policy, "horizon": horizon, "replicate": run}
        row |= {"lost": outcome.percent_regret, **_flat_losses(seed, venue, horizon, run)}
        if policy == "private-doo":
            theta = linear_theta(experiment.market(seed, *venue.names(run)))
            row["error"] = distances(state.fit, theta).max(initial=0.0) / state.radius
        yield row


def linear_theta(market: Market) -> np.ndarray:
    """Mean demand at the centre and its step along each axis, in `private-doo`'s units: θ, if linear."""
    declared = market.declared
    points = np.eye(declared.dimension + 2)[:, 1:]
    demands = [market.demand.mean((1 + z[:-1]) / 2, unscaled(z[-1], declared.prices)) for z in points]
    centre, *moved = (scaled(demand, declared.demand) for demand in demands)
    return np.array([centre, *(value - centre for value in moved)])


@lean
def _offer(price: float, t: int, x: np.ndarray, rng: np.random.Generator) -> float:
    return price


@lean
def _observe(price: float, t: int, x: np.ndarray, sale: Sale, rng: np.random.Generator) -> None:
    pass


FLAT = Policy("flat", PolicySettings, float, _offer, _observe)  # its state is its price


@cache
def _flat_prices(seed: int, venue: Venue) -> tuple[Market, dict[str, float]]:
    """The best one is found from the true demand, on a sample of its own."""
    market = venue.experiment("quadrisection", 1).market(seed, *venue.names("flat"))
    best, _ = step.best_flat_price(
        market, step.draw_customers(market, stream(seed, *venue.names("flat")), step.BATCH)
    )
    return market, {"flat": best, "middle": sum(market.declared.prices) / 2}


@cache
def _flat_losses(seed: int, venue: Venue, horizon: int, run: int) -> dict[str, float]:
    market, prices = _flat_prices(seed, venue)
    experiment = venue.experiment("quadrisection", horizon)
    return {
        name: step.run(
            market, FLAT, price, horizon, *experiment.streams(seed, *venue.names(run))
        ).percent_regret
        for name, price in prices.items()
    }
