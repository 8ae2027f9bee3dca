"""The inputs of Algorithm 1, τ and ρₙ, and the paper's own choices of them.

A radius is a function (terms, n, V⁻¹, scratch) → ρₙ, where n is the observations so far plus one. The loop
calls it through a pointer, so each radius and each model is compiled once, and never each pair.
A policy is a function (instance, DOO's schedule) → its own schedule.
"""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba.core.types.function_type import CompileResultWAP
from numba.experimental import function_type  # noqa: F401 (teaches Numba the type of a function pointer)
from numpy import ndarray as Array

from regretlab.compiled import formula
from regretlab.inputs import InputError
from regretlab.kernel_cache import Cached
from regretlab.parametric import radii, theorems
from regretlab.parametric.model import Constants, Function, Instance, Method
from regretlab.parametric.numerics.linalg import Scratch


class Terms(NamedTuple):
    """What a radius may depend on, besides the data."""

    constants: Constants
    horizon: float
    delta: float
    dispersion: float
    chi2: float  # √χ²_{d,1−δ}, which compiled code cannot compute
    is_fisher: bool  # whether V is the Fisher information of Example 3


class Schedule(NamedTuple):
    horizon: float  # N. Counts of rounds may pass what an integer of 64 bits holds
    explores_for: float  # τ
    learns_for: float  # rounds after which the estimate is frozen
    in_turn: bool  # the first rounds play each action once, rather than at random
    refit: float  # the growth of the data between solutions of (8); 0 solves it in every round
    terms: Terms
    radius: Any
    scale: float = 1.0  # a factor on the radius
    exact: bool = False  # (DOO) rather than its linearisation
    sampling: float = 0.0  # s, to act on a draw from N(θ̂, s²V⁻¹) as Thompson does
    rule: Function | None = None  # (view, rng) → an action's index: a user's choice in place of (DOO)
    method: Method | None = None
    against_best_fit: bool = False  # OFUGLB's set in place of the likelihood set
    agent: Any = None  # makes a policy in plain Python, which plays in place of Algorithm 1: see `agents`


@formula
def unit(terms: Terms, n: float, inverse: Array, scratch: Scratch) -> float:
    """With a `scale`, any constant radius."""
    return 1.0


@formula
def equation_14(terms: Terms, n: float, inverse: Array, scratch: Scratch) -> float:
    return theorems.equation_14(terms.constants, n, terms.delta, False)


@formula
def appendix_a(terms: Terms, n: float, inverse: Array, scratch: Scratch) -> float:
    return theorems.lemma_7(terms.constants, n, terms.horizon, terms.delta, False)


@formula
def paper(terms: Terms, n: float, inverse: Array, scratch: Scratch) -> float:
    """The radius that is proved for the model's own V."""
    if terms.is_fisher:
        return appendix_a(terms, n, inverse, scratch)
    return equation_14(terms, n, inverse, scratch)


@formula
def lemma_4(terms: Terms, n: float, inverse: Array, scratch: Scratch) -> float:
    c = terms.constants
    return radii.lemma_4_radius(
        n, c.dimension, terms.delta / terms.horizon, c.sigma, theorems.weighted_eta(c)
    )


def schedule_for(
    instance: Instance, horizon: int, radius: Function = unit, delta: float = 0.05, refit: float = 0.1
) -> Schedule:
    """Algorithm 1 with the instance's warm-up."""
    constants, tau = instance.constants, instance.warm_up
    chi2 = radii.chi2_radius(constants.dimension, delta)
    terms = Terms(constants, horizon, delta, instance.dispersion, chi2, instance.model.link.is_variance)
    return Schedule(horizon, tau, horizon, instance.warms_up_in_turn, refit, terms, radius)


def linearised(instance: Instance, doo: Schedule) -> Schedule:
    return doo


def exact(instance: Instance, doo: Schedule) -> Schedule:
    if instance.model.extreme_reward is None:
        why = instance.model.why_inexact and f", as {instance.model.why_inexact}"
        raise InputError(f"doo-exact needs (UQ) solved exactly, which {instance.name} lacks{why}: use doo")
    return doo._replace(exact=True)


def handed_over(doo: Schedule, make_agent: Function) -> Schedule:
    return doo._replace(agent=make_agent, learns_for=0, method=None)


def as_played(instance: Instance, plan: Schedule) -> Instance:
    """With the rule and the method in its model, and a grid for a continuum that the policy cannot search."""
    continuum, tau = instance.model.continuum, instance.warm_up
    if plan.agent:  # it has no warm-up, but the regret of as many rounds is reported apart
        return replace(instance.on_grid(), warm_up=min(tau, int(plan.horizon)))
    if not plan.explores_for:
        instance = replace(instance, warm_up=0)
    elif plan.horizon < tau:
        raise InputError(
            f"horizon {plan.horizon} is below the warm-up of {instance.name}: use at least {tau}"
        )
    if plan.rule or plan.method:
        is_searched = plan.method and plan.method.searches_continuum and not instance.redraws
        played = instance if is_searched else instance.on_grid()
        return replace(played, model=replace(instance.model, rule=plan.rule, method=plan.method))
    return instance.on_grid() if plan.exact and continuum and not continuum.is_exact else instance


def own_state(instance: Instance, plan: Schedule) -> Any:
    return plan.method.start(instance, plan) if plan.method else None


def for_machine(plan: Schedule) -> Schedule:
    """As compiled code takes it."""
    radius = _pointer(plan.radius if plan.scale else unit)
    return _as_annotated(plan)._replace(radius=radius, rule=None, method=None)


def _as_annotated(record: Any) -> Any:
    """A named tuple with each number of its field's type. Compiled code would misread 20.0 for 20."""
    kinds = type(record).__annotations__.items()
    numbers = {name: kind(getattr(record, name)) for name, kind in kinds if kind in (int, float, bool)}
    nested = {name: _as_annotated(getattr(record, name)) for name, kind in kinds if hasattr(kind, "_fields")}
    return record._replace(**numbers, **nested)


@cache
def _pointer(radius: Function) -> CompileResultWAP:
    radius = getattr(radius, "kernel", radius)  # of a user's file
    terms = Terms(Constants(1, 1.0, 1.0, 1.0, 1.0), 1.0, 1.0, 1.0, 1.0, False)
    return CompileResultWAP(Cached(radius).machine_code(terms, 1.0, np.eye(1), Scratch.of(1)))
