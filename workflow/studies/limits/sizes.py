"""The horizons from which the repaired Theorem 3 and Proposition 1 say something. Nothing is simulated."""

from collections.abc import Callable, Collection
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from regretlab.evidence.crossings import stays_below_from
from regretlab.parametric.theorems import Guarantee, proposition_1, theorem_3
from regretlab.parametric.warm_up import exploration_of

from ..common.cases import make_case

HORIZONS = np.logspace(1, 40, 39 * 5 + 1)
THEOREMS = {"Theorem 3": theorem_3, "Proposition 1": proposition_1}


def tables(instances: list[str], sigmas: Collection[float], delta: float) -> dict[str, pd.DataFrame]:
    """Where exploration ends in time and the bound beats β_r N, and at the usual σ the bound over β_r N."""
    crossings, curves = [], []
    for name in instances:
        case = make_case(name)
        known, exploration = case.constants, exploration_of(case)
        levels = [known.sigma] if case.model.link.is_variance else sorted({*sigmas, known.sigma})
        for (theorem, statement), sigma in product(THEOREMS.items(), levels):
            if statement is proposition_1 and known.hessian_f:  # it needs an f that is linear in θ
                continue
            at = partial(statement, known._replace(sigma=sigma), delta=delta, exploration=exploration)
            explored, ratio = partial(_explored_share, at), partial(_over_trivial, at, known.reward_bound)
            found = stays_below_from(explored, HORIZONS), stays_below_from(ratio, HORIZONS)
            crossings.append((theorem, name, known.hessian_f > 0, sigma, sigma == known.sigma, *found))
            curves += [(theorem, name, n, ratio(n)) for n in HORIZONS if sigma == known.sigma]
    columns = ["theorem", "instance", "nonlinear", "sigma", "usual", "explored", "informative"]
    return {
        "crossings": pd.DataFrame(crossings, columns=columns),
        "bounds": pd.DataFrame(curves, columns=["theorem", "instance", "horizon", "ratio"]),
    }


def _explored_share(at: Callable[[float], Guarantee], horizon: float) -> float:
    return at(horizon).warm_up / horizon


def _over_trivial(at: Callable[[float], Guarantee], reward_bound: float, horizon: float) -> float:
    return at(horizon).bound / (reward_bound * horizon)
