"""Pricing for an M/G/1 queue (Section 5.1), where the reward is not the response.

An action is a price. A round's context is the cost c of waiting. Each arrival is one observation, whose
context is the customer's features and whose response says whether they needed the second task.
"""

import itertools
import math
from typing import Annotated

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator
from pydantic import Field

from regretlab.compiled import formula, lean
from regretlab.inputs import InputError, Number
from regretlab.parametric import links
from regretlab.parametric.model import Continuum, Instance, Model, Region
from regretlab.parametric.models.logistic import logistic_constants
from regretlab.parametric.numerics.linalg import Scratch, add, copy, dot, multiply, norm_in, rescale
from regretlab.parametric.numerics.tallies import Tallies
from regretlab.parametric.sets import Belief
from regretlab.parametric.settings import InstanceSettings, Scale

FIRST_RATE, SECOND_RATE = 30.0, 25.0  # u₁, u₂
LOWEST_PRICE, HIGHEST_PRICE = 4.0, 9.0
CUSTOMERS = np.array([(1.0, *z) for z in itertools.product((-1, 0, 1), repeat=2)]) / math.sqrt(3)
MOST_ARRIVALS = 80  # a Poisson count of mean 14 or less exceeds this with probability under 1e-33


@formula
def arrival_rate(price: float) -> float:
    return 20 - 2 * price


@formula
def mean_service(q: float) -> float:
    """m, where a share q of customers need the second task."""
    return 1 / FIRST_RATE + q / SECOND_RATE


@formula
def second_moment(q: float) -> float:
    """E[S²] = v + m²."""
    return 2 / FIRST_RATE**2 + 2 * q / (FIRST_RATE * SECOND_RATE) + 2 * q / SECOND_RATE**2


@formula
def mean_wait(price: float, q: float) -> float:
    """Pollaczek-Khinchine: ΛE[S²]/(2(1 − Λm)). It is infinite where the queue is unstable."""
    idle = 1 - arrival_rate(price) * mean_service(q)
    return arrival_rate(price) * second_moment(q) / (2 * idle) if idle > 0 else math.inf


def printed_wait(price: float, q: float) -> float:
    """Section 5.1's formula, with the variance v where E[S²] belongs."""
    return mean_wait(price, q) * (1 - mean_service(q) ** 2 / second_moment(q))


@formula
def profit(price: float, q: float, cost: float) -> float:
    return arrival_rate(price) * (price - cost * mean_wait(price, q))


@formula
def _profit_slope(price: float, q: float, cost: float) -> float:
    """∂r/∂q, which is negative."""
    rate = arrival_rate(price)
    growth = (second_moment(1.0) - second_moment(0.0)) / second_moment(q)
    return -cost * rate * mean_wait(price, q) * (growth + rate / SECOND_RATE / (1 - rate * mean_service(q)))


@formula
def second_task_share(theta: Array) -> float:
    """q(θ) = E φ(θᵀX), over the population: a period's own customers arrive after its price is set."""
    total = 0.0
    for customer in CUSTOMERS:
        total += links.logistic(dot(theta, customer))
    return total / len(CUSTOMERS)


@formula
def _share_gradient(theta: Array) -> Array:
    gradient = np.zeros(theta.size)
    for customer in CUSTOMERS:
        add(gradient, customer, links.logistic_slope(dot(theta, customer)) / len(CUSTOMERS))
    return gradient


@formula
def _extreme_share(estimate: Array, inverse: Array, radius: float) -> float:
    """The largest q on the ellipsoid, or the least for a negative radius, by a damped fixed-point iteration.

    q is not convex, so this is a local solution; the tests hold it to a search from many starts.
    """
    theta, move = estimate.copy(), np.zeros(estimate.size)
    for _step in range(200):
        gradient = _share_gradient(theta)
        if norm_in(inverse, gradient) == 0:  # φ has saturated
            break
        multiply(inverse, gradient, move)
        rescale(move, move, radius / norm_in(inverse, gradient))
        add(move, estimate, 1.0)
        add(move, theta, -1.0)
        add(theta, move, 0.5)
        if dot(move, move) < 1e-20:
            break
    return second_task_share(theta)


@formula
def _predictor(theta: Array, x: Array, a: Array) -> float:
    return dot(theta, x)


@formula
def _predictor_gradient(theta: Array, x: Array, a: Array) -> Array:
    return x


@formula
def _reward(theta: Array, x: Array, a: Array) -> float:
    return profit(a[0], second_task_share(theta), x[0])


@formula
def _reward_gradient(theta: Array, x: Array, a: Array) -> Array:
    gradient = _share_gradient(theta)
    rescale(gradient, gradient, _profit_slope(a[0], second_task_share(theta), x[0]))
    return gradient


