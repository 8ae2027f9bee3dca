"""The simulator: it alone knows θ*, draws the responses, and counts pseudo-regret."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.compiled import lean
from regretlab.inputs import InputError
from regretlab.parametric import agents, doo, rivals
from regretlab.parametric.bounds import choose, reward
from regretlab.parametric.design import Design
from regretlab.parametric.links import Noise
from regretlab.parametric.model import Function, Instance, Model
from regretlab.parametric.numerics.entry import compiled_for
from regretlab.parametric.numerics.linalg import copy
from regretlab.parametric.oracle import FitStatus, Knowledge, has_estimate
from regretlab.parametric.schedules import Schedule, as_played, for_machine, own_state, schedule_for
from regretlab.parametric.sets import Belief
from regretlab.parametric.settings import MOST_STEPPED
from regretlab.streams import stream
from regretlab.stretches import FIRST, Advance, Stretches, unwatched

MOST_STORED = 5 * 10**7  # numbers of history: 400 MB


class World(NamedTuple):
    theta: Array
    noise: Noise
    redraws: bool
    context: Array  # this round's, as are the next three
    actions: Array
    action: Array
    arrived: Array  # a row of context for each observation
    streams: tuple[Generator, ...]  # of the contexts, the noise and the policy

    @classmethod
    def of(cls, instance: Instance, names: tuple[Any, ...]) -> "World":
        theta, x, actions = (
            np.array(v, float, order="C") for v in (instance.theta, instance.context, instance.actions)
        )
        room = np.zeros((instance.most_arrivals, instance.observation_size))
        arrived = room if instance.model.arrivals else x.reshape(1, x.size)
        streams = tuple(stream(*names, purpose) for purpose in ("contexts", "noise", "policy"))
        noise = Noise(*map(float, instance.noise))
        return cls(theta, noise, instance.redraws, x, actions, np.zeros(actions.shape[1]), arrived, streams)


class Trace(NamedTuple):
    """A row per round: the policy's belief before it acted, and its action. Then a row per observation."""

    estimates: Array
    inverses: Array
    radii: Array
    fitted: Array
    played: Array
    seen: Array  # observations before the round
    contexts: Array
    actions: Array
    responses: Array

    @classmethod
    def empty(cls, instance: Instance, rounds: int) -> "Trace":
        d, width, most = instance.theta.size, instance.actions.shape[1], rounds * instance.most_arrivals
        by_round = np.zeros((rounds, d)), np.zeros((rounds, d, d)), np.zeros(rounds), np.zeros(rounds, bool)
        observed = np.zeros((most, instance.observation_size)), np.zeros((most, width)), np.zeros(most)
        return cls(*by_round, np.zeros((rounds, width)), np.zeros(rounds, np.int64), *observed)


class Totals(NamedTuple):
    """What the loop carries from one stretch of rounds to the next."""

    regret: float = 0.0
    best: float = 0.0  # the best reward on offer in the last round
    stops: int = 0  # passed so far
    seen: int = 0  # observations


Record = TypeVar("Record")


class Played(NamedTuple, Generic[Record]):
    regret: Array  # at each checkpoint, the warm-up included
    warmup_regret: float
    outcomes: dict[str, int]  # the fits that were irregular, by kind
    trace: Record


def run(
    instance: Instance,
    plan: Schedule,
    names: tuple[Any, ...],
    checkpoints: Sequence[int] = (),
    trace: bool = False,
    advance: Advance = unwatched,
) -> Played[Trace]:
    """One run. Runs with the same `names` (a seed first) share contexts and noise, whatever the policy."""
    instance, stops = as_played(instance, plan), stops_for(instance, plan, checkpoints)
    known = Knowledge.initial(instance, most_observations(instance, plan), own_state(instance, plan))
    regret, record = np.zeros(stops.size), Trace.empty(instance, int(plan.horizon) if trace else 0)
    world, totals = World.of(instance, names), Totals()
    if plan.agent:
        play: Function = agents.Match(instance, plan, world).play
    else:
        play = partial(compiled_for(_play, instance.model), for_machine(plan), known, world)
    for start, end in _stretches(plan):
        totals = Totals(*play(record, stops, regret, start, end, totals))
        advance((end - start) / plan.horizon)
    kept = Trace(*record[:-3], *(observed[: totals.seen] for observed in record[-3:]))
    return summary(instance, plan, checkpoints, regret, known, kept)


