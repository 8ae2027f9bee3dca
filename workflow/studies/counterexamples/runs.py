"""Algorithm 1 on Theorem 3's counterexample, in leaps, with the printed warm-up and with the repaired one."""

from pathlib import Path

import pandas as pd

from regretlab.catalogue.model_policies import make_policy
from regretlab.parametric import leap
from regretlab.parametric.warm_up import own_guarantee, with_warm_up

from ..common.cases import make_case

GROWTH = 0.1


def both_warm_ups(seed: int, model: Path, horizons: list[int], replicates: range) -> pd.DataFrame:
    """A row per form, horizon and run. Both forms have the radius (14) with ς read as 1."""
    from .arms import DELTA  # these import SymPy, which is slow
    from .regret import STRAIGHT, printed_warm_up, unseen_parameter

    instance, delta, rows = make_case(model), float(DELTA), []
    for horizon in horizons:
        repaired = own_guarantee(instance, horizon, delta)
        forms = {
            "printed": (printed_warm_up(horizon), unseen_parameter(STRAIGHT, horizon).conclusion.rhs),
            "repaired": (repaired.warm_up, repaired.bound),
        }
        for form, (tau, bound) in forms.items():
            case = with_warm_up(instance, min(int(tau), horizon))
            policy = make_policy("doo", case, horizon, "paper", delta, refit=0)
            key = {"form": form, "horizon": float(horizon), "warm_up": float(tau), "bound": float(bound)}
            key |= {"trivial": instance.constants.reward_bound * horizon, "failure": repaired.failure}
            for replicate in replicates:
                played = leap.run(case, policy, (seed, "counterexamples", horizon, replicate), growth=GROWTH)
                rows.append(key | {"replicate": replicate, "regret": played.regret[-1], **played.outcomes})
    return pd.DataFrame(rows)
