"""The supervised-learning oracle (8): the root of Σ(Y − φ(f_θ))∇f_θ, on a data set or as data arrive."""

import math
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array
from numpy.typing import ArrayLike

from regretlab.compiled import formula, lean
from regretlab.parametric.model import Instance, Model, Region
from regretlab.parametric.numerics.arrays import checked
from regretlab.parametric.numerics.entry import compiled_for
from regretlab.parametric.numerics.linalg import (
    Scratch,
    add,
    add_outer,
    clear,
    copy,
    dot,
    invert,
    multiply,
    rescale,
)
from regretlab.parametric.numerics.tallies import Full


class FitStatus(IntEnum):
    REGULAR = 0
    OUTSIDE = 1  # the root is outside Θ. It is kept, since projecting it would break (8)
    SINGULAR = 2  # V is singular: the data do not identify θ
    NO_ROOT = 3  # the search diverges, as it does on separated binary data


class Root(NamedTuple):
    estimate: Array
    inverse: Array
    outcome: FitStatus


class Knowledge(NamedTuple):
    """What has been learnt from the data. The arrays change in place."""

    estimate: Array  # θ̂
    inverse: Array  # V⁻¹, with the weights ω² = φ′ of Example 3; for the identity link V is (9)
    memory: Array  # the model's statistics
    records: Array  # one number: how many times the memory has been added to
    seen: Array  # one number: the observations so far. A record may hold many
    due: Array  # one number: at how many observations (8) is next solved
    fits: Array  # how many solutions ended in each FitStatus
    region: Region
    scratch: Scratch
    own: Any = None  # the state of the policy's `Method`, if it has one

    @classmethod
    def initial(cls, instance: Instance, most_records: int, own: Any = None) -> "Knowledge":
        d, memory = (
            instance.start.size,
            np.zeros(instance.model.statistics.shape(instance, most_records)),
        )
        counts = np.zeros(1, np.int64), np.zeros(1), np.zeros(1), np.zeros(len(FitStatus), np.int64)
        region = Region(*map(float, instance.region))
        estimate = np.array(instance.start, float)
        return cls(estimate, np.zeros((d, d)), memory, *counts, region, Scratch.of(d), own)


@formula
def contains(region: Region, theta: Array) -> bool:
    inside = dot(theta, theta) <= region.radius**2
    for value in theta:
        inside = inside and region.low <= value <= region.high
    return inside


@lean
def hold(region: Region, theta: Array) -> None:
    """Move θ to the nearest point of Θ, a hair inside a ball so that rounding leaves it there."""
    length, most = math.sqrt(dot(theta, theta)), (1 - 1e-15) * region.radius
    if length > most:
        rescale(theta, theta, most / length)
    for i in range(theta.size):
        theta[i] = min(max(theta[i], region.low), region.high)


@lean
def solve(model: Model, known: Knowledge) -> FitStatus:
    """Move θ̂ to the root and renew V⁻¹, or on failure leave both alone.

    Far outside Θ a link may be too flat to lead anywhere, so a search that fails from there starts anew in Θ.
    """
    status = FitStatus.NO_ROOT
    for attempt in range(1 if contains(known.region, known.estimate) else 2):
        copy(known.scratch.vector, known.estimate)
        if attempt:
            hold(known.region, known.scratch.vector)
        status = _score(model, known)
        if status == FitStatus.REGULAR or status == FitStatus.OUTSIDE:
            break
    return status


