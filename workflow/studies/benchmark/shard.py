"""Runs on `logistic-disc`. In one case and replicate, every policy meets the same actions and noise."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from regretlab.catalogue.instances import make_instance
from regretlab.catalogue.model_policies import make_policy
from regretlab.parametric.model import Instance
from regretlab.parametric.simulator import Trace, run
from regretlab.registry import label

from ..common import likelihood

PAPERS = "doo-paper"
# A policy and its radius. Greedy and Thompson sampling get our estimate in Θ, with which they do far better.
SERIES = {
    "doo-likelihood": ("doo-likelihood", "logdet"),
    "ofuglb": ("ofuglb", "logdet"),
    "greedy": ("greedy", "likelihood"),
    "thompson": ("thompson", "likelihood"),
    "glm-ucb": ("glm-ucb", "logdet"),
    PAPERS: ("doo-exact", "paper"),
    "doo": ("doo", "logdet"),
}
OURS, RIVALS = list(SERIES)[:4], list(SERIES)[4:]


def disc(bound: float, dimension: int) -> Instance:
    return make_instance("logistic-disc", bound=bound, dimension=dimension)


def matches(
    seed: int, policy: str | Path, cases: list[Any], horizon: int, delta: float, replicates: range
) -> pd.DataFrame:
    """A row for each case and run."""
    name, radius = SERIES.get(str(policy), (policy, "logdet"))

    def rows(bound: float, dimension: int) -> Iterator[dict[str, Any]]:
        instance = disc(bound, dimension)
        plan = make_policy(name, instance, horizon, radius, delta)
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
            if policy in (PAPERS, "glm-ucb"):
                row["width"] = summed_width(instance, result.trace, is_weighted=policy == PAPERS)
            yield row

    return pd.DataFrame([row for case in cases for row in rows(*case)]).assign(series=label(policy))


def summed_width(instance: Instance, trace: Trace, is_weighted: bool) -> float:
    """The sum by which each proof bounds the regret: Σρₙφ′‖Aₙ‖ in Appendix A's V⁻¹, or GLM-UCB's Σρₙ‖Aₙ‖.

    Slopes are taken at θ*, as in the proof, and either matrix starts at λ₀I in place of a warm-up.
    """
    played, means = trace.played, expit(trace.played @ instance.theta)
    slopes = means * (1 - means) if is_weighted else np.ones(len(played))
    terms = np.einsum("n,ni,nj->nij", slopes, played, played)
    matrices = instance.constants.lambda_0 * np.eye(played.shape[1]) + terms.cumsum(axis=0) - terms
    lengths = np.sqrt(np.einsum("ni,ni->n", played, np.linalg.solve(matrices, played[..., None])[..., 0]))
    return float(trace.radii[-1] * slopes @ lengths)
