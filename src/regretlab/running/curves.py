"""Independent runs of a policy, on a model or in a market, with their regret at chosen rounds."""

from collections.abc import Iterable, Mapping, Sequence
from logging import getLogger
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from pydantic import Field

from regretlab.catalogue.families import is_parametric
from regretlab.catalogue.python_policies import LEARNER, SELLER, Maker
from regretlab.catalogue.python_sellers import python_policy
from regretlab.inputs import Count, InputError, Strict, Whole, validated, within
from regretlab.parametric.model import Instance
from regretlab.registry import label, name_or_file
from regretlab.running.parametric import Runner, runner
from regretlab.running.pricing import Experiment
from regretlab.stretches import Advance, unwatched

USUAL_ROUNDS = 1000
MOST_ROWS = 5 * 10**7


class Counts(Strict):
    horizon: Count
    runs: Annotated[int, within(1, 10**6)]
    seed: Whole


class _Rounds(Strict):
    rounds: Annotated[list[Count], Field(min_length=1, fail_fast=True)]


class Run(NamedTuple):
    regret: Array  # at each of the rounds
    totals: dict[str, float]  # the regret of the warm-up, and the best revenue or the irregular fits


class Arena:
    """A policy on an instance. A run's streams depend on the seed, the instance's name and the run alone."""

    def __init__(self, instance: Any, policy: Any, horizon: int, settings: Mapping[str, object]) -> None:
        self.horizon, self._engine = horizon, _engine(instance, policy, horizon, settings)
        self._name = instance.name if isinstance(instance, Instance) else label(name_or_file(instance))
        self.grid_actions = 0  # that stand for a continuum
        if isinstance(self._engine, Runner) and self._engine.on_grid:
            self.grid_actions = len(self._engine.instance.actions)
            if not self._engine.options.grid:
                getLogger(__name__).warning(
                    f"note: this policy cannot search all the actions of {self._name}, so it plays a grid of "
                    f"{self.grid_actions} and is scored against the best of those. To compare another policy "
                    "with it, give that one --set grid=true, or in Python grid=True"
                )

    def run(self, seed: int, index: int, rounds: Sequence[int] = (), advance: Advance = unwatched) -> Run:
        """`rounds` increase, and by default are the horizon alone."""
        names = seed, "simulate", self._name, index
        if isinstance(self._engine, Runner):
            played = self._engine(names, advance, rounds)
            fits = {f"fits_{kind}": count for kind, count in played.outcomes.items()}
            return Run(played.regret, {"warmup": played.warmup_regret, **fits})
        # Each run samples its own cubes, so a standard error over runs includes that sampling.
        regret, outcome = self._engine.curve(names, rounds or [self._engine.horizon], advance)
        return Run(regret, {"warmup": 0.0, "best": outcome.best_revenue})

    def usual_rounds(self) -> list[int]:
        horizon, leaps = self.horizon, self._engine.options.engine == "leap"
        if leaps and isinstance(self._engine, Experiment):
            return [horizon]
        even = [] if leaps else [-(-horizon * k // USUAL_ROUNDS) for k in range(1, USUAL_ROUNDS)]
        return sorted({*even, *(10**power for power in range(len(str(horizon)))), horizon})


def _engine(instance: Any, policy: Any, horizon: int, settings: Mapping[str, object]) -> Runner | Experiment:
    if not isinstance(instance, Instance | str | PathLike):
        raise InputError(f"instance: should be a name, a file or from make_instance (got {instance!r:.80})")
    world = instance if isinstance(instance, Instance) else name_or_file(instance)
    named = name_or_file(policy) if isinstance(policy, str | PathLike) else None
    if isinstance(world, Instance) or is_parametric(world):
        return runner(world, Maker(policy, LEARNER) if named is None else named, horizon, settings)
    seller = python_policy(Maker(policy, SELLER)) if named is None else named
    experiment = Experiment(world, seller, horizon, **settings)
    experiment.policy.warn_if_not_private(settings)
    return experiment


def simulate(
    instance: str | Path | Instance,
    policy: Any,
    horizon: float,
    runs: float = 1,
    seed: int = 0,
    *,
    rounds: Iterable[float] | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Each run's regret curve: the columns `run`, `round` and cumulative `regret`, the warm-up included.

    `instance` is a model or market by name or file, or comes from `make_instance`. `policy` is a name, a
    file, or a Python class, function or object. `settings` are those of `regretlab simulate --set`.
    `rounds` lists the rounds to report: by default all up to a horizon of 1,000, and past that 1,000 evenly
    spaced ones and the powers of ten. docs/arena.md has the rest, and the limits of `engine="leap"`.
    """
    counts = validated(Counts, {"horizon": horizon, "runs": runs, "seed": seed})
    arena = Arena(instance, policy, counts.horizon, settings)
    wanted = arena.usual_rounds() if rounds is None else _chosen(rounds, counts.horizon)
    if counts.runs * len(wanted) > MOST_ROWS:
        raise InputError(f"the table would pass {MOST_ROWS:,} rows: ask for fewer runs, or fewer `rounds`")
    curves = [arena.run(counts.seed, index, wanted).regret for index in range(counts.runs)]
    return pd.DataFrame(
        {
            "run": np.repeat(np.arange(counts.runs), len(wanted)),
            "round": np.tile(np.array(wanted, np.int64 if wanted[-1] < 2**63 else float), counts.runs),
            "regret": np.concatenate(curves),
        }
    )


def _chosen(rounds: Iterable[float], horizon: int) -> list[int]:
    if isinstance(rounds, str) or not np.iterable(rounds):
        raise InputError(f"rounds: should list the rounds to report, such as [10, 100] (got {rounds!r})")
    wanted = sorted(set(validated(_Rounds, {"rounds": list(rounds)}).rounds))
    if wanted[-1] > horizon:
        raise InputError(f"rounds: should be at most the horizon, {horizon:,} (got {wanted[-1]:,})")
    return wanted
