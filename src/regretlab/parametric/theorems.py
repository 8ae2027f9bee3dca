"""Cao & Gao's main statements, each as one function of the constants and the form.

The default form is the repaired one, which docs/theorems.md states and proves. `printed=True` gives the
paper's. Lengths are floats, since they pass 10²⁰. Compiled code can call the radii.
"""

from math import ceil, e, inf, log, sqrt
from typing import NamedTuple

from regretlab.compiled import formula
from regretlab.parametric import radii
from regretlab.parametric.model import Constants, Exploration


class Guarantee(NamedTuple):
    """What a regret theorem promises at one horizon N."""

    warm_up: float  # τ
    radius: float  # ρ_N
    threshold: float  # the least eigenvalue that the event ℰ_N asks for; 0 if it asks for nothing
    bound: float  # on the regret, the warm-up included
    failure: float  # the chance that the regret passes the bound


def lemma_3(c: Constants, n: float, delta: float, printed: bool = False) -> float:
    """The bound on the noise ‖ξ̂‖_{V̂⁻¹} of a fixed design of n − 1 rows, with probability 1 − δ."""
    if printed:
        return radii.fixed_radius_printed(c.dimension, delta, c.sigma, c.kappa_f)
    if not c.hessian_f:
        return radii.fixed_radius_repaired(c.dimension, delta, c.sigma)
    net = c.dimension * log(1 + 2 * n * c.theta_bound * c.hessian_f / sqrt(c.lambda_0))
    on_the_net = sqrt(8 * (c.dimension * log(5) + net + log(2 / delta)))
    return c.sigma * (on_the_net + sqrt(2 * log(2) + 4 * log(2 / delta) / n))


def theorem_1(c: Constants, n: float, delta: float, printed: bool = False) -> float:
    """The radius (11) of Theorem 1 and of Corollaries 1 and 2, for the matrix (9)."""
    return lemma_3(c, n, delta, printed) / (min(c.slope_low, c.alpha) if printed else c.alpha)


@formula
def _adaptive_terms(c: Constants, printed: bool) -> tuple[float, float, float]:
    """η, ς and min(κ₋, α)."""
    varsigma = radii.varsigma_of(c.theta_bound, c.sigma, c.kappa_f, c.hessian_f, c.lambda_0)
    if not printed:
        varsigma = max(varsigma, 1.0, c.theta_bound * c.hessian_f / sqrt(c.lambda_0))
    return radii.eta_of(c.kappa_f, c.lambda_0), varsigma, min(c.slope_low, c.alpha)


@formula
def theorem_2(c: Constants, n: float, delta: float, printed: bool = False) -> float:
    """The radius at one round of an adaptive design, with probability 1 − 3δ, for the matrix (9)."""
    eta, varsigma, alpha = _adaptive_terms(c, printed)
    return radii.theorem_2_radius(n, c.dimension, delta, c.sigma, eta, varsigma, alpha)


@formula
def equation_14(c: Constants, n: float, delta: float, printed: bool = False) -> float:
    """Theorem 2's radius for all rounds at once, with probability 1 − δ."""
    eta, varsigma, alpha = _adaptive_terms(c, printed)
    return radii.adaptive_radius(n, c.dimension, delta, c.sigma, eta, varsigma, alpha)


@formula
def weighted_eta(c: Constants) -> float:
    """Appendix A's η, as the proof of Lemma EC.5 has it, where λ₀ bounds the Fisher matrix."""
    return radii.eta_of(sqrt(c.slope_high) * c.kappa_f, c.lambda_0)


@formula
def lemma_7(c: Constants, n: float, horizon: float, delta: float, printed: bool = False) -> float:
    """Appendix A's radius for the Fisher matrix, in all rounds of the event, with probability 1 − δ."""
    scale = weighted_eta(c) * c.sigma
    factor = c.slope_high * scale if printed else scale**2
    return sqrt(320 / 7 * factor / c.slope_low * c.dimension * log(n) * log(c.dimension * horizon / delta))


def corollary_3(
    c: Constants, floor: float, delta: float, exploration: Exploration, printed: bool = False
) -> float:
    """τ₁: the round by which λ_min(V(θ)) has reached `floor` for all θ in Θ, with probability 1 − δ."""
    low, high = exploration
    per_log = 2 / (low * log(e / 2))
    if printed:
        return float(ceil(max(floor / low, per_log * high * log(c.dimension / delta))))
    net = c.dimension * log(1 + 10 * c.theta_bound * c.hessian_f / sqrt(low))
    likely = per_log * c.kappa_f**2 * (log(c.dimension / delta) + net)
    return 1.0 + ceil(max((4 if c.hessian_f else 2) * floor / low, likely))


