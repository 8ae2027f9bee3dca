"""The likelihood set of a data set, with the questions that the paper's ellipsoid answers."""

import math
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy import ndarray as Array
from numpy.typing import ArrayLike

from regretlab.compiled import lean
from regretlab.extras.likelihood import policies, sequence
from regretlab.extras.likelihood.search import Data, Point, Search, climb, evaluate, fit
from regretlab.extras.likelihood.sequence import Sequence
from regretlab.inputs import InputError
from regretlab.parametric.bounds import reward
from regretlab.parametric.design import Design
from regretlab.parametric.model import Instance, Model, Region, sample_parameters
from regretlab.parametric.numerics.arrays import floats
from regretlab.parametric.numerics.entry import compiled_for
from regretlab.parametric.numerics.tallies import Full, enlarged
from regretlab.parametric.oracle import Knowledge, contains, hold
from regretlab.parametric.radii import chi2_radius
from regretlab.parametric.robust import Decision, UncertaintySet
from regretlab.parametric.schedules import Schedule, for_machine, schedule_for
from regretlab.parametric.sets import Ellipsoid
from regretlab.streams import stream

FINER = 1e-6  # than the tolerance during play
STARTS = 64


@dataclass(frozen=True, eq=False, kw_only=True)
class LikelihoodSet(UncertaintySet):
    """{θ in Θ : its loss ≤ `level`}. The ellipsoid only approximates it, around the best fit in Θ."""

    data: Data = field(repr=False)
    search: Search = field(repr=False)
    fits: tuple[Point, ...] = field(repr=False)  # the loss's local minima within the level, the least first
    level: float

    @classmethod
    def of_data(cls, instance: Instance, design: Design, responses: Array, delta: float) -> Self | None:
        """As a policy would have seen the rows, in their order."""
        plan, own = schedule_for(instance, max(responses.size, 1), delta=delta), Sequence.of(instance)
        return cls._after(instance, plan, Knowledge.initial(instance, responses.size), own, design, responses)

    @classmethod
    def of_policy(cls, instance: Instance, plan: Schedule, known: Knowledge) -> Self | None:
        nothing = Design(np.zeros((0, instance.observation_size)), instance.actions[:0])
        own, copied = deepcopy(known.own.sequence), deepcopy(known._replace(own=None))
        return cls._after(instance, plan, copied, own, nothing, np.zeros(0))

    @classmethod
    def _after(
        cls, instance: Instance, plan: Schedule, known: Knowledge, own: Sequence, design: Design, y: Array
    ) -> Self | None:
        """None where the set is empty."""
        model, fine = _with_loss(instance), own.search._replace(tolerance=FINER * own.search.tolerance)
        while True:
            try:
                compiled_for(_absorb, model)(for_machine(plan), known, own, fine, *map(floats, (*design, y)))
                break
            except Full:
                known = known._replace(memory=enlarged(instance.model, known.memory))
        data, level = sequence.data_of(known), policies.level(plan, own, known.seen[0])
        fits = tuple(each for each in _minima(instance, data, fine, own.best) if each.loss[0] <= level)
        if not fits:
            return None
        nearest = Ellipsoid(fits[0].theta, fits[0].matrix, math.sqrt(2 * (level - fits[0].loss[0])))
        return cls(instance, nearest, data=data, search=fine, fits=fits, level=level)

    def _holds(self, theta: Array) -> bool:
        point = Point.at(theta)
        compiled_for(evaluate, _with_loss(self.instance))(self.data, self.search, 0.0, point)
        return bool(contains(self.search.region, theta) and point.loss[0] <= self.level)

    def _extremes(self, sign: int, exact: bool, x: Array, actions: Array) -> Array:
        if not exact:
            raise InputError("exact: the likelihood set has no linearised form, so leave this out")
        values, point = np.empty((len(self.fits), len(actions))), Point.at(self.estimate)
        for start, row in zip(self.fits, values, strict=True):
            search = self.data, deepcopy(self.search), start, self.level, float(sign), point
            compiled_for(_climb_each, _with_loss(self.instance))(*search, floats(x), floats(actions), row)
        return sign * np.max(sign * values, axis=0)

    def robust_decision(
        self, actions: ArrayLike | None = None, context: ArrayLike | None = None, *, exact: bool = True
    ) -> Decision:
        """The action whose worst case is highest. Of a continuum it tries only some."""
        x, offered = self._question(context, actions)
        offered = offered if len(offered) else self._candidates(x)
        worst = self._extremes(-1, exact, x, offered)
        return Decision(offered[worst.argmax()].copy(), worst.max().item(), worst.max().item())


def _minima(instance: Instance, data: Data, search: Search, best: Point) -> list[Point]:
    """Where f is not linear in θ the loss may have several, so they are sought from all over Θ."""
    found, count = [best], STARTS if instance.constants.hessian_f else 0
    for theta in sample_parameters(search.region, best.theta.size, count, stream(0, "starts")):
        hold(search.region, theta)
        compiled_for(fit, _with_loss(instance))(data, search, 0.0, point := Point.at(theta))
        if not any(np.allclose(point.theta, each.theta, atol=1e-3) for each in found):
            found.append(point)
    return sorted((each for each in found if np.isfinite(each.loss[0])), key=lambda each: each.loss[0])


def is_pressed(best: Point, dispersion: float) -> bool:
    """Whether the loss would fall beyond Θ by more than chance explains, at one in a million."""
    fall = best.score @ np.linalg.lstsq(best.matrix, best.score)[0]
    return bool(fall > chi2_radius(best.theta.size, 1e-6, dispersion) ** 2)


def advice_on(region: Region) -> str:
    ball, box = f"norms up to {region.radius:g}", f"entries from {region.low:g} to {region.high:g}"
    return f"Θ has {ball if region.radius < math.inf else box}. If θ may lie beyond it, give a larger bound"


def _with_loss(instance: Instance) -> Model:
    return replace(instance.model, method=policies.LIKELIHOOD)


@lean
def _absorb(
    model: Model, plan: Schedule, known: Knowledge, own: Sequence, fine: Search, x: Array, a: Array, y: Array
) -> None:
    """Observe the rows not yet recorded, and bring the best fit up to date."""
    for i in range(known.records[0], y.size):
        sequence.observe(model, plan, known, own, x[i], a[i], y[i])
    fit(model, sequence.data_of(known), fine, 0.0, own.best)


@lean
def _climb_each(
    model: Model,
    data: Data,
    search: Search,
    best: Point,
    level: float,
    sign: float,
    point: Point,
    x: Array,
    actions: Array,
    values: Array,
) -> None:
    for k in range(len(actions)):
        climb(model, data, search, best, level, x, actions[k], sign, point)
        values[k] = reward(model, point.theta, x, actions[k])
