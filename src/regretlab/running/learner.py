"""Algorithm 1 and its rivals, driven by hand."""

import math
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from logging import getLogger
from pathlib import Path
from typing import Any

import numpy as np
from numba import types
from numba.experimental import structref
from numpy import ndarray as Array
from numpy.random import Generator
from numpy.typing import ArrayLike

from regretlab.catalogue.instances import INSTANCES
from regretlab.catalogue.loading import explained, load
from regretlab.catalogue.model_files import rule_of
from regretlab.catalogue.model_policies import PolicySettings, make_policy
from regretlab.columns import FirstNames
from regretlab.compiled import formula
from regretlab.extras.likelihood.policies import LIKELIHOOD
from regretlab.extras.likelihood.sets import LikelihoodSet, advice_on, is_pressed
from regretlab.inputs import InputError, validated
from regretlab.kernel_cache import Cached
from regretlab.parametric import doo, oracle
from regretlab.parametric.links import LOGISTIC
from regretlab.parametric.model import Function, Instance, Model, Region
from regretlab.parametric.numerics.arrays import checked
from regretlab.parametric.numerics.entry import compiled_for
from regretlab.parametric.numerics.tallies import Full, enlarged
from regretlab.parametric.oracle import FitStatus, Knowledge
from regretlab.parametric.robust import UncertaintySet
from regretlab.parametric.schedules import Schedule, as_played, for_machine, own_state
from regretlab.parametric.sets import Ellipsoid
from regretlab.parametric.settings import Scale
from regretlab.registry import name_or_file
from regretlab.running.offline import cause_of
from regretlab.saving import Saved


class _Settings(PolicySettings):
    bound: Scale | None = None


