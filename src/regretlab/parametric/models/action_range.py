"""A range of one number, such as a price, as the actions of any model."""

import math
from dataclasses import replace

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.compiled import formula, lean
from regretlab.inputs import InputError
from regretlab.parametric.bounds import bound
from regretlab.parametric.model import GRID_ACTIONS, Continuum, Model
from regretlab.parametric.numerics.linalg import Scratch
from regretlab.parametric.sets import Belief

GOLDEN = (math.sqrt(5) - 1) / 2
SECTIONS = 36  # they narrow a peak to 10⁻⁹ of the range, where a smooth one is flat to rounding


def on_range(model: Model, low: float, high: float) -> Model:
    @lean
    def draw(a: Array, rng: Generator) -> None:
        a[0] = low + (high - low) * rng.random()

    @lean
    def optimistic(belief: Belief, x: Array, scratch: Scratch, a: Array) -> None:
        _search(model, low, high, belief, x, a)

    def grid(count: int, width: int) -> Array:
        return np.linspace(low, high, count).reshape(count, width)

    return replace(model, continuum=Continuum(draw, optimistic, grid, model.extreme_reward is not None))


@lean
def _search(model: Model, low: float, high: float, belief: Belief, x: Array, a: Array) -> None:
    """Climb every peak of a grid, and keep the highest. One that the grid does not show is missed."""
    step, last = (high - low) / (GRID_ACTIONS - 1), GRID_ACTIONS - 1
    best, highest = low, -math.inf
    before, here = -math.inf, _height(model, belief, x, a, low)
    for k in range(GRID_ACTIONS):
        centre, ahead = low + k * step if k < last else high, min(low + (k + 1) * step, high)
        after = _height(model, belief, x, a, ahead) if k < last else -math.inf
        if before < here >= after:
            place, height = _climb(model, belief, x, a, max(centre - step, low), ahead)
            if max(here, height) > highest:
                best, highest = (place, height) if height > here else (centre, here)
        before, here = here, after
    a[0] = best


@lean
def _climb(model: Model, belief: Belief, x: Array, a: Array, near: float, far: float) -> tuple[float, float]:
    """Golden-section search. The best point so far lies nearer to `near`, which may be either end."""
    place = far + GOLDEN * (near - far)
    height = _height(model, belief, x, a, place)
    for _ in range(SECTIONS):
        probe = place + (1 - GOLDEN) * (far - place)
        found = _height(model, belief, x, a, probe)
        if found > height:
            near, place, height = place, probe, found
        else:
            near, far = probe, near
    return place, height


@formula
def _height(model: Model, belief: Belief, x: Array, a: Array, action: float) -> float:
    a[0] = action
    if model.exact_rank is not None and (belief.exact or belief.radius == 0):
        value = model.exact_rank(belief.estimate, belief.inverse, belief.radius, x, a)
    else:
        value = bound(model, belief, x, a)
    if math.isnan(value):
        raise InputError("the reward or its gradient is undefined at the estimate, for some action")
    return value
