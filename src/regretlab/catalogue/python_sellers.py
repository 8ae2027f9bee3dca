"""A pricing policy in plain Python, with the methods of a `Seller`, on the step engine."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator

from regretlab.catalogue.python_policies import Maker
from regretlab.inputs import InputError
from regretlab.pricing.engines.step import Batch, Stepper, selling
from regretlab.pricing.market import Declared, Sale
from regretlab.pricing.policy import Policy, PricingSettings


class PythonPolicy(Policy):
    """Its `offer` and `observe` are not kernels."""


@dataclass
class _Shop:
    declared: Declared
    horizon: int
    epsilon: float
    agent: Any = None  # made for the first customer, since only `offer` is given the policy's stream


def python_policy(make: Maker) -> PythonPolicy:
    def start(declared: Declared, horizon: int, settings: PricingSettings) -> _Shop:
        return _Shop(declared, horizon, settings.epsilon)

    def offer(shop: _Shop, t: int, x: np.ndarray, rng: Generator) -> float:
        if shop.agent is None:
            shop.agent = make(declared=shop.declared, horizon=shop.horizon, epsilon=shop.epsilon, rng=rng)
        price, (low, high) = shop.agent.call("offer", t + 1, x.copy()), shop.declared.prices
        if not (isinstance(price, Real) and low - 1e-9 * high <= float(price) <= high + 1e-9 * high):
            raise InputError(
                f"{make.name}: in round {t + 1:,} offer returned {price!r:.80}, which is not a price from "
                f"{low:g} to {high:g}"
            )
        return float(price)

    def observe(shop: _Shop, t: int, x: np.ndarray, sale: Sale, rng: Generator) -> None:
        shop.agent.call("observe", t + 1, sale.demand)

    return PythonPolicy(make.name, PricingSettings, start, offer, observe)


class _PythonStepper(Stepper):
    def _serve(self, state: Any, declared: Declared, batch: Batch, answer: Any, rng: Any) -> None:
        """The engine's own loop, uncompiled. The customers still answer in machine code."""
        sell = selling(self._policy.offer, self._policy.observe)
        sell(state, declared, batch, answer.cres.entry_point, rng)


def stepper(policy: Policy, horizon: int, settings: PricingSettings, placebo: bool = False) -> Stepper:
    engine = _PythonStepper if isinstance(policy, PythonPolicy) else Stepper
    return engine(policy, horizon, settings, placebo)
