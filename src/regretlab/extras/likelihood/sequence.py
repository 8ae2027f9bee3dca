"""The set Cₙ = {θ in Θ : the loss of θ ≤ the loss of our forecasts + ln(1/δ)}, as the data arrive.

Any forecast made before its response keeps the set valid, and a good one keeps it small. Ours averages the
model over a Gaussian guess at the posterior, whose mean and shape are `known.estimate` and `known.inverse`.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy import ndarray as Array

from regretlab.compiled import formula, lean
from regretlab.extras.likelihood.search import Data, Point, Search, fit
from regretlab.parametric import oracle
from regretlab.parametric.links import Link
from regretlab.parametric.model import Instance, Model
from regretlab.parametric.numerics.linalg import copy, invert, norm_in
from regretlab.parametric.oracle import FitStatus, Knowledge
from regretlab.parametric.schedules import Schedule

TOLERANCE = 0.02  # of a log-likelihood, for a search during play. The set's own width is ln(1/δ) or more
ROUNDING = 1e-13  # the level is raised by this share, for the rounding of large sums
NODES, SPACING = np.linspace(-4, 4, 33, retstep=True)
WEIGHTS = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()


class Sequence(NamedTuple):
    search: Search
    best: Point  # the best fit in Θ, when it was last asked for
    point: Point  # where the last search ended
    forecast_loss: Array  # one number, as are the next two
    gained: Array  # the growth of ln det V since the estimate was last fitted
    renewals: Array  # how often it has been

    @classmethod
    def of(cls, instance: Instance, tolerance: float = TOLERANCE) -> Self:
        region, unit = instance.region, instance.dispersion**2
        variance = min(region.radius**2 / instance.start.size, (region.high - region.low) ** 2 / 4)
        search = Search.of(region, instance.start, unit / variance, unit * tolerance)
        oracle.hold(region, search.mode)
        return cls(search, Point.at(search.mode), Point.at(search.mode), *np.zeros((3, 1)))


@lean
def data_of(known: Knowledge) -> Data:
    return Data(known.memory, known.records[0])


@lean
def level(plan: Schedule, sequence: Sequence) -> float:
    """The most loss that a θ in the set may have."""
    forecast = sequence.forecast_loss[0]
    return forecast + ROUNDING * abs(forecast) - plan.terms.dispersion**2 * math.log(plan.terms.delta)


@lean
def renew(model: Model, plan: Schedule, known: Knowledge, sequence: Sequence) -> None:
    """Refit the posterior's mode if the data, or V along a typical axis, have grown by the share `refit`."""
    enough = min(known.estimate.size * math.log1p(plan.refit), math.log(2))
    if known.seen[0] < known.due[0] and sequence.gained[0] <= enough:
        return
    search, point = sequence.search, sequence.point
    copy(point.theta, known.estimate)
    oracle.hold(known.region, point.theta)
    fit(model, data_of(known), search, search.prior, point)
    copy(known.estimate, point.theta)
    invert(point.matrix, known.scratch.product, known.inverse)
    known.fits[FitStatus.REGULAR.value] += 1
    known.due[0], sequence.gained[0] = max(known.seen[0] + 1, known.seen[0] * (1 + plan.refit)), 0.0
    sequence.renewals[0] += 1


@lean
def observe(
    model: Model, plan: Schedule, known: Knowledge, sequence: Sequence, x: Array, a: Array, y: float
) -> None:
    renew(model, plan, known, sequence)
    f, spread = forecast(model, known, x, a)
    copy(sequence.search.origin, known.estimate)
    oracle.record(model, known, x, a, y, 1.0)  # first, since it raises when the memory is full
    oracle.hold(known.region, known.estimate)
    before, after = y - model.link.mean(f), y - model.link.mean(model.predictor(known.estimate, x, a))
    if not after * before >= -(before**2):  # a steep link has thrown the Newton step far past y
        copy(known.estimate, sequence.search.origin)
        known.due[0] = 0.0
    sequence.forecast_loss[0] += forecast_loss(model.link, plan.terms.dispersion, f, spread, y)
    sequence.gained[0] += math.log1p(model.link.slope(f) * spread**2)


@formula
def forecast(model: Model, known: Knowledge, x: Array, a: Array) -> tuple[float, float]:
    """f at the estimate, and its standard deviation over the dispersion."""
    theta = known.estimate
    return model.predictor(theta, x, a), norm_in(known.inverse, model.predictor_gradient(theta, x, a))


@formula
def forecast_loss(link: Link, dispersion: float, f: float, spread: float, y: float) -> float:
    """−ln q(y) in the units of the loss, where q is the model's density averaged over a Gaussian f."""
    if not link.is_variance:
        return ((y - f) ** 2 / (1 + spread**2) + dispersion**2 * math.log1p(spread**2) - y**2) / 2
    at_mean = link.cumulant(f) - y * f
    if spread**2 * max(link.slope(f), 1.0) < 0.05:  # averaging would gain next to nothing
        return at_mean
    if max(link.slope(f), link.slope(f + NODES[-1] * spread)) * (SPACING * spread) ** 2 > 4:
        return _loss_near_peak(link, f, spread, y)  # a response may be too sharp for nodes so far apart
    least, total = at_mean, 0.0
    for i in range(NODES.size):
        z = f + spread * NODES[i]
        loss = link.cumulant(z) - y * z
        if loss < least:
            least, total = loss, total * math.exp(loss - least)
        if loss < math.inf:  # a node outside the link's domain only widens the set
            total += WEIGHTS[i] * math.exp(least - loss)
    return least - math.log(total)


@formula
def _loss_near_peak(link: Link, f: float, spread: float, y: float) -> float:
    """With nodes around the integrand's peak. They depend on y, so the sum must never pass the integral.

    It cannot: the integrand's logarithm is concave, so lies above its chords.
    """
    peak, far = f, f + spread**2 * (y - link.mean(f))
    for _halving in range(1100):
        middle = (peak + far) / 2
        if (y - link.mean(middle) - (middle - f) / spread**2) * (far - peak) > 0:
            peak = middle
        else:
            far = middle
    width = 1 / math.sqrt(link.slope(peak) + 1 / spread**2)
    least, last, total = link.cumulant(peak) - y * peak + ((peak - f) / spread) ** 2 / 2, math.inf, 0.0
    for node in NODES:
        z = peak + width * node
        loss = link.cumulant(z) - y * z + ((z - f) / spread) ** 2 / 2
        total, last = total + math.exp(least - (last + loss) / 2), loss
    return least - math.log(total * SPACING * width / (spread * math.sqrt(2 * math.pi)))