@lean
def _score(model: Model, known: Knowledge) -> FitStatus:
    """Fisher scoring, from the θ in `scratch.vector`."""
    work = known.scratch
    theta, score, step, matrix = work.vector, work.rotated_vector, work.unit, work.matrix
    clear(step)
    ascent, units = 0.0, work.values
    for iteration in range(200):
        clear(score)
        clear(matrix)
        model.statistics.moments(model, known.memory, known.records[0], theta, score, matrix)
        if iteration > 0 and not dot(score, step) >= -ascent / 2:  # far past the line's peak: back off
            rescale(step, step, 0.5)
            add(theta, step, -1.0)
            ascent /= 2
            continue
        if not invert(matrix, work.product, work.rotated):
            return FitStatus.SINGULAR if iteration == 0 else FitStatus.NO_ROOT
        if iteration == 0:  # later, on separated data, V fades along the very direction of the steps
            for i in range(theta.size):
                units[i] = matrix[i, i] / known.seen[0]
        multiply(work.rotated, score, step)
        add(theta, step, 1.0)
        ascent = dot(score, step)
        if _has_settled(theta, step, units):
            copy(known.estimate, theta)
            for i in range(theta.size):
                copy(known.inverse[i], work.rotated[i])
            return FitStatus.REGULAR if contains(known.region, theta) else FitStatus.OUTSIDE
    return FitStatus.NO_ROOT


@lean
def _has_settled(theta: Array, step: Array, units: Array) -> bool:
    """Whether the step is negligible both in θ and in f. With large features, a tiny step moves f far.

    `units` holds the mean of φ′(∂f/∂θᵢ)² over the data.
    """
    moved, size = 0.0, 0.0
    for i in range(theta.size):
        moved, size = moved + units[i] * step[i] ** 2, size + units[i] * theta[i] ** 2
    return dot(step, step) <= 1e-18 * (1 + dot(theta, theta)) < math.inf and moved <= 1e-10 * (1 + size)


def fit(instance: Instance, contexts: ArrayLike, actions: ArrayLike, responses: ArrayLike) -> Root:
    """The oracle on a data set, with a row per observation."""
    y = checked("responses", responses, None)
    x = checked("contexts", contexts, y.size, instance.observation_size)
    a = checked("actions", actions, y.size, instance.actions.shape[1])
    solved, known = compiled_for(_fit, instance.model), Knowledge.initial(instance, y.size)
    try:
        status = solved(known, x, a, y)
    except Full:  # the data hold more different rows than the instance lists
        status = solved(known._replace(memory=np.zeros((2 * y.size, known.memory.shape[1]))), x, a, y)
    return Root(known.estimate, known.inverse, status)


@lean
def _fit(model: Model, known: Knowledge, contexts: Array, actions: Array, responses: Array) -> FitStatus:
    for i in range(responses.size):
        model.statistics.remember(model, known.memory, i, contexts[i], actions[i], responses[i], 1.0)
    known.records[0] = known.seen[0] = responses.size
    return solve(model, known)


@lean
def has_estimate(fits: Array) -> bool:
    return fits[FitStatus.REGULAR.value] + fits[FitStatus.OUTSIDE.value] > 0


@lean
def refresh(model: Model, known: Knowledge, growth: float) -> bool:
    """Solve (8) anew if the data have grown by this share since last time. Whether there is an estimate."""
    seen = known.seen[0]
    if seen >= known.due[0]:
        known.fits[solve(model, known).value] += 1
        known.due[0] = max(seen + 1.0, seen * (1 + (growth if has_estimate(known.fits) else 0.01)))
    return has_estimate(known.fits)


@lean
def record(model: Model, known: Knowledge, x: Array, a: Array, y: float, count: float) -> None:
    """Add `count` responses at one context and action, whose sum is y."""
    model.statistics.remember(model, known.memory, known.records[0], x, a, y, count)
    known.records[0] += 1
    known.seen[0] += count
    if has_estimate(known.fits):
        _follow(model, known.estimate, known.inverse, known.scratch.vector, x, a, y, count)


@formula
def _follow(
    model: Model, estimate: Array, inverse: Array, gain: Array, x: Array, a: Array, y: float, count: float
) -> None:
    """Between solutions: Sherman-Morrison and one Newton step, which for least squares is exact."""
    f, g = model.predictor(estimate, x, a), model.predictor_gradient(estimate, x, a)
    multiply(inverse, g, gain)
    weight = count * model.link.slope(f)
    shrink = 1 / (1 + weight * dot(g, gain))
    add_outer(inverse, gain, -weight * shrink)
    add(estimate, gain, (y - count * model.link.mean(f)) * shrink)
