"""Runs of online policies. On one instance, every policy meets a replicate's contexts and noise."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from regretlab.parametric.instances import for_policy, make_instance
from regretlab.parametric.loop import run
from regretlab.parametric.model import Instance
from regretlab.parametric.policy import make_policy
from regretlab.studies.regret.theorems import Guarantee, policy_of, testable_sigma, theorems_of, with_noise

USUAL_NOISE, SMALL_NOISE = "usual σ", "small σ"


class Trial(NamedTuple):
    """One policy on one version of an instance."""

    part: str  # the experiment that it belongs to
    series: str  # its curve there
    rounds: list[int]  # when regret is recorded; the last is the horizon
    replicates: range
    policy: str | Path = "doo"
    radius: str | float = "logdet"
    theorem: str = ""  # if given, DOO runs with this theorem's radius and is held to its bound
    settings: dict[str, Any] = {}  # of the instance
    level: float = 0.0  # the dimension or the gap that `settings` stands for


def play(seed: int, name: str, instance: str | Path, delta: float, trials: list[Any]) -> pd.DataFrame:
    """A row per trial, replicate and checkpoint. `regret` leaves out that of the warm-up, `warmup`."""
    tables = []
    for trial in map(Trial._make, trials):
        world = for_policy(make_instance(instance, **trial.settings), trial.policy)
        if trial.series == SMALL_NOISE:
            world = with_noise(world, testable_sigma(trial.theorem, world, trial.rounds[-1], delta, seed))
        rows = [
            row | {"replicate": replicate}
            for replicate in trial.replicates
            for row in _one_run(world, trial, delta, (seed, "regret", name, replicate))
        ]
        labels = {"part": trial.part, "instance": name, "series": trial.series, "level": float(trial.level)}
        theorem = trial.theorem or theorems_of(world)[0]
        tables.append(pd.DataFrame(rows).assign(**labels, theorem=theorem, sigma=world.constants.sigma))
    return pd.concat(tables, ignore_index=True)


def _one_run(instance: Instance, trial: Trial, delta: float, names: tuple[Any, ...]) -> Iterator[dict]:
    anew = trial.policy == "explore-commit"  # its exploration depends on the horizon
    for rounds in [[n] for n in trial.rounds] if anew else [trial.rounds]:
        if trial.theorem:
            policy = policy_of(trial.theorem, instance, rounds[-1], delta)
            guarantee = Guarantee.of(instance, policy, names)
            failure = guarantee.event_fails_at(names)
        else:
            policy = make_policy(trial.policy, instance, rounds[-1], trial.radius, delta)
        result = run(instance, policy, names, rounds)
        for n, regret in zip(rounds, result.regret, strict=True):
            row = {"rounds": n, "regret": regret - result.warmup_regret, "warmup": result.warmup_regret}
            if trial.theorem:
                trivial = n * instance.constants.reward_bound
                row |= {"bound": guarantee.bound(n), "trivial": trivial, "event": float(n < failure)}
            yield row | result.outcomes
