"""A compiled policy's file that keeps a state: `start`, `choose(state, view, rng)` and perhaps `observe`."""

import inspect
from copy import deepcopy
from itertools import combinations
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.catalogue.loading import UserFile, adopt, explained
from regretlab.compiled import formula, guarded
from regretlab.inputs import InputError
from regretlab.parametric import doo, oracle, rivals
from regretlab.parametric.model import Instance, Method, Model
from regretlab.parametric.numerics.linalg import copy
from regretlab.parametric.oracle import Knowledge
from regretlab.parametric.schedules import Schedule
from regretlab.parametric.sets import Belief
from regretlab.saving import saved_as_call

ARGUMENTS = {
    "start": ("instance", "horizon"),
    "choose": ("state", "view", "rng"),
    "observe": ("state", "action", "response", "context"),
}


def keeps_state(module: ModuleType) -> bool:
    choose = getattr(module, "choose", None)
    plain: Any = getattr(choose, "py_func", choose)
    return inspect.isfunction(plain) and plain.__code__.co_argcount == 3


def method_for(module: UserFile, instance: Instance, horizon: float) -> Method:
    """Machine code trusts the types of its first call, so each type of state has a method of its own."""
    if not hasattr(module, "start"):
        raise InputError(f"{module.__file__}: choose(state, view, rng) needs start(instance, horizon)")
    return _method(module, _kind_of(first_state(module, instance, horizon)))


def first_state(module: UserFile, instance: Instance, horizon: float) -> Any:
    """A copy, since `start` may return an array of the file's, which every run would share."""
    with explained(file := Path(str(module.__file__))):
        state = module.start(instance.on_grid().blinded(), int(horizon))
    parts = _parts(state)
    arrays = [part for part in parts if isinstance(part, np.ndarray) and part.dtype.kind in "biufV"]
    numbers = [part for part in parts if isinstance(part, int | float | np.number | np.bool_)]
    if not arrays or len(arrays) + len(numbers) < len(parts):
        raise InputError(f"{file}: start should return an array, or a tuple of arrays and numbers")
    if any(np.shares_memory(*pair) for pair in combinations(arrays, 2)):
        raise InputError(f"{file}: start should return separate arrays, and two of these overlap")
    return deepcopy(state)


def _parts(state: Any) -> list[Any]:
    return [part for each in state for part in _parts(each)] if isinstance(state, tuple) else [state]


def _kind_of(state: Any) -> str:
    return str(numba.typeof(state))


@saved_as_call
def _method(module: UserFile, kind: str) -> Method:
    adopt(module, tuple(ARGUMENTS))  # a saved method comes here first
    own = guarded(module.observe) if hasattr(module, "observe") else _ignore

    def start(instance: Instance, plan: Schedule) -> Any:
        if _kind_of(state := first_state(module, instance, plan.horizon)) != kind:
            raise InputError(f"{module.__file__}: start should return the same types in every run")
        return state

    @formula
    def observe(model: Model, plan: Schedule, known: Knowledge, x: Array, a: Array, y: float) -> None:
        oracle.record(model, known, x, a, y, 1.0)  # first, as it may ask for room and be called again
        own(known.own, a, y, x)

    return Method(start, observe, _decide)


@formula
def _ignore(state: Any, action: Array, response: float, context: Array) -> None:
    pass


@formula
def _decide(
    model: Any, plan: Schedule, known: Knowledge, n: float, x: Array, actions: Array, rng: Generator, a: Array
) -> float:
    """Line 3 of Algorithm 1, and then the file's choice."""
    if not oracle.refresh(model, known, plan.refit):
        return doo.explore(model, plan.in_turn, n, actions, rng, a)
    belief = Belief(known.estimate, known.inverse, doo.radius_now(plan, known), False)
    view = rivals.view_of(model, belief, int(n), int(plan.horizon), x, actions)
    copy(a, rivals.chosen_row(actions, model.rule(known.own, view, rng)))
    return belief.radius