@formula
def _extreme_reward(theta: Array, inverse: Array, radius: float, x: Array, a: Array) -> float:
    return profit(a[0], _extreme_share(theta, inverse, -radius), x[0])


@formula
def _optimistic(belief: Belief, x: Array, scratch: Scratch, a: Array) -> None:
    """θ enters through q alone. A coarse grid finds the highest peak, and halving steps climb it."""
    theta, inverse, radius, exact = belief
    q = _extreme_share(theta, inverse, -radius) if exact else second_task_share(theta)
    width = 0.0 if exact else radius * norm_in(inverse, _share_gradient(theta))
    best, highest, centre = LOWEST_PRICE, -math.inf, (LOWEST_PRICE + HIGHEST_PRICE) / 2
    step, reach = (HIGHEST_PRICE - LOWEST_PRICE) / 10, 5
    while step > 1e-6:
        for k in range(-reach, reach + 1, 1 if reach > 1 else 2):
            price = min(max(centre + k * step, LOWEST_PRICE), HIGHEST_PRICE)
            value = profit(price, q, x[0]) - width * _profit_slope(price, q, x[0])
            if value > highest:
                best, highest = price, value
        centre, step, reach = best, step / 2, 1
    a[0] = best


@lean
def _draw_price(a: Array, rng: Generator) -> None:
    a[0] = LOWEST_PRICE + (HIGHEST_PRICE - LOWEST_PRICE) * rng.random()


def _price_grid(count: int, width: int) -> Array:
    return np.linspace(LOWEST_PRICE, HIGHEST_PRICE, count).reshape(count, width)


@formula
def _arrivals(x: Array, a: Array, rng: Generator, arrived: Array) -> int:
    count = min(rng.poisson(arrival_rate(a[0])), len(arrived))
    for i in range(count):
        copy(arrived[i], CUSTOMERS[int(rng.random() * len(CUSTOMERS))])
    return count


@formula
def _mean_arrivals(x: Array, a: Array) -> float:
    return arrival_rate(a[0])


def _kinds_of_customer(instance: Instance) -> int:
    return len(CUSTOMERS)


MODEL = Model(
    links.LOGISTIC,
    _predictor,
    _predictor_gradient,
    Tallies(distinct=_kinds_of_customer, ignores_action=True),
    _reward,
    _reward_gradient,
    _extreme_reward,
    continuum=Continuum(_draw_price, _optimistic, _price_grid, shortfall=1e-11),  # prices 2e-6 apart
    arrivals=_arrivals,
    arrival_rate=_mean_arrivals,
)


class QueueSettings(InstanceSettings):
    cost: Scale = 20.0
    prices: Annotated[
        list[Annotated[Number, Field(lt=10)]], Field(max_length=10_000)
    ] = []  # [] is all of [4, 9]


def queue(settings: QueueSettings) -> Instance:
    theta = np.array(settings.theta or (-0.5, 1.0, 0.5))
    if theta.size != CUSTOMERS.shape[1]:
        raise InputError("theta: the queue has three parameters")
    cheapest = min(settings.prices, default=LOWEST_PRICE)
    if mean_wait(cheapest, 1.0) == math.inf:  # the ellipsoid leaves Θ, so any q up to 1 can be asked for
        raise InputError(f"prices: the queue can be unstable at {cheapest:g}; use prices above 3.19")
    constants = logistic_constants(theta)
    # On Θ, q stays within φ(±β_Θ), and r is steepest and most curved at the top q and the lowest price.
    q, prices = (
        links.logistic(constants.theta_bound),
        settings.prices or np.linspace(cheapest, HIGHEST_PRICE, 501),
    )
    profits = [profit(price, share, settings.cost) for price in prices for share in (1 - q, q)]
    steepness = -_profit_slope(cheapest, q, settings.cost)
    rate = arrival_rate(cheapest)
    bend = 2 * steepness * rate / SECOND_RATE / (1 - rate * mean_service(q))
    return Instance(
        "queue",
        MODEL,
        theta,
        np.array(settings.prices, dtype=float).reshape(-1, 1),
        constants._replace(
            reward_bound=float(max(profits) - min(*profits, 0)),
            hessian_r=bend / 16 + steepness * links.LOGISTIC_CURVATURE,
            mu=steepness / 4,
        ),
        Region(constants.theta_bound),
        settings.warm_up(20),
        start=0 * theta,
        noise=links.Noise(0.5),
        context=np.array([settings.cost]),
        population=CUSTOMERS,
        most_arrivals=MOST_ARRIVALS,
    )