def gamma_0(c: Constants, exploration: Exploration) -> float:
    """γₙ = γ₀n^(−¼). This is the paper's choice, with the largest of the three curvatures for its ħ_f."""
    curvature = max(c.hessian_f, c.hessian_r, c.hbar)
    return sqrt(2 / exploration.low) / (16 * curvature) if curvature else inf


def theorem_3(
    c: Constants, horizon: float, delta: float, exploration: Exploration, printed: bool = False
) -> Guarantee:
    """The regret of Algorithm 1 with the radius (14). The threshold is on the matrix (9)."""
    radius, root = equation_14(c, horizon, delta, printed), sqrt(horizon)
    potential = log(horizon * c.kappa_f**2 / (c.dimension * c.lambda_0))
    if printed:  # defined only for a nonlinear f, for which the paper takes α_f = 1/16 and γ₀ = √(2/λ₋)
        gamma = sqrt(2 / exploration.low)
        threshold = (16 * c.hessian_f * radius / gamma) ** 2 * root
        tau_2 = max(16 * c.hessian_f, 1) ** 2 * max(radius, 1) ** 2 * c.dimension * root
        tau_3 = corollary_3(c, 2 * threshold / exploration.low, delta / horizon, exploration, printed)
        tau = max(corollary_3(c, c.lambda_0, delta, exploration, printed), tau_2, tau_3)
        factor = 8 / 7 * radius * (c.reward_bound + c.mu + (c.hbar + c.hessian_r) * gamma)
    else:
        gamma, curvature = gamma_0(c, exploration), c.hbar + c.hessian_r + c.mu * c.hessian_f
        threshold = (2 * radius / gamma) ** 2 * root
        tau = corollary_3(c, max(c.lambda_0, threshold), delta, exploration)
        factor = max(radius, 1) * (c.reward_bound + c.mu + (curvature and curvature * gamma**2))
    bound = c.reward_bound * tau + 3 * factor * root * sqrt(c.dimension * max(potential, 0 if printed else 1))
    return Guarantee(tau, radius, threshold, bound, (3 if printed else 2) * delta)


def proposition_1(
    c: Constants, horizon: float, delta: float, exploration: Exploration, printed: bool = False
) -> Guarantee:
    """The regret of exact DOO on a generalised linear model, with Lemma 7's radius.

    The threshold is on Σaaᵀ. `kappa_f` stands for β_A, and λ₀ for the Fisher matrix's least eigenvalue.
    """
    low, high, bend, d = c.slope_low, c.slope_high, c.link_curvature * c.kappa_f, c.dimension
    radius, proved = lemma_7(c, horizon, horizon, delta, printed), lemma_7(c, horizon, horizon, delta)
    if printed:
        first = (16 * (weighted_eta(c) * c.sigma) ** 2 * high * bend / low**3) ** 2
        logs = d * log(horizon) * log(d * horizon / delta)
        threshold = max(first * logs, (4 * bend * proved / low**3) ** 2 * high)
        tau = corollary_3(c, max(c.lambda_0 / low, 2 * threshold), delta / horizon, exploration, printed)
        factor, spread = radius * c.reward_bound, (high / low) ** 2
    else:
        threshold = (5 * bend * radius) ** 2 / low**3
        tau = corollary_3(c, max(c.lambda_0 / low, threshold), delta, exploration)
        factor, spread = max(sqrt(high) * radius, 1) * max(c.reward_bound, 1), high
    potential = max(log(horizon * spread * c.kappa_f**2 / (d * c.lambda_0)), 0)
    bound = c.reward_bound * tau + 15 / sqrt(8) * factor * sqrt(horizon * d * potential)
    return Guarantee(tau, radius, threshold, bound, 2 * delta)


def lemma_6(horizon: float, d: int, kappa_f: float, det: float) -> float:
    """The elliptical potential's bound 2d ln(Nκ_f² / (d det^(1/d))), where `det` is det V_τ."""
    return 2 * d * log(horizon * kappa_f**2 / (d * det ** (1 / d)))
