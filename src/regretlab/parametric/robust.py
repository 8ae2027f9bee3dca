"""The uncertainty set (S) of a data set, its bounds on the reward, and the robust decision (RCO)."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array
from numpy.typing import ArrayLike

from regretlab.columns import Names, in_order
from regretlab.inputs import InputError
from regretlab.parametric.extremes import best_action, extreme_rewards, rewards
from regretlab.parametric.model import Instance
from regretlab.parametric.numerics.arrays import checked, rows
from regretlab.parametric.oracle import FitStatus
from regretlab.parametric.sets import Belief, Ellipsoid
from regretlab.saving import Saved


class Bounds(NamedTuple):
    """An entry per action."""

    low: Array
    estimate: Array
    high: Array


class Decision(NamedTuple):
    action: Array
    certificate: float  # the action's exact worst case: it earns at least this whenever the set holds θ*
    value: float  # the optimum of the problem solved: the certificate again, or its linearisation


@dataclass(frozen=True, eq=False)
class UncertaintySet(Saved):
    """{θ : ‖θ − θ̂‖_V ≤ ρ}, which is not cut down to Θ. Actions and context default to the instance's."""

    instance: Instance = field(repr=False)
    ellipsoid: Ellipsoid
    outcome: FitStatus = FitStatus.REGULAR  # OUTSIDE where θ̂ is not in Θ
    action_names: Names = ()  # the columns of the DataFrames that it was fitted to
    context_names: Names = ()

    @property
    def estimate(self) -> Array:
        return self.ellipsoid.centre.copy()

    @property
    def radius(self) -> float:
        return self.ellipsoid.radius

    def __contains__(self, theta: ArrayLike) -> bool:
        if len(self.action_names) == self.estimate.size:
            theta = in_order("theta", theta, 1, self.action_names)
        return self._holds(checked("theta", theta, self.estimate.size))

    def _holds(self, theta: Array) -> bool:
        return bool(self.ellipsoid.distance(theta) <= self.radius)

    def _extremes(self, sign: int, exact: bool, x: Array, actions: Array) -> Array:
        return extreme_rewards(self.instance.model, self.belief(sign, exact), x, actions)

    def reward_bounds(
        self, actions: ArrayLike | None = None, context: ArrayLike | None = None, *, exact: bool = True
    ) -> Bounds:
        """Each action's worst and best reward over the set: (UQ), or r(θ̂) ± ρ‖∇r‖_{V⁻¹} if not `exact`."""
        x, offered = self._question(context, actions)
        if not len(offered):
            raise InputError(f"actions: {self.instance.name} has infinitely many, so list the ones to bound")
        low, high = (self._extremes(sign, exact, x, offered) for sign in (-1, 1))
        return Bounds(low, rewards(self.instance.model, self.estimate, x, offered), high)

    def robust_decision(
        self, actions: ArrayLike | None = None, context: ArrayLike | None = None, *, exact: bool = True
    ) -> Decision:
        """(RCO): the action whose worst case, exact or linearised, is highest. The first wins a tie."""
        x, offered = self._question(context, actions)
        model, continuum = self.instance.model, self.instance.model.continuum
        if exact and not len(offered) and continuum and not continuum.is_exact:
            offered = self._candidates(x)
        action = best_action(model, self.belief(-1, exact), x, offered)
        worst = {way: self._extremes(-1, way, x, action[None]) for way in {True, exact}}
        return Decision(action, worst[True].item(), worst[exact].item())

    def _candidates(self, x: Array) -> Array:
        """For a continuum that cannot be searched exactly: the linearised problem's choice, and a grid."""
        instance = self.instance
        linearised = best_action(instance.model, self.belief(-1, exact=False), x, instance.actions)
        return np.vstack([linearised, instance.on_grid().actions])

    def belief(self, sign: int, exact: bool) -> Belief:
        """The set as compiled code takes it: sign 1 for best cases, −1 for worst cases, and 0 for θ̂ alone."""
        return Belief(self.estimate, self._inverse, sign * float(self.radius), bool(exact))

    @cached_property
    def _inverse(self) -> Array:
        axes = Ellipsoid(self.ellipsoid.centre, self.ellipsoid.matrix, 1.0).axes
        return axes @ axes.T

    def _question(self, context: ArrayLike | None, actions: ArrayLike | None) -> tuple[Array, Array]:
        instance = self.instance
        context = in_order("context", context, 1, self.context_names)
        actions = in_order("actions", actions, 2, self.action_names)
        x = checked("context", instance.context if context is None else context, instance.context.size)
        offered = instance.actions if actions is None else rows("actions", actions, instance.actions.shape[1])
        undefined = ~np.isfinite(rewards(instance.model, self.estimate, x, offered))
        if undefined.any():
            raise InputError(f"actions: the reward of {offered[undefined][0]} is not finite, so leave it out")
        return x, offered