def _stretches(plan: Schedule) -> Iterator[tuple[int, int]]:
    """The pace of exploration says nothing of the rounds after it, which can be far slower."""
    horizon, explored = int(plan.horizon), int(min(plan.explores_for, plan.horizon))
    turn = explored if 2 * explored > FIRST else 0  # a short warm-up is not worth a call of its own
    yield from Stretches().between(0, turn)
    yield from Stretches().between(turn, horizon)


def stops_for(instance: Instance, plan: Schedule, checkpoints: Sequence[int]) -> Array:
    """The rounds at which regret is recorded. They include the end of exploration."""
    explored = np.clip([float(instance.warm_up), float(plan.explores_for)], 1, float(plan.horizon))
    stops = np.unique(np.array([*explored, *checkpoints, plan.horizon], float))
    if stops[0] < 1 or stops[-1] > float(plan.horizon):
        raise InputError(f"checkpoints should be rounds from 1 to {plan.horizon}")
    return stops


def summary(
    instance: Instance,
    plan: Schedule,
    checkpoints: Sequence[int],
    regret: Array,
    known: Knowledge,
    trace: Record,
) -> Played[Record]:
    """From the regret at each stop."""
    if not np.isfinite(regret).all():
        raise InputError(f"{instance.name}: the true reward is not finite for some context and action")
    wanted = np.array([instance.warm_up, *(checkpoints if len(checkpoints) else [plan.horizon])], float)
    found = regret[np.searchsorted(stops_for(instance, plan, checkpoints), wanted)]
    irregular = {kind.name.lower(): int(known.fits[kind]) for kind in FitStatus if kind != FitStatus.REGULAR}
    return Played(found[1:], found[0] if instance.warm_up else 0.0, irregular, trace)


def most_observations(instance: Instance, plan: Schedule) -> int:
    """How many a run may have to remember. It refuses a horizon or a history past the limit."""
    if plan.horizon > MOST_STEPPED:
        raise InputError(f"horizon: should be at most {MOST_STEPPED:,} round by round, so set engine=leap")
    most = int(plan.learns_for) * instance.most_arrivals
    shape = instance.model.statistics.shape(instance, most)
    if math.prod(shape) > MOST_STORED:
        rounds = MOST_STORED // (shape[1] * instance.most_arrivals)
        raise InputError(f"horizon: {instance.name} stores every observation, so use at most {rounds:,}")
    return most


def uniform_design(instance: Instance, size: int, names: tuple[Any, ...]) -> Design:
    """The first `size` observations of uniform play. A smaller design is the start of a larger one."""
    rounds = max(size, instance.warm_up)
    while True:  # a round may bring no observation
        trace = run(
            instance, rivals.uniform(instance, schedule_for(instance, rounds)), names, trace=True
        ).trace
        if len(trace.responses) >= size:
            return Design(trace.contexts[:size].copy(), trace.actions[:size].copy())
        rounds *= 2


@lean
def _play(
    model: Model,
    plan: Schedule,
    known: Knowledge,
    world: World,
    trace: Trace,
    stops: Array,
    regret: Array,
    start: int,
    end: int,
    before: Totals,
) -> tuple[float, float, int, int]:
    """Play rounds `start` + 1 to `end`. Fill `regret` at the `stops`, and the trace if it has room."""
    theta, x, actions, a = world.theta, world.context, world.actions, world.action
    contexts, noise, own = world.streams
    total, best, stop, seen = before
    for n in range(start + 1, end + 1):
        if model.new_round is not None and world.redraws:
            model.new_round(x, actions, contexts)
        if n == 1 or world.redraws:
            choose(model, Belief(theta, known.inverse, 0.0, False), x, actions, known.scratch, a)
            best = reward(model, theta, x, a)
        rho = doo.decide(model, plan, known, n, x, actions, own, a)
        total += best - reward(model, theta, x, a)
        if trace.radii.size:
            trace.radii[n - 1], trace.fitted[n - 1], trace.seen[n - 1] = rho, has_estimate(known.fits), seen
            copy(trace.played[n - 1], a)
            copy(trace.estimates[n - 1], known.estimate)
            for i in range(theta.size):
                copy(trace.inverses[n - 1, i], known.inverse[i])
        for k in range(1 if model.arrivals is None else model.arrivals(x, a, contexts, world.arrived)):
            observed = world.arrived[k]
            y = model.link.respond(model.link.mean(model.predictor(theta, observed, a)), world.noise, noise)
            doo.observe(model, plan, known, n, observed, a, y, 1.0)
            if seen < trace.responses.size:
                copy(trace.contexts[seen], observed)
                copy(trace.actions[seen], a)
                trace.responses[seen] = y
            seen += 1
        if n == stops[stop]:
            regret[stop] = total
            stop += 1
    return total, best, stop, seen
