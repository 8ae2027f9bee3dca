"""Optimism over a level set of the loss: ours over Cₙ, and OFUGLB (Lee, Yun & Jun, 2024) over its own."""

import math
from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.compiled import lean
from regretlab.extras.likelihood import sequence
from regretlab.extras.likelihood.search import Data, climb, fit, height
from regretlab.extras.likelihood.sequence import Sequence, data_of
from regretlab.inputs import InputError
from regretlab.parametric import rivals
from regretlab.parametric.links import LOGISTIC
from regretlab.parametric.model import Instance, Method, Model
from regretlab.parametric.numerics.linalg import copy
from regretlab.parametric.numerics.tallies import fingerprint
from regretlab.parametric.oracle import Knowledge
from regretlab.parametric.schedules import Schedule
from regretlab.parametric.sets import Belief

# When the set is renewed, every action on offer is searched. Until the next renewal the same offer gets the
# same choice. Another is judged by the values of θ found so far, and its winner is searched, to add one more.
FOLLOW_UPS, MOST_KEPT = 12, 76
ALTERNATIONS = 4  # on a continuum, between the best action for θ and the best θ for that action
EPOCH, KEPT, FOLLOWED, OFFER, RADIUS = range(5)


class Optimist(NamedTuple):
    sequence: Sequence
    found: Array  # a row for each optimistic θ since the set was last renewed
    last: Array  # numbers carried from round to round, at EPOCH to RADIUS
    action: Array  # the last choice


@lean
def level(plan: Schedule, own: Sequence, seen: float) -> float:
    """Cₙ's. OFUGLB's is that of Theorem 3.1 in its paper, for which the best fit must be up to date."""
    if not plan.against_best_fit:
        return sequence.level(plan, own)
    d, bound = own.best.theta.size, own.search.region.radius
    lipschitz = (1 + bound / 2) * seen
    width = d * math.log(max(math.e, 2 * math.e * bound * lipschitz / d)) - math.log(plan.terms.delta)
    return own.best.loss[0] + width


@lean
def _decide(
    model: Model,
    plan: Schedule,
    known: Knowledge,
    n: float,
    x: Array,
    actions: Array,
    rng: Generator,
    a: Array,
) -> float:
    own, last, action = known.own.sequence, known.own.last, known.own.action
    sequence.renew(model, plan, known, own)
    if plan.scale == 0:  # greedy and Thompson sampling use only the estimate
        rivals.choose(
            model,
            plan,
            Belief(known.estimate, known.inverse, 0.0, False),
            known.scratch,
            n,
            x,
            actions,
            rng,
            a,
        )
        return 0.0
    offer = float(fingerprint(x, actions.reshape(actions.size)))
    is_new = last[EPOCH] != own.renewals[0]
    if is_new or last[OFFER] != offer:
        if is_new or plan.refit == 0 or len(actions) == 0:
            last[EPOCH], last[KEPT], last[FOLLOWED] = own.renewals[0], 0.0, 0.0
        else:
            k = _recalled(model, known.own.found[: int(last[KEPT])], x, actions)
            actions, last[FOLLOWED] = actions[k : k + 1], last[FOLLOWED] + 1
            copy(action, actions[0])
        if last[FOLLOWED] <= FOLLOW_UPS:
            _search(model, plan, data_of(known), known.own, known.inverse, known.seen[0], x, actions)
        last[OFFER] = offer
    copy(a, action)
    return last[RADIUS]


@lean
def _search(
    model: Model,
    plan: Schedule,
    data: Data,
    own: Optimist,
    inverse: Array,
    seen: float,
    x: Array,
    actions: Array,
) -> None:
    """Fill `own.action` with the one whose best case over the set is highest, and keep the best cases' θ."""
    search, best, point = own.sequence[:3]
    found, last, action = own[1:]
    fit(model, data, search, 0.0, best)
    most, highest = level(plan, own.sequence, seen), -math.inf
    last[RADIUS] = math.sqrt(2 * max(most - best.loss[0], 0.0))
    belief = Belief(best.theta, inverse, last[RADIUS], False)
    for k in range(len(actions) or ALTERNATIONS):
        if model.continuum is not None and len(actions) == 0:  # from the nearest ellipsoid's choice
            model.continuum.optimistic(belief, x, search.scratch, action)
            belief = Belief(point.theta, inverse, 0.0, False)
        a = actions[k] if len(actions) else action
        climb(model, data, search, best, most, x, a, 1.0, point)
        value = height(model, point.theta, x, a)
        if math.isnan(value):
            raise InputError("the reward is undefined in Θ, for some action")
        if last[KEPT] < len(found) - FOLLOW_UPS or value > highest:
            last[KEPT] = min(last[KEPT] + 1, len(found))
            copy(found[int(last[KEPT]) - 1], point.theta)
        if value > highest:
            copy(action, a)
            highest = value


@lean
def _recalled(model: Model, found: Array, x: Array, actions: Array) -> int:
    """The action whose best case over these values of θ is highest."""
    choice, highest = 0, -math.inf
    for k in range(len(actions)):
        for theta in found:
            value = height(model, theta, x, actions[k])
            if value > highest:
                choice, highest = k, value
    return choice


@lean
def _observe(model: Model, plan: Schedule, known: Knowledge, x: Array, a: Array, y: float) -> None:
    sequence.observe(model, plan, known, known.own.sequence, x, a, y)


def _start(instance: Instance, plan: Schedule) -> Optimist:
    found = np.zeros((MOST_KEPT, instance.start.size))
    return Optimist(Sequence.of(instance), found, np.zeros(5), np.zeros(instance.actions.shape[1]))


LIKELIHOOD = Method(_start, _observe, _decide, searches_continuum=True)


def doo_likelihood(instance: Instance, doo: Schedule) -> Schedule:
    if doo.radius is not rivals.logdet:  # the default
        raise InputError("radius: this policy has a set of its own, so leave the radius out")
    return doo._replace(method=LIKELIHOOD, explores_for=0)


def ofuglb(instance: Instance, doo: Schedule) -> Schedule:
    c, model = instance.constants, instance.model
    if model.link != LOGISTIC or c.hessian_f or c.kappa_f > 1:
        raise InputError(
            f"ofuglb's set is for a logistic model, which {instance.name} is not: use doo-likelihood"
        )
    return doo_likelihood(instance, doo)._replace(against_best_fit=True)
