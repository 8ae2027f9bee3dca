"""Algorithm 1, data-driven optimistic optimisation. Its line 1, the loop over n, is the caller's."""

from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.compiled import lean
from regretlab.inputs import InputError
from regretlab.parametric import bounds, oracle, rivals
from regretlab.parametric.model import Model
from regretlab.parametric.numerics.linalg import copy
from regretlab.parametric.oracle import Knowledge
from regretlab.parametric.schedules import Schedule
from regretlab.parametric.sets import Belief


@lean
def decide(
    model: Model,
    plan: Schedule,
    known: Knowledge,
    n: float,
    x: Array,
    actions: Array,
    rng: Generator,
    a: Array,
) -> float:
    """Fill a with the decision Aₙ of round n, counted from 1. Returns ρₙ, or 0 for an exploring round."""
    # Line 2: if n ≤ τ, play a decision for exploration.
    if n <= plan.explores_for:
        return explore(model, plan.in_turn, n, actions, rng, a)

    if model.method is not None and model.method.decide is not None:  # a policy that is not the paper's
        return model.method.decide(model, plan, known, n, x, actions, rng, a)

    # Line 3: compute θ̂ₙ by (Oracle), and V̂ₙ by (6). The paper assumes that the root exists.
    # A `refit` above 0 is ours: it solves (Oracle) less often, with one Newton step a round in between.
    if not oracle.refresh(model, known, plan.refit):
        return explore(model, plan.in_turn, n, actions, rng, a)

    # Line 4: play the decision that solves (DÔO) over ‖θ − θ̂ₙ‖ ≤ ρₙ in V̂ₙ, or if `exact` solves (DOO).
    belief = Belief(known.estimate, known.inverse, radius_now(plan, known), plan.exact)
    if plan.sampling or model.rule is not None:
        rivals.choose(model, plan, belief, known.scratch, n, x, actions, rng, a)
    else:
        bounds.choose(model, belief, x, actions, known.scratch, a)
    return belief.radius


@lean
def observe(
    model: Model, plan: Schedule, known: Knowledge, n: float, x: Array, a: Array, y: float, count: float
) -> None:
    """The rest of line 4: observe Yₙ, or the sum of `count` responses. A round may bring any number."""
    if n <= plan.learns_for:
        if model.method is None:
            oracle.record(model, known, x, a, y, count)
        else:
            model.method.observe(model, plan, known, x, a, y)


@lean
def radius_now(plan: Schedule, known: Knowledge) -> float:
    if plan.scale == 0:
        return 0.0
    rho = plan.radius(plan.terms, known.seen[0] + 1.0, known.inverse, known.scratch)
    if not rho > 0:  # an exception behind the pointer also arrives as 0
        raise InputError("the radius is undefined or not positive for this model, or its file's code failed")
    return plan.scale * rho


@lean
def explore(model: Model, in_turn: bool, n: float, actions: Array, rng: Generator, a: Array) -> float:
    if model.continuum is not None and len(actions) == 0:
        model.continuum.draw(a, rng)
    else:
        copy(a, actions[int(n - 1 if in_turn and n <= len(actions) else rng.random() * len(actions))])
    return 0.0
