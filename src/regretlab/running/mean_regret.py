"""A policy's mean regret over independent runs, on a model or in a market."""

import math
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from regretlab.kernel_cache import Cached
from regretlab.running.curves import Arena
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
    arena = Arena(instance, policy, horizon, settings)
    report: dict[str, Any] = {"grid_actions": arena.grid_actions} if arena.grid_actions else {}
    played = (arena.run(seed, index, advance=advance) for index in runs)
    rows = ({"regret": each.regret[0], **each.totals} for each in played)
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
