"""The horizons from which the repaired Theorem 3 and Proposition 1 say something. Nothing is simulated."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from regretlab.evidence.crossings import stays_below_from
from regretlab.parametric.theorems import Guarantee, proposition_1, theorem_3
from regretlab.parametric.warm_up import exploration_of

from ..common.cases import make_case

HORIZONS = np.logspace(1, 40, 39 * 5 + 1)
THEOREMS = {"Theorem 3": theorem_3, "Proposition 1": proposition_1}


def crossings(instances: list[str], delta: float) -> pd.DataFrame:
    """From which horizon the warm-up ends in time, and from which the bound beats β_r N."""
    rows = []
    for name in instances:
        case = make_case(name)
        known, exploration = case.constants, exploration_of(case)
        for theorem, statement in THEOREMS.items():
            if statement is proposition_1 and known.hessian_f:  # it needs an f that is linear in θ
                continue
            at = partial(statement, known, delta=delta, exploration=exploration)
            shares = partial(_explored_share, at), partial(_over_trivial, at, known.reward_bound)
            rows.append((theorem, name, known.sigma, *(stays_below_from(each, HORIZONS) for each in shares)))
    return pd.DataFrame(rows, columns=["theorem", "instance", "sigma", "explored", "informative"])


def _explored_share(at: Callable[[float], Guarantee], horizon: float) -> float:
    return at(horizon).warm_up / horizon


def _over_trivial(at: Callable[[float], Guarantee], reward_bound: float, horizon: float) -> float:
    return at(horizon).bound / (reward_bound * horizon)
