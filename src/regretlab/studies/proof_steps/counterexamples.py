"""Small cases that settle a statement exactly. docs/errata-cao-gao.md works through each."""

import math

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy.optimize import minimize
from scipy.special import chdtr

from regretlab.parametric import guarantees, radii
from regretlab.parametric.ellipsoid import Ellipsoid
from regretlab.parametric.links import logistic, logistic_slope
from regretlab.parametric.models import queue

DELTA = 0.05
ByForm = dict[str, float]


def jero(features: Array, y: Array, action: Array, size: float) -> ByForm:
    """Section 2.3: JERO's best case by search, by its printed closed form, and by (2) at radius √size."""
    theta, (least,), *_ = np.linalg.lstsq(features, y)
    room = {"type": "ineq", "fun": lambda t: least + size - np.sum((y - features @ t) ** 2)}
    best = minimize(lambda t: -action @ t, theta, method="SLSQP", constraints=room, tol=1e-12)
    width = float(Ellipsoid(theta, features.T @ features, 1.0).half_width(action))
    return {
        "optimum": -best.fun,
        "printed": np.sqrt(least + size) * width,
        "repaired": action @ theta + np.sqrt(size) * width,
    }


def jero_table() -> pd.DataFrame:
    """Two observations whose responses sum to zero, as the paper's argument asks."""
    features, y = np.array([[1.0], [2.0]]), np.array([1.0, -1.0])
    return pd.DataFrame(
        {"size": size, **jero(features, y, np.ones(1), size)} for size in np.arange(1, 17) / 4
    )


def example_4_table() -> pd.DataFrame:
    """Regret a round, averaged over the candidates for θ₁*.

    The responses do not depend on θ₁*, so a policy matters only through the mean of its a₁.
    """
    action = np.linspace(0, 1, 11)
    candidates = {"printed": np.array([[0.5], [1.5]]), "repaired": np.array([[-1.0], [1.0]])}
    regret = {form: (theta.clip(0) - theta * action).mean(axis=0) for form, theta in candidates.items()}
    return pd.DataFrame({"action": action, **regret})


def digits_model(cell: int, phase: float, actions: int) -> tuple[Array, Array]:
    """f_θ(a) = (1 − cos θ) s_a and its derivative at θ = 2π cell + phase; s_a = ±1 is the cell's digit a."""
    signs = np.array([2.0 * (cell >> a & 1) - 1 for a in range(actions)])
    return (1 - np.cos(phase)) * signs, np.sin(phase) * signs


def fitted_noise(noise: Array) -> tuple[float, float]:
    """For θ* = 0 and noise ±1: the squared residual and ‖ξ̂‖²_{V̂⁻¹} in the cell that spells the noise."""
    cell = sum(1 << a for a, sign in enumerate(noise) if sign > 0)
    fitted, gradient = digits_model(cell, np.pi / 2, len(noise))
    return float(np.sum((noise - fitted) ** 2)), float((noise @ gradient) ** 2 / (gradient @ gradient))


def digits_table() -> pd.DataFrame:
    """Lemma 3 for a nonlinear f with κ_f = σ = d = 1. Every noise vector gives the same value."""
    bound = radii.fixed_radius_printed(1, DELTA, 1.0, 1.0) ** 2
    sizes = np.linspace(1, 2 * np.ceil(bound), 9).astype(int)
    values = [fitted_noise(np.resize([1.0, -1.0, -1.0], size))[1] for size in sizes]
    return pd.DataFrame({"observations": sizes, "value": values, "bound": bound})


def batch_excess(customers: int) -> ByForm:
    """(EC.7)'s sum minus its bound, for d = 1, X = 1, and one customer followed by a batch."""
    norms, bound = np.ones(customers), guarantees.lemma_6_bound(1 + customers, 1, 1.0, 1.0)
    return {"printed": np.minimum(1, norms).sum() - bound, "repaired": min(1, norms.sum()) - bound}


