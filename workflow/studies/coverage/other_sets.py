"""The likelihood set and users' radii. Each table has a row for each run.

A replicate has the contexts and noise of that replicate of `online`.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from regretlab.catalogue.model_policies import make_policy
from regretlab.parametric.simulator import run

from ..common import likelihood
from ..common.cases import make_case
from .shard import USUAL, Sets


def likelihood_set(
    seed: int, instance: str | Path, label: str, horizon: int, delta: float, replicates: range
) -> pd.DataFrame:
    """On the design that DOO chooses with the logdet radius."""
    model, rows = make_case(instance), []
    policy = make_policy("doo", model, horizon, delta=delta)
    for replicate in replicates:
        trace = run(model, policy, (seed, "coverage", label, USUAL, replicate), trace=True).trace
        key = {"instance": label, "replicate": replicate, "radius": "likelihood"}
        rows.append(key | likelihood.along(model, trace, delta))
    return pd.DataFrame(rows)


def own_radius(
    seed: int, instance: str | Path, label: str, radius: Path, horizon: int, delta: float, replicates: range
) -> pd.DataFrame:
    """On the design that DOO chooses with it."""
    model, rows = make_case(instance), []
    policy = make_policy("doo", model, horizon, radius=radius, delta=delta, refit=0)
    for replicate in replicates:
        result = run(model, policy, (seed, "coverage", label, USUAL, replicate), trace=True)
        trace, fitted = result.trace, result.trace.fitted
        matrices = np.linalg.inv(trace.inverses[fitted])
        sets = Sets(trace.seen[fitted], trace.estimates[fitted], matrices, trace.radii[fitted])
        key = {"instance": label, "replicate": replicate, "radius": radius.stem}
        rows.append(key | result.outcomes | sets.judged(model))
    return pd.DataFrame(rows)
