"""DOO when the noise is not what it was told: heavy-tailed, or larger than the stated σ."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from regretlab.parametric.instances import make_instance
from regretlab.parametric.links import Noise
from regretlab.parametric.loop import Trace, run
from regretlab.parametric.model import Instance
from regretlab.parametric.policy import make_policy


def worst_error(instance: Instance, trace: Trace) -> float:
    """The largest ‖θ̂ − θ*‖_V / ρ after the warm-up. For least squares V(θ̂ − θ*) = Σεa, so V is not needed."""
    noise = trace.responses - trace.actions @ instance.theta
    sums = np.cumsum(noise[:, None] * trace.actions, axis=0)[instance.warm_up - 1 : -1]
    squares = np.einsum("ni,ni->n", sums, trace.estimates[instance.warm_up :] - instance.theta)
    return math.sqrt(np.max(squares / trace.radii[instance.warm_up :] ** 2))


def misspecified(
    seed: int,
    instance: str,
    radius: str,
    replicates: range,
    horizon: int,
    delta: float,
    freedoms: list[float],
    factors: list[float],
) -> pd.DataFrame:
    """The noise keeps its variance throughout. DOO is told σ / factor; the factor 1 is the truth."""
    true, rows = make_instance(instance), []
    sigma = true.noise.sigma
    for freedom, factor in [(math.inf, k) for k in (1.0, *factors)] + [(nu, 1.0) for nu in freedoms]:
        case = replace(
            true, noise=Noise(sigma, freedom), constants=true.constants._replace(sigma=sigma / factor)
        )
        policy, uniform = (
            make_policy("doo", case, horizon, radius, delta),
            make_policy("uniform", case, horizon),
        )
        for replicate in replicates:
            names = (seed, "limits", instance, replicate)
            played = run(case, policy, names, trace=True)
            row = {"instance": instance, "radius": radius, "freedom": freedom, "factor": factor}
            row |= {
                "replicate": replicate,
                "regret": played.regret[-1],
                "error": worst_error(case, played.trace),
            }
            if (freedom, factor) == (math.inf, 1.0):  # uniform play ignores the noise
                row["uniform"] = run(case, uniform, names).regret[-1]
            rows.append(row)
    table = pd.DataFrame(rows)
    return table.assign(uniform=table.groupby("replicate").uniform.transform("first"))