def weighted_excess(lemma: str) -> ByForm:
    """Lemma 8's or EC.6's sum minus its bound, for the logistic link at θ* = 0, d = 1, A = 1 and N = τ = 2.

    The sum is one term, which is 1. Lemma 8's event may erase it, so each form gets its less favourable case.
    """
    slope = matrix = logistic_slope(0.0)
    if lemma == "lemma-8":
        return {
            "printed": 0 - guarantees.lemma_8_bound_printed(2, 1, slope, 1.0, matrix),
            "repaired": 1 - guarantees.lemma_8_bound_repaired(2, 1, slope, 1.0, matrix),
        }
    return {
        "printed": 1 - guarantees.lemma_6_bound(2, 1, slope, matrix),
        "repaired": 1 - guarantees.lemma_6_bound(2, 1, slope**0.5, matrix),
    }


def every_arm_pulled(arms: int) -> ByForm:
    """Corollary 3 with λ₀ = 1: the chance that τ₁ − 1 uniform pulls miss no arm."""
    lengths = {
        "printed": guarantees.tau_1_printed(arms, DELTA, 1, 1 / arms, 1 / arms),
        "repaired": guarantees.tau_1_repaired(arms, DELTA, 1, 1 / arms, 1),
    }
    return {
        form: sum(
            (-1) ** k * math.comb(arms, k) * (1 - k / arms) ** (math.ceil(tau) - 1) for k in range(arms)
        )
        for form, tau in lengths.items()
    }


def tau_3_information(needed: float = 1000.0) -> ByForm:
    """V_τ₃ over the ρ_N²/γ_N² that it should reach, when d = 1, every gradient is 2, and N = 10⁴."""
    lengths = {
        "printed": guarantees.tau_3_printed(1e4, 1, DELTA, needed, 4.0, 4.0),
        "repaired": guarantees.tau_3_repaired(1e4, 1, DELTA, needed, 4.0, 2.0),
    }
    return {form: 4 * (math.ceil(tau) - 1) / needed for form, tau in lengths.items()}


def lemma_7_coverage(sigma: float) -> ByForm:
    """At n = N = 2, for the identity link with d = A = 1, where the squared error is σ²χ²."""
    eta = radii.eta_of(1.0, 1.0)
    forms = {"printed": radii.glm_radius_printed, "repaired": radii.glm_radius_proof}
    return {
        form: chdtr(1, (rho(2, 2, 1, DELTA, sigma, eta, 1.0) / sigma) ** 2) for form, rho in forms.items()
    }


def curvature_of_set_5(weight: float) -> float:
    """What V̄ should be: ζ²/V of (5), over θ², near θ̂ = 0, for logistic data A = 1, Y = (0, 1)."""
    theta = 1e-4
    return ((2 * logistic(theta) - 1) / theta) ** 2 / (2 * weight**2)


def v_bar_ratios() -> ByForm:
    """That curvature, with ω = 1, over (9) and over H U⁻¹H."""
    unweighted, fisher = 2.0, 2 * logistic_slope(0.0)
    curvature = curvature_of_set_5(1.0)
    return {"printed": curvature / unweighted, "repaired": curvature / (fisher**2 / unweighted)}


def queue_slope_over_mu(price: float, shares: tuple[float, float]) -> ByForm:
    """EC.4.2's c|ΔW| / μ|Δφ| for the printed W and one customer, whose φ ranges over `shares` on Θ."""
    rate, (low, high), u = queue.arrival_rate(price), shares, queue.SECOND_RATE
    idle_low, idle_high = (1 - rate * queue.mean_service(q) for q in shares)
    variance = queue.second_moment(high) - queue.mean_service(high) ** 2
    first, second = 2 * rate / idle_high, rate**2 * variance / (idle_low * idle_high)
    slope = (queue.printed_wait(price, high) - queue.printed_wait(price, low)) / (high - low)
    return {
        "printed": slope / (first / u**2 + second / u**2),
        "repaired": slope / (first / u**2 + second / u),
    }


def logistic_secant() -> ByForm:
    """Section 5.1's secant from θ = 0 to θ* = 1, at x = 1, over φ′ at θ and over the least φ′."""
    secant = logistic(1.0) - logistic(0.0)
    return {"printed": secant / logistic_slope(0.0), "repaired": secant / logistic_slope(1.0)}


def remark_1_ratio(weight: float) -> ByForm:
    """λ_min(V̂^ω) over Remark 1's lower bound, for one observation of gradient 1."""
    return {"printed": weight**2 / weight, "repaired": weight**2 / weight**2}
