"""The leap engine: the simulator for horizons that no loop over rounds can reach.

The policy chooses an action by its own `doo.decide`. A *leap* holds that action until det V has grown by the
factor 1 + growth, and draws all its responses as one sum. That is exact for a policy that decides only at
those times, and tends to Algorithm 1 as the growth falls. Counts of rounds are floats.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.compiled import formula, lean
from regretlab.counts import poisson
from regretlab.inputs import InputError
from regretlab.parametric import doo
from regretlab.parametric.bounds import choose, reward
from regretlab.parametric.links import Link, Noise
from regretlab.parametric.model import Instance, Model
from regretlab.parametric.numerics.entry import compiled_for
from regretlab.parametric.numerics.linalg import copy, norm_in
from regretlab.parametric.numerics.tallies import BY_ACTION, Full, Tallies
from regretlab.parametric.oracle import FitStatus, Knowledge, has_estimate
from regretlab.parametric.schedules import Schedule, as_played, for_machine, unit
from regretlab.parametric.sets import Belief
from regretlab.parametric.settings import MOST_STEPPED
from regretlab.parametric.simulator import MOST_STORED, Played, World, stops_for, summary

USUAL_GROWTH = 0.01
DRAWN_RESPONSES = 256  # of a leap's responses, where their sum has no law of its own
MOST_ROUNDING = 0.01  # as a share of the regret
TIE = 1e-14  # as a share of β_r: a listed action that loses less is tied with the best


class Pace(NamedTuple):
    growth: float  # of det V in a leap
    exploring_leaps: float


class Leaps(NamedTuple):
    """A row per leap: the rounds before it and in it, the policy's belief before it acted, and its action."""

    starts: Array
    lengths: Array
    estimates: Array
    inverses: Array
    radii: Array  # 0 while the policy explores
    played: Array

    @classmethod
    def empty(cls, instance: Instance, rows: int) -> "Leaps":
        d = instance.theta.size
        return cls(
            *(np.zeros((rows, *shape)) for shape in ((), (), (d,), (d, d), (), instance.actions.shape[1:]))
        )


def obstacle(instance: Instance, plan: Schedule) -> str:
    """Why holding an action for many rounds would not stand for this run, or nothing if it would."""
    if instance.redraws:
        return f"{instance.name} draws a new context or new actions in every round"
    if plan.sampling:
        return "thompson draws a new action at random in every round"
    if plan.agent:
        return "a Python policy has to be asked in every round"
    if plan.rule:
        return "a policy's file may choose at random or by the round"
    if plan.method:
        return "the likelihood set, or the policy's own state, changes with each response"
    is_narrow = plan.scale == 0 or (plan.radius is unit and plan.scale < instance.dispersion)
    if is_narrow and plan.learns_for > plan.explores_for:
        return "with a radius below the noise's scale, as greedy's is, each response can sway the action"
    return ""


def exploring_leaps(instance: Instance, growth: float) -> float:
    """How many random actions stand for a stretch of exploration: enough to reach every direction or arm."""
    return max(30 / min(growth, USUAL_GROWTH), 100.0 * max(instance.theta.size, len(instance.actions)))


def most_leaps(instance: Instance, plan: Schedule, growth: float, stops: int = 2) -> int:
    """Ample room: ln det V grows by about d ln N in all. It refuses a run that cannot leap, or be stored."""
    if reason := obstacle(instance, plan):
        raise InputError(f"engine=leap holds one action for many rounds, but {reason}: use engine=step")
    instance = _tallied(instance)
    learning = 3 * (instance.theta.size + 1) * (1 + math.log(plan.horizon)) / math.log1p(growth)
    most = int(min(plan.horizon, learning + stops * exploring_leaps(instance, growth)))
    if math.prod(instance.model.statistics.shape(instance, most)) > MOST_STORED:
        raise InputError("leap_growth: every leap is stored, and this run takes too many: use a larger one")
    return most


def run(
    instance: Instance,
    plan: Schedule,
    names: tuple[Any, ...],
    checkpoints: Sequence[int] = (),
    trace: bool = False,
    growth: float = USUAL_GROWTH,
) -> Played[Leaps]:
    """As `simulator.run`. It refuses a run in which rounding could show."""
    instance, stops = _tallied(as_played(instance, plan)), stops_for(instance, plan, checkpoints)
    most = most_leaps(instance, plan, growth, stops.size)
    world, known = World.of(instance, names), Knowledge.initial(instance, most)
    if instance.population is not None:
        world = world._replace(arrived=instance.population)
    regret, leaps = np.zeros(stops.size), Leaps.empty(instance, most if trace else 0)
    try:
        play = compiled_for(_play, instance.model)
        pace = Pace(float(growth), exploring_leaps(instance, growth))
        count, reached, best = play(for_machine(plan), known, world, pace, leaps, stops, regret)
    except Full:
        raise InputError(f"{instance.name}: V changes too wildly with θ to leap: use engine=step") from None
    played = summary(instance, plan, checkpoints, regret, known, Leaps(*(part[:count] for part in leaps)))
    if reached < stops[-1]:
        raise _too_long(
            instance, f"V is singular to 12 digits from round {reached:.0e} on", " or a wider radius"
        )
    continuum = instance.model.continuum
    if continuum and not len(instance.actions):  # in a finite set, the best action loses exactly 0
        blur = (continuum.shortfall + abs(best) * math.ulp(1.0)) * stops[-1]
        if blur > MOST_ROUNDING * regret[-1] and stops[-1] > MOST_STEPPED:
            raise _too_long(instance, f"rounding could be over {MOST_ROUNDING:.0%} of the regret")
    return played


