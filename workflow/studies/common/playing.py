"""Runs of online policies. On one instance, every policy meets a replicate's contexts and noise."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from regretlab.catalogue.model_checks import checked_policy
from regretlab.catalogue.model_policies import POLICIES, make_policy
from regretlab.parametric.model import GRID_ACTIONS, Function, Instance
from regretlab.parametric.schedules import Schedule
from regretlab.parametric.simulator import run
from regretlab.registry import Registry, label

from .cases import make_case


def _early_commit(instance: Instance, doo: Schedule) -> Schedule:
    """Explores for √N rounds after the warm-up, and so loses at least √N."""
    rounds = instance.warm_up + math.isqrt(int(doo.horizon))
    return doo._replace(scale=0.0, explores_for=rounds, learns_for=rounds)


STUDIED: Registry[Function] = Registry(
    "policy",
    {"early-commit": _early_commit},
    from_file=lambda file: partial(checked_policy, file),
)


class Trial(NamedTuple):
    """One policy on one instance."""

    part: str  # the experiment that it belongs to
    policy: str | Path  # a built-in, a file, or the near miss above
    rounds: list[int]  # when regret is recorded; the last is the horizon
    replicates: range
    on_grid: bool = False  # whether a grid replaces the continuum of actions


def play(seed: int, instance: str | Path, delta: float, trials: list[Any]) -> pd.DataFrame:
    """A row per trial, replicate and checkpoint. `regret` leaves out that of the warm-up, `warmup`."""
    name, tables = label(instance), []
    for trial in map(Trial._make, trials):
        world = make_case(instance)
        world = world.on_grid() if trial.on_grid else world
        schedules = _schedules(world, trial, delta)
        rows = [
            row | {"replicate": replicate}
            for replicate in trial.replicates
            for row in _one_run(world, schedules, (seed, "regret", name, replicate))
        ]
        labels = {
            "part": trial.part,
            "instance": f"{name}, {GRID_ACTIONS} actions" if trial.on_grid else name,
            "series": label(trial.policy),
        }
        tables.append(pd.DataFrame(rows).assign(**labels))
    return pd.concat(tables, ignore_index=True)


def _schedules(instance: Instance, trial: Trial, delta: float) -> list[tuple[Schedule, list[int]]]:
    """Each with its checkpoints. A policy that commits does so by the horizon, so starts anew for each."""
    policy = (POLICIES if trial.policy in POLICIES else STUDIED).find(trial.policy)

    def lasting(horizon: int) -> Schedule:
        return policy(instance, make_policy("doo", instance, horizon, delta=delta))

    whole = lasting(trial.rounds[-1])
    commits = 0 < whole.learns_for < whole.horizon
    return [(lasting(n), [n]) for n in trial.rounds] if commits else [(whole, trial.rounds)]


def _one_run(
    instance: Instance, schedules: list[tuple[Schedule, list[int]]], names: tuple[Any, ...]
) -> Iterator[dict]:
    for schedule, rounds in schedules:
        result = run(instance, schedule, names, rounds)
        for n, regret in zip(rounds, result.regret, strict=True):
            row = {"rounds": n, "regret": regret - result.warmup_regret, "warmup": result.warmup_regret}
            yield row | result.outcomes
