"""The paper's radii for all rounds at once, as tables by the number of observations."""

import numpy as np

from regretlab.parametric import radii
from regretlab.parametric.model import Constants, Instance


def adaptive_terms(c: Constants) -> tuple[float, float, float]:
    """η, ς and min(κ_φ, α) of Theorem 2."""
    varsigma = radii.varsigma_of(c.theta_bound, c.sigma, c.kappa_f, c.hessian_f, c.lambda_0)
    return radii.eta_of(c.kappa_f, c.lambda_0), varsigma, min(c.slope_low, c.alpha)


def planned_radii(instance: Instance, horizon: int, delta: float) -> dict[str, np.ndarray]:
    """Entry k is the radius after k observations. Those named `glm…` go with the Fisher matrix."""
    c = instance.constants
    common, terms = (c.dimension, delta, c.sigma), adaptive_terms(c)
    formulas = {"repaired": lambda n: radii.adaptive_radius_repaired(n, horizon, *common, *terms)}
    if c.hessian_f:
        formulas["printed"] = lambda n: radii.adaptive_radius_printed(n, *common, *terms)
    elif instance.model.link.is_variance:
        eta, ratio = radii.eta_of(np.sqrt(c.slope_high) * c.kappa_f, c.lambda_0), c.slope_high / c.slope_low
        formulas["glm_printed"] = lambda n: radii.glm_radius_printed(n, horizon, *common, eta, ratio)
        formulas["glm_repaired"] = lambda n: radii.glm_radius_proof(n, horizon, *common, eta, c.slope_low)
    counts = range(horizon * instance.most_arrivals + 1)
    return {name: np.array([rho(max(k + 1, 2)) for k in counts]) for name, rho in formulas.items()}
