"""Runs of the leap engine: each theorem's own policy, its regret against d, and the engine's own bias."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from regretlab.catalogue.model_policies import make_policy
from regretlab.parametric import leap, simulator
from regretlab.parametric.model import Instance
from regretlab.parametric.schedules import Schedule, appendix_a, equation_14
from regretlab.parametric.theorems import Guarantee, proposition_1, theorem_3
from regretlab.parametric.warm_up import exploration_of, with_warm_up

from ..common.cases import make_case
from ..common.data_sets import is_least_squares

THEOREM_3, PROPOSITION_1 = "cao-gao/theorem-3", "cao-gao/proposition-1"
STATEMENTS = {THEOREM_3: theorem_3, PROPOSITION_1: proposition_1}
WIDER = 1.25  # the radius of the near miss for the engines' agreement
Row = dict[str, Any]


def as_stated(
    statement: str, instance: Instance, horizon: int, delta: float
) -> tuple[Instance, Schedule, Guarantee]:
    """DOO with the statement's own radius and warm-up. Proposition 1 is about the exact problem."""
    promise = STATEMENTS[statement](instance.constants, float(horizon), delta, exploration_of(instance))
    warmed, is_exact = with_warm_up(instance, min(promise.warm_up, horizon)), statement == PROPOSITION_1
    plan = make_policy("doo", warmed, horizon, delta=delta)
    return warmed, plan._replace(radius=appendix_a if is_exact else equation_14, exact=is_exact), promise


def theorems(
    seed: int,
    statement: str,
    instance: str,
    settings: dict[str, Any],
    rival: str,
    horizons: list[int],
    delta: float,
    growth: float,
    replicates: range,
) -> pd.DataFrame:
    """The warm-up and the radius depend on the horizon, so each horizon has runs of its own."""
    case, rows = make_case(instance, **settings), []
    for horizon in horizons:
        warmed, plan, promise = as_stated(statement, case, horizon, delta)
        promised = promise._asdict() | {"trivial": case.constants.reward_bound * horizon}
        for replicate in replicates:
            names = seed, "regret", "theorems", statement, instance, horizon, replicate
            own = leap.run(warmed, plan, names, trace=True, growth=growth)
            other = leap.run(case, make_policy(rival, case, horizon), names, growth=growth)
            rows.append(
                {"statement": statement, "instance": instance, "rounds": float(horizon), **promised}
                | {"replicate": replicate, "regret": own.regret[0], "warmup": own.warmup_regret}
                | {"rival": other.regret[0], **_event(statement, case, promise, own)}
            )
    return pd.DataFrame(rows)


def _event(statement: str, case: Instance, promise: Guarantee, played: simulator.Played[leap.Leaps]) -> Row:
    """ℰₙ held in all rounds after the warm-up if `margin`, the least eigenvalue over its floor, is ≥ 1."""
    c, leaps = case.constants, played.trace
    decided = leaps.radii > 0
    if not decided.any():
        return {"margin": np.nan, "rooted": False}
    if statement == THEOREM_3:
        watched = leaps.inverses[decided][: None if c.hessian_f else 1]  # for a linear f, V only grows
        least, floor = 1 / np.linalg.eigvalsh(watched).max(), c.lambda_0
    else:  # of Σaaᵀ, which only grows
        explored = leaps.played[~decided]
        gram = (explored.T * leaps.lengths[~decided]) @ explored
        least, floor = np.linalg.eigvalsh(gram)[0], c.lambda_0 / c.slope_low
    outside = played.outcomes["outside"] and not is_least_squares(case)
    rooted = not (outside or played.outcomes["singular"] or played.outcomes["no_root"])
    return {"margin": least / max(floor, promise.threshold), "rooted": rooted}


def short_warm_up(
    seed: int, instance: str, horizons: list[int], delta: float, growth: float, replicates: range
) -> pd.DataFrame:
    """The radius (14) after the instance's own few rounds, which shows what Theorem 3's warm-up costs."""
    case = make_case(instance)
    plan = make_policy("doo", case, horizons[-1], delta=delta)._replace(radius=equation_14)
    rows = []
    for replicate in replicates:
        played = leap.run(case, plan, (seed, "regret", "short", instance, replicate), horizons, growth=growth)
        rows += [
            (instance, float(n), replicate, lost) for n, lost in zip(horizons, played.regret, strict=True)
        ]
    return pd.DataFrame(rows, columns=["instance", "rounds", "replicate", "regret"])


def dimensions(
    seed: int, instance: str, d: int, horizon: int, delta: float, growth: float, replicates: range
) -> pd.DataFrame:
    """With ‖θ*‖ = 1. For least squares the Newton step is exact, so refits can be few."""
    case = make_case(instance, theta=[d**-0.5] * d)
    stated = {statement: as_stated(statement, case, horizon, delta) for statement in STATEMENTS}
    warmed, doo, promise = stated[THEOREM_3]
    played = {statement: each[:2] for statement, each in stated.items()} | {
        "practical": (case, make_policy("doo", case, horizon, delta=delta)),
        "wide": (warmed, doo._replace(scale=d**0.5)),
    }
    rows = []
    for (series, (world, plan)), replicate in product(played.items(), replicates):
        names = seed, "regret", "dimensions", d, replicate
        own = leap.run(world, plan._replace(refit=1.0), names, trace=series in stated, growth=growth)
        event = _event(series, case, stated[series][2], own) if series in stated else {}
        rows.append({"series": series, "replicate": replicate, "regret": own.regret[0], **event})
    sizes = {"dimension": d, "rounds": float(horizon), "trivial": case.constants.reward_bound * horizon}
    return pd.DataFrame(rows).assign(**sizes, bound=promise.bound).astype({"rooted": float})


def engines(
    seed: int, instance: str, horizon: int, delta: float, growths: list[float], replicates: range
) -> pd.DataFrame:
    """DOO's regret after the warm-up, with the practical radius, under which noise sways its decisions."""
    case = make_case(instance)
    plan = make_policy("doo", case, horizon, delta=delta)

    def runs(replicate: int) -> Iterator[tuple[str, float, simulator.Played]]:
        names = seed, "regret", "engines", instance, replicate
        yield "step", 0.0, simulator.run(case, plan, (*names, "step"))
        yield "wider", leap.USUAL_GROWTH, leap.run(case, plan._replace(scale=WIDER), (*names, "wider"))
        for growth in growths:
            yield "leap", growth, leap.run(case, plan, (*names, growth), growth=growth)

    rows = [
        (instance, engine, growth, replicate, played.regret[0] - played.warmup_regret)
        for replicate in replicates
        for engine, growth, played in runs(replicate)
    ]
    return pd.DataFrame(rows, columns=["instance", "engine", "growth", "replicate", "regret"])


def bias(seed: int, instance: str, horizon: int, delta: float, growths: list[float]) -> pd.DataFrame:
    """One run of Theorem 3's policy at each growth. Its radius is so wide that the noise barely matters."""
    warmed, plan, _ = as_stated(THEOREM_3, make_case(instance), horizon, delta)
    rows = [(g, *leap.run(warmed, plan, (seed, "regret", "bias"), growth=g).regret) for g in growths]
    return pd.DataFrame(rows, columns=["growth", "regret"]).assign(rounds=float(horizon))
