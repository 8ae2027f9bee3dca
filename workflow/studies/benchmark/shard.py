"""Runs on `logistic-disc`. In one case and replicate, every policy meets the same actions and noise."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from regretlab.catalogue.instances import make_instance
from regretlab.catalogue.model_policies import make_policy
from regretlab.parametric.model import Constants, Instance
from regretlab.parametric.radii import chi2_radius
from regretlab.parametric.schedules import Schedule
from regretlab.parametric.simulator import run
from regretlab.registry import label

from ..common import likelihood

# A policy and its radius. Greedy and Thompson sampling get our estimate in Θ, with which they do far better.
SERIES = {
    "doo-likelihood": ("doo-likelihood", "logdet"),
    "ofuglb": ("ofuglb", "logdet"),
    "greedy": ("greedy", "likelihood"),
    "thompson": ("thompson", "likelihood"),
    "glm-ucb": ("glm-ucb", "logdet"),
    "doo-paper": ("doo-exact", "paper"),
    "doo": ("doo", "logdet"),
}
# Radii stripped to the χ² radius times a power of K, the link's greatest slope over its least.
STRIPPED = {"doo-root-k": ("doo-exact", 0.5), "doo-k": ("doo-exact", 1), "glm-ucb-k": ("glm-ucb", 1)}
OURS, RIVALS = list(SERIES)[:4], [*list(SERIES)[4:], *STRIPPED]


def disc(bound: float, dimension: int) -> Instance:
    return make_instance("logistic-disc", bound=bound, dimension=dimension)


def slope_ratio(constants: Constants) -> float:
    return constants.slope_high / constants.slope_low


def _schedule(policy: str | Path, instance: Instance, horizon: int, delta: float) -> Schedule:
    if policy not in STRIPPED:
        name, radius = SERIES.get(str(policy), (policy, "logdet"))
        return make_policy(name, instance, horizon, radius, delta)
    (name, power), c = STRIPPED[str(policy)], instance.constants
    noise = c.sigma if name == "glm-ucb" else 1.0  # the other's matrix is the Fisher information
    return make_policy(
        name, instance, horizon, chi2_radius(c.dimension, delta, noise) * slope_ratio(c) ** power
    )


def matches(
    seed: int, policy: str | Path, cases: list[Any], horizon: int, delta: float, replicates: range
) -> pd.DataFrame:
    """A row for each case and run."""

    def rows(bound: float, dimension: int) -> Iterator[dict[str, Any]]:
        instance = disc(bound, dimension)
        plan = _schedule(policy, instance, horizon, delta)
        for replicate in replicates:
            result = run(instance, plan, (seed, "benchmark", float(bound), dimension, replicate), trace=True)
            row = {
                "bound": bound,
                "dimension": dimension,
                "replicate": replicate,
                "regret": result.regret[-1],
            }
            if policy == "doo-likelihood":
                row |= likelihood.along(instance, result.trace, delta)
            yield row

    return pd.DataFrame([row for case in cases for row in rows(*case)]).assign(series=label(policy))
