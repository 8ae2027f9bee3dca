"""A counterexample to Lemma 2 as printed: r = θ − θ²/2 on the interval from −ρ to ρ, so that h_r = 1."""

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from regretlab.compiled import formula
from regretlab.parametric.extremes import extreme_rewards, searched
from regretlab.parametric.links import IDENTITY
from regretlab.parametric.model import Belief, Model

RADIUS = 3.0


@formula
def _parabola(theta: Array, x: Array, a: Array) -> float:
    return theta[0] - theta[0] ** 2 / 2


@formula
def _parabola_gradient(theta: Array, x: Array, a: Array) -> Array:
    return np.full(1, 1 - theta[0])


def parabola(seed: int) -> pd.DataFrame:
    """Past ρ = 1 the optimum stays at θ = 1, while the linearised bound grows with ρ."""
    model, rows = Model("parabola", IDENTITY, _parabola, _parabola_gradient), []
    x, a = np.zeros(0), np.zeros(1)
    for radius in np.linspace(0, RADIUS, 25)[1:]:
        belief = Belief(np.zeros(1), np.eye(1), radius, False)
        exact, theta = searched(model, belief, x, a)
        gap = extreme_rewards(model, belief, x, a[None]).item() - exact
        rows.append((radius, gap, theta @ theta, radius**2 / 2))
    return pd.DataFrame(rows, columns=["rho", "linear_gap", "printed_bound", "repaired_bound"])
