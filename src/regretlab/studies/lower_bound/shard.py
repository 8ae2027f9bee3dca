"""Regret on `hard`. Each run draws its own bumps, on the grid that suits its horizon and ε."""

from typing import Any

import numpy as np
import pandas as pd

from regretlab.pricing import step
from regretlab.pricing.experiment import Experiment
from regretlab.studies.lower_bound.family import FLAT_BEST, best_price

THEORY, FLAT, CLAIRVOYANT = "local, theory constants", "always 2/3", "clairvoyant"
CUBES_PER_RUN, CUSTOMERS_PER_RUN = 4, 2000


def regrets(
    seed: int,
    policies: list[str],
    step_horizons: list[int],
    leap_horizons: list[int],
    replicates: range,
    **market: Any,
) -> pd.DataFrame:
    """`market` holds the dimension and ε."""
    rows = []
    for horizon in sorted({*step_horizons, *leap_horizons}):
        stepped = {p: Experiment("hard", p, horizon, **market) for p in policies if horizon in step_horizons}
        leaping = Experiment("hard", "local", horizon, engine="leap", constants="theory", **market)
        for run in replicates:
            names = ("lower-bound", market["dimension"], horizon, run)
            found = {policy: experiment.run(seed, *names).regret for policy, experiment in stepped.items()}
            if horizon in leap_horizons:
                leaper = leaping.leaper(seed, *names)
                found[THEORY] = leaper.run(*leaping.streams(seed, *names), CUBES_PER_RUN).regret
            found |= _fixed_rules(leaping, seed, names)
            rows += [(policy, horizon, run, regret) for policy, regret in found.items()]
    return pd.DataFrame(rows, columns=["policy", "horizon", "replicate", "regret"]).assign(**market)


def _fixed_rules(experiment: Experiment, seed: int, names: tuple[object, ...]) -> dict[str, float]:
    """These learn nothing, so a sample of customers gives their regret. The first is private for every ε."""
    market = experiment.market(seed, *names)
    customers = step.draw_customers(market, experiment.streams(seed, *names)[0], CUSTOMERS_PER_RUN)
    rules = {FLAT: np.full(len(customers), FLAT_BEST), CLAIRVOYANT: best_price(customers[:, -1])}
    scale = experiment.horizon / len(customers)
    return {name: scale * step.score(market, customers, prices).regret for name, prices in rules.items()}
