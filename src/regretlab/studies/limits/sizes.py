"""The exploration length and the regret bound that the paper's own constants give, as the horizon grows."""

import numpy as np
import pandas as pd

from regretlab.parametric import guarantees, radii
from regretlab.parametric.guarantees import Link, Smoothness
from regretlab.parametric.model import Constants
from regretlab.studies.proof_steps.assumptions import ALPHA_F
from regretlab.studies.proof_steps.cases import link_of, make_case, spectrum

HORIZONS = np.logspace(1, 40, 39 * 50 + 1)  # each is 4.7% above the last


def theorem_3(
    known: Constants, lambda_low: float, horizon: float, delta: float
) -> tuple[float, float, float]:
    """ρ_N, τ = max(τ₁, τ₂, τ₃) and the regret bound, each as repaired."""
    d, sigma, kappa_f, h_f = known.dimension, known.sigma, known.kappa_f, known.hessian_f
    eta = radii.eta_of(kappa_f, known.lambda_0)
    varsigma = radii.varsigma_of(known.theta_bound, sigma, kappa_f, h_f, known.lambda_0)
    radius = radii.adaptive_radius_repaired(horizon, horizon, d, delta, sigma, eta, varsigma, known.alpha)
    tau = guarantees.tau_1_repaired(d, delta, known.lambda_0, lambda_low, kappa_f)
    smoothness = Smoothness(known.reward_bound, kappa_f, known.mu)
    if h_f:
        needed = (radius / guarantees.gamma(horizon, h_f, lambda_low)) ** 2
        tau_3 = guarantees.tau_3_repaired(horizon, d, delta, needed, lambda_low, kappa_f)
        tau = max(tau, guarantees.tau_2(horizon, d, radius, h_f), tau_3)
        curvature = known.hessian_r * guarantees.gamma(1, h_f, lambda_low) ** 2
        smoothness = smoothness._replace(curvature=curvature, alpha_f=ALPHA_F)
    return (
        radius,
        tau,
        guarantees.theorem_3_bound(horizon, d, tau, max(radius, 1), smoothness, known.lambda_0),
    )


def proposition_1(
    known: Constants, link: Link, lambda_low: float, horizon: float, delta: float
) -> tuple[float, float, float]:
    """The same for a generalised linear model, which explores until Appendix A's event is likely."""
    d, sigma = known.dimension, known.sigma
    eta = radii.eta_of(link.highest_slope**0.5 * link.beta_a, known.lambda_0)
    radius = radii.glm_radius_proof(horizon, horizon, d, delta, sigma, eta, link.lowest_slope)
    needed = guarantees.lambda_bar_printed(horizon, horizon, d, delta, eta * sigma, link)
    tau = guarantees.tau_3_repaired(horizon, d, delta, needed, lambda_low, link.beta_a)
    return radius, tau, guarantees.proposition_1_bound(horizon, d, tau, radius, link, known.lambda_0)


def sizes(seed: int, instances: list[str], sigmas: list[float], delta: float) -> pd.DataFrame:
    """`ratio` is the bound over the trivial β_r N. Binary responses keep their own σ."""
    rows = []
    for name in instances:
        case = make_case(name)
        (lambda_low, _), own, is_binary = spectrum(case), case.constants.sigma, case.model.link.is_variance
        for sigma in [own] if is_binary else sorted({*sigmas, own}):
            known = case.constants._replace(sigma=sigma)
            for horizon in HORIZONS:
                if is_binary:
                    radius, tau, bound = proposition_1(known, link_of(case), lambda_low, horizon, delta)
                else:
                    radius, tau, bound = theorem_3(known, lambda_low, horizon, delta)
                rows.append(
                    (name, sigma, sigma == own, horizon, radius, tau, bound / known.reward_bound / horizon)
                )
    return pd.DataFrame(rows, columns=["instance", "sigma", "usual", "horizon", "radius", "tau", "ratio"])