class Learner(Saved):
    """A policy for your own loop: call `decide`, then `observe` for each response that the action brings."""

    def __init__(
        self,
        instance: Instance,
        policy: str | Path,
        horizon: int,
        rng: Generator | int | None = None,
        **settings: str | float,
    ) -> None:
        """`settings` are radius, delta, refit, and for the likelihood set bound, the radius of Θ."""
        if not isinstance(instance, Instance):
            raise InputError(f"instance: should be what make_instance returns (got {instance!r:.80})")
        for key in sorted(settings.keys() - _Settings.model_fields.keys()):
            if any(key in known.model_fields for known, _ in INSTANCES.values()):
                raise InputError(
                    f"{key}: a Learner's settings are radius, delta, refit and bound. Give an instance's own "
                    "settings to make_instance, and a round's context and actions to decide"
                )
        choices = dict(validated(_Settings, {"horizon": horizon, **settings}))
        bound = choices.pop("bound")
        plan = make_policy(policy, instance, **choices)
        if bound and plan.method != LIKELIHOOD:
            raise InputError("bound: only the likelihood set is held within Θ, so leave this out")
        instance = replace(instance, region=Region(bound)) if bound else instance
        if plan.agent:
            raise InputError(f"{policy} has its own decide and observe: import it, and call those")
        source = name_or_file(policy)
        self._file = load(source) if isinstance(source, Path) else None  # it can be saved, unlike its rule
        self._instance = instance = replace(as_played(instance, plan), model=instance.model)
        self._context = checked("context", instance.context, instance.context.size)
        self._actions = checked("actions", instance.actions, *instance.actions.shape)
        self._plan, self._rng, self._round = plan._replace(rule=None), np.random.default_rng(rng), 0
        own = own_state(instance, plan)
        self._known = Knowledge.initial(instance, instance.most_arrivals, own)  # `observe` adds room
        self._context_names = FirstNames(self._context.size)
        self._observed_names = (
            FirstNames(instance.observation_size) if instance.model.arrivals else self._context_names
        )
        self._action_names = FirstNames(self._actions.shape[1])
        d = instance.constants.dimension
        is_too_soon = plan.explores_for < d and plan.method != LIKELIHOOD  # to expect an estimate
        self._next_warning = float(10 * d if is_too_soon else plan.explores_for) + 1

    @cached_property
    def _model(self) -> Model:
        return replace(self._instance.model, method=self._plan.method)

    @cached_property
    def _decide(self) -> Function:
        if self._file is None:
            return compiled_for(_decide, self._model)
        model = replace(self._model, rule=rule_of(self._file))
        return explained(self._file.__origin__)(compiled_for(_decide, model))

    @cached_property
    def _observe(self) -> Function:
        observe = compiled_for(_observe, self._model)
        return observe if self._file is None else explained(self._file.__origin__)(observe)

    @cached_property
    def _held(self) -> "_Held":
        return _hold(for_machine(self._plan), self._known, self._rng)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """Compiled code writes to the arrays, and a pool of workers may hand them over read-only."""
        vars(self).update(saved, _known=deepcopy(saved["_known"]))

    @property
    def estimate(self) -> Array:
        return self._known.estimate.copy()

    @property
    def has_estimate(self) -> bool:
        """Until it has, it plays at random, and `estimate` is only where the oracle's search starts."""
        return bool(oracle.has_estimate(self._known.fits))

    @property
    def uncertainty_set(self) -> UncertaintySet | None:
        """The values of θ that the policy now holds plausible, or None. Later rounds do not change it."""
        plan, known, method = self._plan, self._known, self._plan.method
        has_another_set = method and method.decide and method != LIKELIHOOD and self._file is None
        if plan.scale == 0 or has_another_set:
            return None
        if method == LIKELIHOOD:
            found: UncertaintySet | None = LikelihoodSet.of_policy(self._instance, plan, known)
        elif self.has_estimate:
            rho = _radius_now(for_machine(plan), known._replace(scratch=deepcopy(known.scratch), own=None))
            inside = FitStatus.REGULAR if oracle.contains(known.region, known.estimate) else FitStatus.OUTSIDE
            found = UncertaintySet(
                self._instance, Ellipsoid(self.estimate, np.linalg.inv(known.inverse), rho), inside
            )
        else:
            return None
        return found and replace(
            found, action_names=self._action_names.names, context_names=self._context_names.names
        )

    @property
    def has_set(self) -> bool:
        return self.uncertainty_set is not None

    def decide(self, context: ArrayLike | None = None, actions: ArrayLike | None = None) -> Array:
        """The action for this round. The context and the action set default to the instance's."""
        if self._round >= self._plan.horizon:
            raise InputError(f"all {self._plan.horizon} rounds are played: set a longer horizon")
        action = np.zeros(self._actions.shape[1])
        x, offered = self._context, self._actions
        if context is not None:
            x = checked("context", self._context_names.in_order("context", context, 1), x.size)
        if actions is not None:
            offered = checked(
                "actions", self._action_names.in_order("actions", actions, 2), None, action.size
            )
        self._round += 1
        self._decide(self._held, self._round, x, offered, action)
        if self._round >= self._next_warning:
            (self._warn_if_pressed if self._plan.method == LIKELIHOOD else self._warn_if_blind)()
        return action

    def _warn_if_pressed(self) -> None:
        """A policy whose Θ leaves out θ* can settle on a wrong action for ever."""
        own = self._known.own.sequence  # greedy and Thompson sampling fit only its `point`
        pressed = is_pressed(own.best if self._plan.scale else own.point, self._instance.dispersion)
        self._next_warning = (10.0 if pressed else 1.5) * self._round
        if pressed:
            getLogger(__name__).warning(
                f"warning: in round {self._round:,} the data point beyond Θ, where the learner cannot "
                f"follow. {advice_on(self._instance.region)}."
            )

    def _warn_if_blind(self) -> None:
        """Later data may yet identify θ, so this is no error. It is said again at ten times the rounds."""
        self._next_warning = math.inf if self.has_estimate else 10.0 * self._round
        if not self.has_estimate:
            diverged = self._known.fits[FitStatus.NO_ROOT] > 0
            cause = cause_of(FitStatus.NO_ROOT if diverged else FitStatus.SINGULAR, self._instance.model.link)
            advice = "" if diverged else " Is an arm never offered, or one feature a sum of others?"
            getLogger(__name__).warning(
                f"warning: in round {self._round:,} the learner has no estimate, and it plays at random "
                f"until it has one: {cause}.{advice}"
            )

    def observe(self, action: ArrayLike, response: float, context: ArrayLike | None = None) -> None:
        instance = self._instance
        x = self._context if context is None else context
        if x is not self._context or self._context.size != instance.observation_size:
            x = checked("context", self._observed_names.in_order("context", x, 1), instance.observation_size)
        action = np.atleast_1d(action) if np.isscalar(action) else action  # such as a price
        a = checked("action", self._action_names.in_order("action", action, 1), self._actions.shape[1])
        is_plain = isinstance(response, float) and math.isfinite(response)
        y = float(response if is_plain else checked("response", response))
        if instance.model.link == LOGISTIC and not 0 <= y <= 1:
            raise InputError(f"response: those of {instance.name} lie from 0 to 1")
        try:
            self._observe(self._held, self._round, x, a, y)
        except Full:
            self._known = self._known._replace(memory=enlarged(instance.model, self._known.memory))
            del self._held
            self._observe(self._held, self._round, x, a, y)


_radius_now = Cached(doo.radius_now)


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
