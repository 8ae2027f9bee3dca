"""Cao & Gao's exploration lengths and regret bounds, as functions of plain numbers.

Lengths are floats, since they reach 10²⁴. `lambda_low` and `lambda_high` are Corollary 3's bounds on the
eigenvalues of E[∇f ∇fᵀ] under exploration. The radii are in `radii`.
"""

from math import ceil, e, log, sqrt
from typing import NamedTuple


def _chernoff_rounds(d: int, delta: float, lambda_low: float, largest: float) -> float:
    """Rounds after which λ_min(V) ≥ rounds × λ_low / 2 with probability 1 − δ, if ‖∇f‖² ≤ `largest`."""
    return 2 * largest * log(d / delta) / (lambda_low * log(e / 2))


def tau_1_printed(d: int, delta: float, lambda_0: float, lambda_low: float, lambda_high: float) -> float:
    """Corollary 3: max(⌈λ₀/λ_low⌉, 2λ_high ln(d/δ) / (λ_low ln(e/2)))."""
    return max(float(ceil(lambda_0 / lambda_low)), _chernoff_rounds(d, delta, lambda_low, lambda_high))


def tau_1_repaired(d: int, delta: float, lambda_0: float, lambda_low: float, kappa_f: float) -> float:
    """What Corollary 3's proof gives: 1 + max(2λ₀/λ_low, 2κ_f² ln(d/δ) / (λ_low ln(e/2)))."""
    return 1 + max(2 * lambda_0 / lambda_low, _chernoff_rounds(d, delta, lambda_low, kappa_f**2))


def tau_2(horizon: float, d: int, radius: float, h_f: float) -> float:
    """For Assumption 5: max((16h_f)², 1) max(ρ_N², 1) d √N, and 1 for a linear f."""
    return max((16 * h_f) ** 2, 1) * max(radius**2, 1) * d * sqrt(horizon) if h_f else 1.0


def gamma(n: float, h_f: float, lambda_low: float) -> float:
    """Assumption 5's neighbourhood γ_n = √(2/λ_low) / (16 h_f n^¼), infinite for a linear f."""
    return sqrt(2 / lambda_low) / (16 * h_f * n**0.25) if h_f else float("inf")


def tau_3_printed(
    horizon: float, d: int, delta: float, needed: float, lambda_low: float, lambda_high: float
) -> float:
    """After Theorem 3: max(2 needed/λ_low², 2λ_high ln(dN/δ) / (λ_low ln(e/2))), where needed = ρ_N²/γ_N²."""
    return max(2 * needed / lambda_low**2, _chernoff_rounds(d, delta / horizon, lambda_low, lambda_high))


def tau_3_repaired(
    horizon: float, d: int, delta: float, needed: float, lambda_low: float, kappa_f: float
) -> float:
    """Rounds that give λ_min ≥ `needed`, with λ_low unsquared as in EC.3.4: the repaired τ₁ at level δ/N."""
    return tau_1_repaired(d, delta / horizon, needed, lambda_low, kappa_f)


def lemma_6_bound(horizon: float, d: int, kappa_f: float, det: float) -> float:
    """2d ln(Nκ_f² / (d det^(1/d))), where `det` is det V_τ."""
    return 2 * d * log(horizon * kappa_f**2 / (d * det ** (1 / d)))


def lemma_8_bound_printed(horizon: float, d: int, highest_slope: float, beta_a: float, det: float) -> float:
    """(9/2) d k ln(N k² β_A² / (d det^(1/d))), with k = sup φ′."""
    return 9 / 4 * highest_slope * lemma_6_bound(horizon, d, highest_slope * beta_a, det)


def lemma_8_bound_repaired(horizon: float, d: int, highest_slope: float, beta_a: float, det: float) -> float:
    """The form that EC.6.3 uses: 3d ln(N k β_A² / (d det^(1/d))), with k = sup φ′."""
    return 3 / 2 * lemma_6_bound(horizon, d, sqrt(highest_slope) * beta_a, det)


class Smoothness(NamedTuple):
    """The constants of Theorem 3. The defaults are those of a linear model."""

    beta_r: float  # the range of the reward
    kappa_f: float
    mu: float = 1.0  # Assumption 4
    curvature: float = 0.0  # (ħ + ħ_r) γ₀ as printed; the proof needs γ₀²
    alpha_f: float = 0.0  # Assumption 5


def theorem_3_bound(
    horizon: float, d: int, tau: float, radius: float, constants: Smoothness, lambda_0: float = 1.0
) -> float:
    """β_r τ + 3ρ_N (β_r + μ + (ħ + ħ_r)γ₀) √(Nd ln(Nκ_f²/(dλ₀))) / (1 − 2α_f).

    It is claimed on the event that λ_min(V_n) ≥ ρ_n²/γ_n² in every round after τ.
    """
    beta_r, kappa_f, mu, curvature, alpha_f = constants
    potential = horizon * d * log(horizon * kappa_f**2 / (d * lambda_0))
    return beta_r * tau + 3 * radius * (beta_r + mu + curvature) * sqrt(potential) / (1 - 2 * alpha_f)


class Link(NamedTuple):
    """The constants of Assumption 2″ for a generalised linear model."""

    lowest_slope: float  # inf φ′
    highest_slope: float  # sup φ′
    curvature: float  # sup |φ″|
    beta_a: float = 1.0  # sup ‖a‖


def proposition_1_bound(
    horizon: float, d: int, tau: float, radius: float, link: Link, lambda_min: float, beta_r: float = 1.0
) -> float:
    """β_r τ + (15/√8) ρ_N β_r √(Nd ln(N (β_A sup φ′/inf φ′)² / (d λ_min))), where λ_min is that of V_τ."""
    spread = link.beta_a * link.highest_slope / link.lowest_slope
    potential = horizon * d * log(horizon * spread**2 / (d * lambda_min))
    return beta_r * tau + 15 / sqrt(8) * radius * beta_r * sqrt(potential)


def lambda_bar_printed(n: float, horizon: float, d: int, delta: float, eta_sigma: float, link: Link) -> float:
    """Appendix A's λ̄_n: Lemma 7 and Proposition 1 assume that λ_min(Σ aaᵀ) is at least this."""
    low, high, curvature, beta_a = link
    logs = d * log(d * horizon / delta)
    return max(
        (16 * eta_sigma**2 * high * curvature * beta_a / low**3) ** 2 * logs * log(horizon),
        (4 * beta_a * curvature / low**2) ** 2 * 320 / 7 * high / low**3 * eta_sigma**2 * logs * log(n),
    )


def lambda_bar_proof(
    n: float, horizon: float, d: int, delta: float, eta_sigma: float, link: Link, radius: float
) -> float:
    """λ̄_n as Lemma EC.8 defines it, for the radius ρ_n."""
    low, high, curvature, beta_a = link
    logs = d * log(n) * log(d * horizon / delta)
    return max(
        (16 * eta_sigma**2 * curvature * beta_a * (high / low) ** 3) ** 2 * logs,
        (4 * beta_a * curvature * radius / low**2) ** 2,
    )
