"""The leap engine against the step engine, and what testing on a schedule changes."""

from dataclasses import replace
from typing import Any

import pandas as pd

from regretlab.pricing.policy import Policy
from regretlab.pricing.search import Search
from regretlab.running.pricing import Experiment

from .shard import leap_runs


def schedules(seed: int, policy: str, horizon: int, growths: list[float], replicates: range) -> pd.DataFrame:
    """With the theory's constants, two cubes a replicate, the same for every growth of the test times."""
    return pd.concat(leap_runs(seed, policy, horizon, 1, replicates, test_growth=g) for g in growths)


def engines(seed: int, policy: str, horizon: int, replicates: range, **settings: Any) -> pd.DataFrame:
    """Independent runs of each engine on two cubes, and of the near miss: no noise, or else four cubes.

    The theory's margins are so wide that taking the noise away would hardly move a cut.
    """
    step = Experiment("purchase", policy, horizon, cubes=2, **settings)
    constants = step.settings.constants
    noise_sways = "epsilon" in settings and constants == "practical"
    control, cubes = (_noiseless(step.policy), 2) if noise_sways else (step.policy, 4)
    experiments = {
        "step": step,
        "leap": Experiment("purchase", policy, horizon, engine="leap", cubes=2, **settings),
        "control": Experiment("purchase", control, horizon, engine="leap", cubes=cubes, **settings),
    }
    return pd.concat(
        _first_cube(seed, engine, experiment, replicates).assign(engine=engine)
        for engine, experiment in experiments.items()
    ).assign(policy=policy, horizon=horizon, constants=constants, noise_sways=noise_sways)


def _first_cube(seed: int, engine: str, experiment: Experiment, replicates: range) -> pd.DataFrame:
    """The whole regret, and the first cube's cuts and final middle price."""
    leaper = experiment.leaper(seed) if experiment.options.engine == "leap" else None
    rows = []
    for run in replicates:
        names = ("exponents", engine, experiment.policy.name, run)
        if leaper:
            streams = experiment.streams(seed, *names)
            cubes = [leaper.run_cube(j, *streams) for j in range(leaper.cubes)]
            regret, search = sum(cube.regret for cube in cubes), cubes[0].search
        else:
            (regret, *_), search = experiment.step(seed, *names)
        rows.append((run, regret, search.cuts[0], search.intervals[0].mean()))
    return pd.DataFrame(rows, columns=["replicate", "regret", "cuts", "price"])


def _noiseless(policy: Policy) -> Policy:
    def start(*arguments: Any, **options: Any) -> Search:
        search = policy.start(*arguments, **options)
        return search._replace(mechanism=search.mechanism._replace(scale=0.0))

    return replace(policy, start=start)
