"""The simulator's loop for an *agent*: a policy in plain Python, which plays every round itself.

The world's side of a round is still compiled, so an agent meets the same contexts and noise as any policy.
"""

from numbers import Integral
from typing import Any

import numpy as np
from numba import types
from numba.experimental import structref
from numpy import ndarray as Array

from regretlab.compiled import formula
from regretlab.inputs import InputError
from regretlab.kernel_cache import Cached
from regretlab.parametric.bounds import choose, reward
from regretlab.parametric.model import Instance, Model
from regretlab.parametric.numerics.entry import compiled_for
from regretlab.parametric.numerics.linalg import Scratch, copy
from regretlab.parametric.schedules import Schedule
from regretlab.parametric.sets import Belief

ROUNDING = 1e-6  # of an action's largest entry: an agent may work in single precision


class Match:
    """One run of a schedule's agent. Of a trace it fills only `played`."""

    def __init__(self, instance: Instance, plan: Schedule, world: Any) -> None:
        self._agent = plan.agent(instance=instance.blinded(), horizon=int(plan.horizon), rng=world.streams[2])
        self._world, self._held = world, _hold(world, Scratch.of(instance.theta.size))
        self._open, self._answer = (compiled_for(step, instance.model) for step in (_open, _answer))
        self._responses = np.zeros(len(world.arrived))

    def play(self, trace: Any, stops: Array, regret: Array, start: int, end: int, before: Any) -> tuple:
        """As the compiled loop does. The agent gets copies of the arrays, which it may keep or change."""
        world, agent, responses = self._world, self._agent, self._responses
        total, best, stop, _ = before
        for n in range(start + 1, end + 1):
            if n == 1 or world.redraws:
                best = self._open(self._held)
            decision = agent.call("decide", n, world.context.copy(), world.actions.copy())
            earned, arrivals = self._answer(self._held, self._as_row(decision, n), responses)
            if arrivals < 0:
                raise self._refusal(decision, n)
            total += best - earned
            if trace.radii.size:
                trace.played[n - 1] = world.action
            for k in range(arrivals):
                agent.call("observe", n, world.action.copy(), float(responses[k]), world.arrived[k].copy())
            if n == stops[stop]:
                regret[stop] = total
                stop += 1
        return total, best, stop, 0

    def _as_row(self, decision: Any, n: int) -> Array:
        try:
            row = np.array(decision, float).reshape(-1)
        except (TypeError, ValueError):
            raise self._refusal(decision, n) from None
        if row.size != self._world.action.size or isinstance(decision, Integral):  # k may also be a price
            raise self._refusal(decision, n)
        return row

    def _refusal(self, decision: Any, n: int) -> InputError:
        is_index = isinstance(decision, Integral)
        return InputError(
            f"{self._agent.name}: in round {n:,} decide returned {decision!r:.80}, which is not a row of "
            f"`actions`{': return actions[k], and not k' if is_index else ''}"
        )


class _Held(structref.StructRefProxy):
    """The world as compiled code takes it. Converting its generators anew takes longer than a round."""


@structref.register
class _HeldType(types.StructRef):
    pass


structref.define_proxy(_Held, _HeldType, ["world", "scratch"])


@Cached
@formula
def _hold(world: Any, scratch: Scratch) -> _Held:
    return _Held(world, scratch)


@formula
def _open(model: Model, held: Any) -> float:
    """Draw the round's context and actions. Returns the best reward on offer."""
    world, scratch = held.world, held.scratch
    theta, x, actions, a = world.theta, world.context, world.actions, world.action
    if model.new_round is not None and world.redraws:
        model.new_round(x, actions, world.streams[0])
    choose(model, Belief(theta, scratch.matrix, 0.0, False), x, actions, scratch, a)
    return reward(model, theta, x, a)


@formula
def _answer(model: Model, held: Any, decision: Array, responses: Array) -> tuple[float, int]:
    """Fill `responses`. Returns the reward and their number, which is −1 if the action is not on offer."""
    world = held.world
    theta, x, a, row = world.theta, world.context, world.action, _row_of(decision, world.actions)
    if row < 0:
        return 0.0, -1
    copy(a, world.actions[row])
    earned = reward(model, theta, x, a)
    count = 1 if model.arrivals is None else model.arrivals(x, a, world.streams[0], world.arrived)
    for k in range(count):
        mean = model.link.mean(model.predictor(theta, world.arrived[k], a))
        responses[k] = model.link.respond(mean, world.noise, world.streams[1])
    return earned, count


@formula
def _row_of(decision: Array, actions: Array) -> int:
    """The nearest action within rounding, or −1."""
    row, least = -1, np.inf
    for k in range(len(actions)):
        gap, size = 0.0, 0.0
        for i in range(decision.size):
            gap, size = gap + abs(decision[i] - actions[k, i]), max(size, abs(actions[k, i]))
        if gap < least and gap <= ROUNDING * size * decision.size:
            row, least = k, gap
    return row
