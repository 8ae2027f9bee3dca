"""A policy's mean regret over independent runs, on a model or in a market."""

import math
import time
from collections.abc import Iterable, Mapping
from logging import getLogger
from pathlib import Path
from typing import Any

import pandas as pd

from regretlab.catalogue.families import is_parametric
from regretlab.kernel_cache import Cached
from regretlab.registry import label
from regretlab.running.parametric import runner
from regretlab.running.pricing import Experiment
from regretlab.stretches import Advance, unwatched


def mean_regret(
    instance: str | Path,
    policy: str | Path,
    horizon: int,
    settings: Mapping[str, object],
    seed: int,
    runs: Iterable[int],
    advance: Advance = unwatched,
) -> dict[str, Any]:
    """Pseudo-regret, its standard error, its part from the warm-up, and the count of each irregular fit."""
    streams = ((seed, "simulate", label(instance), index) for index in runs)
    report: dict[str, Any] = {}
    if is_parametric(instance):
        run = runner(instance, policy, horizon, settings)
        if run.on_grid:
            report["grid_actions"] = count = len(run.instance.actions)
        if run.on_grid and not run.options.grid:
            getLogger(__name__).warning(
                f"note: {label(policy)} cannot search all the actions of {label(instance)}, so it plays a "
                f"grid of {count} and is scored against the best of those. To compare another policy with "
                "it, give that one --set grid=true"
            )
        rows = (
            {"regret": each.regret[0], "warmup": each.warmup_regret}
            | {f"fits_{kind}": count for kind, count in each.outcomes.items()}
            for each in (run(names, advance) for names in streams)
        )
    else:  # each run samples its own cubes, so the standard error includes that sampling
        experiment = Experiment(instance, policy, horizon, **settings)
        experiment.policy.warn_if_not_private(settings)
        outcomes = (experiment.run(*names, advance=advance) for names in streams)
        rows = ({"regret": each.regret, "warmup": 0.0, "best": each.best_revenue} for each in outcomes)
    started = time.process_time() - Cached.compile_seconds
    table = pd.DataFrame(rows)
    seconds = time.process_time() - Cached.compile_seconds - started
    report |= {
        "regret": table.regret.mean(),
        "regret_se": table.regret.std() / math.sqrt(len(table)) if len(table) > 1 else None,
        "warmup_regret": table.warmup.mean(),
    }
    if "best" in table:
        best = table.best.sum()
        report["percent_regret"] = 100 * table.regret.sum() / best if best > 0 else None
    return {
        **report,
        "seconds": seconds,
        **{fit: int(table[fit].sum()) for fit in table.filter(like="fits_")},
    }
