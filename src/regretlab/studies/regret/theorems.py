"""Theorem 3 and Proposition 1 on one instance: the policy that each is about, its bound, and its event."""

import itertools
import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from regretlab.parametric import guarantees, radii
from regretlab.parametric.links import LOGISTIC_CURVATURE
from regretlab.parametric.loop import run
from regretlab.parametric.model import Instance
from regretlab.parametric.policy import Growth, Policy, make_policy, planned_radius

THEOREM_3, PROPOSITION_1 = "cao-gao/theorem-3", "cao-gao/proposition-1"
ALPHA_F = 1 / 16  # the paper's choice for Assumption 5, where f is not linear in θ
PILOT_SHARE = 0.75  # of uniform play's regret, which a bound must be under to be testable


def theorems_of(instance: Instance) -> list[str]:
    """Those that speak of the instance, its own first. Section 5.1 extends Proposition 1 to the queue."""
    is_glm = not instance.constants.hessian_f
    if is_glm and instance.model.link.is_variance:
        return [PROPOSITION_1, THEOREM_3]
    return [THEOREM_3, PROPOSITION_1] if is_glm and instance.model.reward is None else [THEOREM_3]


def policy_of(theorem: str, instance: Instance, horizon: int, delta: float) -> Policy:
    """DOO with the theorem's radius. Appendix A is about the exact problem, and Theorem 3 the linearised."""
    policy = make_policy("doo", instance, horizon, "paper", delta)
    if theorem == THEOREM_3:
        return policy._replace(growth=Growth.EQUATION_14)
    model = instance.model
    return policy._replace(growth=Growth.APPENDIX_A, exact=bool(model.extreme_reward and not model.reward))


def with_noise(instance: Instance, sigma: float) -> Instance:
    constants = instance.constants._replace(sigma=sigma)
    return replace(instance, constants=constants, noise=instance.noise._replace(sigma=sigma))


class Guarantee(NamedTuple):
    """What a theorem promises of one run. Its radius is taken at the round, never at a larger count of
    observations, which can only make the bound smaller and the event likelier."""

    instance: Instance
    policy: Policy
    opening: float  # λ_min(V) as the warm-up ends

    @classmethod
    def of(cls, instance: Instance, policy: Policy, names: tuple[Any, ...]) -> "Guarantee":
        return cls(instance, policy, _least_eigenvalues(instance, policy, names, [instance.warm_up + 1])[0])

    def bound(self, n: int) -> float:
        c, tau, radius = self.instance.constants, self.instance.warm_up, planned_radius(self.policy, n)
        if not self.opening or n * c.kappa_f**2 <= c.dimension * c.lambda_0:
            return math.inf  # V is singular, or cannot yet have reached λ₀: the theorem says nothing
        if self.policy.growth == Growth.APPENDIX_A:
            return guarantees.proposition_1_bound(
                n, c.dimension, tau, radius, self._link(), self.opening, c.reward_bound
            )
        smoothness = guarantees.Smoothness(c.reward_bound, c.kappa_f, c.mu)
        if c.hessian_f:
            smoothness = smoothness._replace(curvature=c.hessian_r * self._gamma(1) ** 2, alpha_f=ALPHA_F)
        return guarantees.theorem_3_bound(n, c.dimension, tau, radius, smoothness, c.lambda_0)

    def event_fails_at(self, names: tuple[Any, ...]) -> float:
        """The first round outside the theorem's event, looking at each 10% of growth, or else infinity."""
        first, horizon = self.instance.warm_up + 1, self.policy.horizon
        if not self.opening or self.opening < self._needed(first):
            return first
        if not self._needed(horizon):
            return math.inf
        rounds = np.geomspace(first, horizon, round(10 * math.log(horizon / first)) + 2).astype(int).tolist()
        least = _least_eigenvalues(self.instance, self.policy, names, rounds)
        return next((n for n, value in zip(rounds, least, strict=True) if value < self._needed(n)), math.inf)

    def _needed(self, n: int) -> float:
        """The least λ_min(Vₙ) that the event allows. Appendix A's is on Σaaᵀ, which is at most V / inf φ′."""
        c, policy, radius = self.instance.constants, self.policy, planned_radius(self.policy, n)
        if policy.growth == Growth.EQUATION_14:
            return (radius / self._gamma(n)) ** 2
        eta_sigma = c.sigma * radii.eta_of(math.sqrt(c.slope_high) * c.kappa_f, c.lambda_0)
        return c.slope_low * guarantees.lambda_bar_proof(
            n, policy.horizon, c.dimension, policy.delta, eta_sigma, self._link(), radius
        )

    def _gamma(self, n: int) -> float:
        """γₙ, with Corollary 3's least eigenvalue estimated from the warm-up."""
        return guarantees.gamma(n, self.instance.constants.hessian_f, self.opening / self.instance.warm_up)

    def _link(self) -> guarantees.Link:
        """|φ″| is 0 for a straight link, and at most φ′ for the logistic and exponential ones."""
        c = self.instance.constants
        bend = LOGISTIC_CURVATURE if c.slope_high == 0.25 else c.slope_high
        return guarantees.Link(c.slope_low, c.slope_high, bend * (c.slope_low < c.slope_high), c.kappa_f)


def _least_eigenvalues(instance: Instance, policy: Policy, names: Any, rounds: list[int]) -> list[float]:
    """λ_min(V) at these rounds of a replay of the run, and 0 before the oracle's first success."""
    trace = run(instance, policy._replace(horizon=rounds[-1]), names, trace=True).trace
    return [1 / np.linalg.eigvalsh(trace.inverses[n - 1])[-1] if trace.fitted[n - 1] else 0.0 for n in rounds]


def testable_sigma(theorem: str, instance: Instance, horizon: int, delta: float, seed: int) -> float:
    """The largest σ of 0.5, 0.2, 0.1, 0.05, … at which uniform play would break the theorem's bound.

    The radius shrinks with σ, and the bound with it. The choice rests on a pilot of uniform play alone. Where
    even the warm-up's term β_r τ is too large, the search ends at 10⁻⁹.
    """
    names = (seed, "regret", "pilot")
    uniform = run(instance, make_policy("uniform", instance, horizon), names).regret[-1]
    for power, digit in itertools.product(range(1, 10), (5, 2, 1)):
        quiet = with_noise(instance, sigma := digit / 10**power)
        guarantee = Guarantee.of(quiet, policy_of(theorem, quiet, horizon, delta), names)
        if guarantee.bound(horizon) <= PILOT_SHARE * uniform:
            break
    return sigma
