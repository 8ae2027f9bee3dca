"""Algorithm 1 and its rivals, driven by hand."""

import math
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numba import types
from numba.experimental import structref
from numpy import ndarray as Array
from numpy.random import Generator
from numpy.typing import ArrayLike

from regretlab.catalogue.model_policies import PolicySettings, make_policy
from regretlab.compiled import formula
from regretlab.inputs import InputError, validated
from regretlab.kernel_cache import Cached
from regretlab.parametric import doo
from regretlab.parametric.links import LOGISTIC
from regretlab.parametric.model import Function, Instance, Model
from regretlab.parametric.numerics.arrays import checked
from regretlab.parametric.numerics.entry import compiled_for
from regretlab.parametric.numerics.tallies import Full
from regretlab.parametric.oracle import Knowledge
from regretlab.parametric.schedules import Schedule, as_played, for_machine


class Learner:
    """A policy for your own loop: call `decide`, then `observe` for each response that the action brings."""

    def __init__(
        self,
        instance: Instance,
        policy: str | Path,
        horizon: int,
        rng: Generator | int | None = None,
        **settings: str | float,
    ) -> None:
        """`settings` are radius, delta and refit."""
        choices = validated(PolicySettings, {"horizon": horizon, **settings})
        plan = make_policy(policy, instance, **dict(choices))
        self._instance = instance = as_played(instance, plan)
        self._context = checked("context", instance.context, instance.context.size)
        self._actions = checked("actions", instance.actions, *instance.actions.shape)
        self._plan, self._rng, self._round = plan, np.random.default_rng(rng), 0
        self._known = Knowledge.initial(instance, instance.most_arrivals)  # `observe` adds room

    @cached_property
    def _decide(self) -> Function:
        return compiled_for(_decide, self._instance.model)

    @cached_property
    def _observe(self) -> Function:
        return compiled_for(_observe, self._instance.model)

    @cached_property
    def _held(self) -> "_Held":
        return _hold(for_machine(self._plan), self._known, self._rng)

    def __getstate__(self) -> dict[str, Any]:
        """Machine code cannot be stored, and a copy must hold its own arrays."""
        return {
            name: value for name, value in vars(self).items() if name not in ("_decide", "_observe", "_held")
        }

    @property
    def estimate(self) -> Array:
        return self._known.estimate.copy()

    def decide(self, context: ArrayLike | None = None, actions: ArrayLike | None = None) -> Array:
        """The action for this round. The context and the action set default to the instance's."""
        if self._round >= self._plan.horizon:
            raise InputError(f"all {self._plan.horizon} rounds are played: set a longer horizon")
        action = np.zeros(self._actions.shape[1])
        x = self._context if context is None else checked("context", context, self._context.size)
        offered = self._actions if actions is None else checked("actions", actions, None, action.size)
        self._round += 1
        self._decide(self._held, self._round, x, offered, action)
        return action

    def observe(self, action: ArrayLike, response: float, context: ArrayLike | None = None) -> None:
        instance = self._instance
        x = self._context if context is None else context
        if x is not self._context or self._context.size != instance.observation_size:
            x = checked("context", x, instance.observation_size)
        a = checked("action", action, self._actions.shape[1])
        is_plain = isinstance(response, float) and math.isfinite(response)
        y = float(response if is_plain else checked("response", response))
        if instance.model.link == LOGISTIC and not 0 <= y <= 1:
            raise InputError(f"response: those of {instance.name} lie from 0 to 1")
        try:
            self._observe(self._held, self._round, x, a, y)
        except Full:
            memory = self._known.memory
            self._known = self._known._replace(memory=np.vstack([memory, np.zeros_like(memory)]))
            del self._held
            self._observe(self._held, self._round, x, a, y)


class _Held(structref.StructRefProxy):
    """What every round needs, as compiled code takes it. Converting it anew takes longer than the round."""


@structref.register
class _HeldType(types.StructRef):
    pass


structref.define_proxy(_Held, _HeldType, ["plan", "known", "rng"])


@Cached
@formula
def _hold(plan: Schedule, known: Knowledge, rng: Generator) -> _Held:
    return _Held(plan, known, rng)


@formula
def _decide(model: Model, held: Any, n: int, x: Array, actions: Array, a: Array) -> None:
    doo.decide(model, held.plan, held.known, n, x, actions, held.rng, a)


@formula
def _observe(model: Model, held: Any, n: int, x: Array, a: Array, y: float) -> None:
    doo.observe(model, held.plan, held.known, n, x, a, y, 1.0)