def _too_long(instance: Instance, cause: str, remedy: str = "") -> InputError:
    return InputError(f"horizon: with this policy on {instance.name}, {cause}: use fewer rounds{remedy}")


def _tallied(instance: Instance) -> Instance:
    """Tallies keep each leap's residual apart. Normal equations would round the noise away."""
    if isinstance(instance.model.statistics, Tallies):
        return instance
    tallies = BY_ACTION if len(instance.actions) else Tallies()
    return replace(instance, model=replace(instance.model, statistics=tallies))


@lean
def _play(
    model: Model,
    plan: Schedule,
    known: Knowledge,
    world: World,
    pace: Pace,
    leaps: Leaps,
    stops: Array,
    regret: Array,
) -> tuple[int, float, float]:
    """Fill `regret` at the rounds `stops`, and `leaps` if it has room. Returns leaps, rounds, best reward."""
    theta, x, actions, a = world.theta, world.context, world.actions, world.action
    arrivals, noise, own = world.streams
    choose(model, Belief(theta, known.inverse, 0.0, False), x, actions, known.scratch, a)
    best, total, done, stop, count = reward(model, theta, x, a), 0.0, 0.0, 0, 0
    while stop < stops.size:
        n, failed = max(done + 1, np.nextafter(done, math.inf)), _failed_fits(known.fits)
        rho = doo.decide(model, plan, known, n, x, actions, own, a)
        if n > MOST_STEPPED and has_estimate(known.fits) and _failed_fits(known.fits) > failed:
            break
        left = stops[stop] - done
        rounds = min(left, max(1.0, np.floor(_length(model, plan, known, world, pace, n, stops[stop]))))
        loss = best - reward(model, theta, x, a)
        total += 0.0 if len(actions) and loss < TIE * plan.terms.constants.reward_bound else rounds * loss
        if count < leaps.radii.size:
            leaps.starts[count], leaps.lengths[count], leaps.radii[count] = done, rounds, rho
            copy(leaps.played[count], a)
            copy(leaps.estimates[count], known.estimate)
            for i in range(theta.size):
                copy(leaps.inverses[count, i], known.inverse[i])
        for observed in world.arrived:
            seen = rounds * _share(model, world)
            seen = seen if model.arrival_rate is None else poisson(seen, arrivals)
            mean = model.link.mean(model.predictor(theta, observed, a))
            doo.observe(
                model, plan, known, n, observed, a, _sum(model.link, mean, seen, world.noise, noise), seen
            )
        done, count = done + rounds, count + 1
        if rounds == left or done >= stops[stop]:
            done, regret[stop] = stops[stop], total
            stop += 1
    return count, done, best


@lean
def _failed_fits(fits: Array) -> int:
    return fits[FitStatus.SINGULAR.value] + fits[FitStatus.NO_ROOT.value]


@lean
def _share(model: Model, world: World) -> float:
    """How often a round brings each row of `world.arrived`, on average."""
    if model.arrival_rate is None:
        return 1.0
    return model.arrival_rate(world.context, world.action) / len(world.arrived)


@formula
def _length(
    model: Model, plan: Schedule, known: Knowledge, world: World, pace: Pace, n: float, stop: float
) -> float:
    """How long to hold the action. A random one's length may not depend on it, or some would weigh more."""
    if n <= plan.explores_for or not has_estimate(known.fits):
        return (stop if n <= plan.explores_for else n) / pace.exploring_leaps
    if n > plan.learns_for:
        return math.inf
    leverage, a = 0.0, world.action
    for x in world.arrived:
        slope = model.link.slope(model.predictor(known.estimate, x, a))
        leverage += slope * norm_in(known.inverse, model.predictor_gradient(known.estimate, x, a)) ** 2
    return pace.growth * min(n, 1 / (leverage * _share(model, world)))  # the radius grows even if V does not


@lean
def _sum(link: Link, mean: float, count: float, noise: Noise, rng: Generator) -> float:
    """Of `count` responses. Scaling up the deviation of the first few keeps the sum's mean and variance."""
    if link.respond_sum is not None:
        return link.respond_sum(mean, count, noise, rng)
    drawn, deviation = min(count, DRAWN_RESPONSES), 0.0
    for _ in range(int(drawn)):
        deviation += link.respond(mean, noise, rng) - mean
    return count * mean + math.sqrt(count / drawn) * deviation
