"""What a market is: the ranges that it declares, its customers, and how they answer a price."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field

from regretlab.compiled import formula, lean
from regretlab.inputs import Number, Strict, within

Range = tuple[float, float]


def _increasing(limits: Range) -> Range:
    if limits[0] >= limits[1]:
        raise ValueError("should be [low, high] with low < high")
    return limits


Dimension = Annotated[int, within(1, 10)]
Limits = Annotated[tuple[Number, Number], AfterValidator(_increasing)]
_Price = Annotated[Number, Field(ge=0, le=1e9)]
Prices = Annotated[tuple[_Price, _Price], AfterValidator(_increasing)]


class Declared(NamedTuple):
    """All that a policy knows in advance. Features lie in [0, 1]^dimension."""

    dimension: int
    prices: Range
    demand: Range
    revenue: Range

    def in_floats(self) -> "Declared":
        """As compiled code takes it."""
        return Declared(self.dimension, *((float(low), float(high)) for low, high in self[1:]))


UNIT = Declared(1, (0.0, 1.0), (0.0, 1.0), (0.0, 1.0))


class Ranges(Strict):
    """Validates what a user declares."""

    dimension: Dimension
    prices: Prices
    demand: Limits
    revenue: Limits

    def declared(self) -> Declared:
        return Declared(self.dimension, self.prices, self.demand, self.revenue)


class Demand(NamedTuple):
    """Three module-level `@formula` functions of one customer's row x."""

    mean: Callable[[np.ndarray, float], float]  # (x, price) → E[y]
    draw: Callable[[np.ndarray, float, float], float]  # (x, price, shock uniform on [0, 1)) → y
    best_price: Callable[[np.ndarray], float]  # the peak of price × mean; the engine clips it to the range


class LinearCube(NamedTuple):
    """A cube whose customers buy one unit with mean probability `intercept − slope × price`."""

    mass: float  # the share of all customers
    intercept: float
    slope: float
    spread_loss: float  # what the cube's best single price loses per customer, against personal prices


@dataclass(frozen=True)
class Market:
    """`customers(rng, n)` gives n rows. A policy sees the first `dimension` columns.

    Further columns are hidden from it, and carry whatever else the demand functions need.
    The leap engine needs `linear_cube(corner, width)` as well.
    """

    declared: Declared
    customers: Callable[[np.random.Generator, int], np.ndarray]
    demand: Demand
    linear_cube: Callable[[np.ndarray, float], LinearCube] | None = None


class MarketSettings(Strict):
    """A market by name is a subclass, with its settings as fields."""

    def build(self, horizon: int, rng: np.random.Generator) -> Market:
        """The market of one run."""
        raise NotImplementedError


def without_settings(market: Market) -> type[MarketSettings]:
    class FixedMarket(MarketSettings):
        def build(self, horizon: int, rng: np.random.Generator) -> Market:
            return market

    return FixedMarket


class Outcome(NamedTuple):
    regret: float  # in expected revenue, against each customer's best price
    best_revenue: float
    sampling_error: float = 0.0  # the standard error of the regret, if only some cubes were run

    @property
    def percent_regret(self) -> float:
        return 100 * self.regret / self.best_revenue


class Sale(NamedTuple):
    """What a policy is told of one customer's answer."""

    price: float
    demand: float  # y, clipped to the declared range
    revenue: float  # u = (p·y − low)/(high − low), clipped to [0, 1]


@formula
def clip(value: float, limits: Range) -> float:
    """Always within the limits: NaN, which would pass through `min` and `max`, becomes the lower one."""
    return min(value, limits[1]) if value > limits[0] else limits[0]


@lean
def clip_features(row: np.ndarray, x: np.ndarray) -> None:
    """Fill x with what a policy is told of a customer's features, whatever they are."""
    for axis in range(len(x)):
        x[axis] = clip(row[axis], (0.0, 1.0))


@formula
def sale_of(declared: Declared, price: float, demand: float) -> Sale:
    """Every sensitivity rests on this clipping, whatever a customer does."""
    low, high = declared.revenue
    return Sale(price, clip(demand, declared.demand), clip((price * demand - low) / (high - low), (0.0, 1.0)))


@formula
def placebo_sale(declared: Declared, price: float) -> Sale:
    """The middle of each range, whatever was sold: a policy fed this has nothing to learn from."""
    return Sale(price, (declared.demand[0] + declared.demand[1]) / 2, 0.5)
