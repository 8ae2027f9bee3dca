"""A radius from a user's file, on the design that DOO chooses with it."""

from pathlib import Path

import numpy as np
import pandas as pd

from regretlab.catalogue.model_policies import make_policy
from regretlab.parametric.simulator import run

from ..common.cases import make_case
from .shard import USUAL, Sets


def own_radius(
    seed: int, instance: str | Path, label: str, radius: Path, horizon: int, delta: float, replicates: range
) -> pd.DataFrame:
    """A row for each run, which has the contexts and noise of that replicate of `online`."""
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
