"""The contract that every parametric model and policy keeps, built in or not.

A user's functions run as plain Python first, where a mistake has a line number, and then compiled.
"""

import math
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy import ndarray as Array

from regretlab.catalogue import model_files, radius_files, stateful_rules
from regretlab.catalogue.instances import INSTANCES, make_instance
from regretlab.catalogue.loading import explained, load
from regretlab.catalogue.model_policies import POLICIES, make_policy
from regretlab.catalogue.sampled_constants import derivative
from regretlab.inputs import InputError, unknown
from regretlab.parametric.bounds import reward
from regretlab.parametric.model import Function, Instance, sample_parameters
from regretlab.parametric.rivals import View
from regretlab.parametric.schedules import Schedule
from regretlab.parametric.simulator import Played, run
from regretlab.streams import stream

ROUNDS = 400  # after the warm-up
POINTS = 12
DRAWS = 4000
ERRORS = 6  # standard errors: a correct sampler is all but never refused
_vouched_for = set[object]()
Points = list[tuple[Array, Array]]


class _Broken(Exception):
    pass


def check(name_or_file: str | Path, on: Instance | None = None) -> list[str]:
    """The checks that a model passes, or a policy `on` an instance. A failure raises an InputError."""
    name = name_or_file
    if isinstance(name, str) and name not in {*INSTANCES, *POLICIES}:
        raise unknown("parametric instance or policy", name, [*INSTANCES, *POLICIES])
    try:
        with explained(name) if isinstance(name, Path) else nullcontext(), np.errstate(all="ignore"):
            if model_files.is_policy(name) if isinstance(name, Path) else name in POLICIES:
                usual = make_instance("logistic") if name in POLICIES else make_instance("linear", actions=8)
                return list(_policy_checks(name, on or usual))
            if isinstance(name, Path) and radius_files.is_radius(name) and not model_files.is_model(name):
                return list(_radius_checks(name))
            return list(_model_checks(name))
    except _Broken as failure:
        raise InputError(f"{name}: {failure}") from None


def vouch_for(file: Path, on: Instance | None = None) -> None:
    """Check a user's file before it is simulated, once for each version and each kind of instance."""
    kind = on and (on.model, on.theta.size, on.context.size, on.actions.shape)
    if (key := (load(file), kind)) not in _vouched_for:
        check(file, on)
        _vouched_for.add(key)


def checked_instance(file: Path, **settings: object) -> Instance:
    vouch_for(file)
    return make_instance(file, **settings)


def checked_policy(file: Path, instance: Instance, doo: Schedule) -> Schedule:
    vouch_for(file, instance)
    return POLICIES.find(file)(instance, doo)


def _require(holds: object, failure: str) -> None:
    if not holds:
        raise _Broken(failure)


def _model_checks(name: str | Path) -> Iterator[str]:
    instance = make_instance(name)
    model = instance.model
    if isinstance(name, Path):
        observed = decided = model_files.sample_points(name, POINTS)
        again = model_files.sample_points(name, POINTS)
        same = all(np.array_equal(np.hstack(p), np.hstack(q)) for p, q in zip(observed, again, strict=True))
        _require(same, "draw_context and draw_actions should draw from `rng` alone")
    else:
        trace = _run(instance, "uniform").trace
        observed = list(zip(trace.contexts[:POINTS], trace.actions[:POINTS], strict=True))
        decided = [(instance.context, a) for a in trace.played[:POINTS]]
    functions = [("predictor", model.predictor, model.predictor_gradient, observed)]
    if model.reward and model.reward_gradient:
        functions.append(("reward", model.reward, model.reward_gradient, decided))
    for label, function, gradient, points in functions:
        _check_gradient(instance, label, function, gradient, points)
    yield "values and gradients are finite, repeatable and of the right shape"

    predictions = [float(model.predictor(instance.theta, x, a)) for x, a in observed]
    for z in predictions:
        slope, numeric = model.link.slope(z), derivative(lambda v: model.link.mean(v[0]), np.array([z]))[0]
        _require(
            _close(slope, numeric),
            f"link_slope({z:.3g}) is {slope:.4g}; finite differences give {numeric:.4g}",
        )
        _require(slope > 0, f"link should increase, and at {z:.3g} it does not")
    yield "gradients agree with finite differences"

    if isinstance(name, Path) and hasattr(load(name), "draw_response"):
        for z in (min(predictions), max(predictions)):
            _check_responses(instance, load(name).draw_response, z)
        yield "responses have the model's mean and variance"

    first = _repeatable_run(instance, "doo")
    _require(
        first.trace.fitted[-1],
        f"no estimate after {len(first.trace.fitted)} rounds: check that ACTIONS identify θ, "
        "and set START to a θ where predictor_gradient is not zero",
    )
    if isinstance(name, Path):
        _check_compiled(instance, first)
    yield "it compiles, the oracle finds an estimate, and the same seed gives the same run"
    if isinstance(name, Path) and model.extreme_reward:
        yield "the reward moves one way with a predictor that is linear in θ, so doo-exact can run"


def _close(value: Array | float, numeric: Array | float) -> bool:
    return bool(np.max(np.abs(value - numeric)) <= 1e-6 + 1e-4 * np.max(np.abs(numeric)))


def _check_gradient(
    instance: Instance, name: str, function: Function, gradient: Function, points: Points
) -> None:
    """At parameters between θ* and the edge of Θ."""
    others = sample_parameters(instance.region, instance.theta.size, len(points), stream(0, "contract"))
    for theta, (x, a) in zip((instance.theta + others) / 2, points, strict=True):
        before = np.hstack([theta, x, a])
        first, second = (np.hstack([function(theta, x, a), gradient(theta, x, a)]) for _ in range(2))
        _require(np.array_equal(before, np.hstack([theta, x, a])), f"{name} should not change its arguments")
        _require(first.size == 1 + theta.size, f"{name}_gradient should have an entry for each of θ")
        _require(np.isfinite(first).all(), f"{name} or its gradient is not finite at θ = {theta.round(3)}")
        _require(np.array_equal(first, second), f"{name} and its gradient should not be random")
        numeric = derivative(function, theta, x, a)
        worst = np.argmax(np.abs(first[1:] - numeric))
        _require(
            _close(first[1:], numeric),
            f"{name}_gradient gives {first[1 + worst]:.4g} in entry {worst}, where finite differences "
            f"of {name} give {numeric[worst]:.4g} (θ = {theta.round(3)}, a = {a.round(3)})",
        )


def _check_responses(instance: Instance, draw: Function, z: float) -> None:
    link = instance.model.link
    mean, variance = link.mean(z), link.slope(z) if link.is_variance else instance.noise.sigma**2
    draws, again = ([draw(mean, rng) for _ in range(DRAWS)] for rng in (stream(0, "y"), stream(0, "y")))
    scalar = all(isinstance(y, int | float | np.number | np.bool_) for y in draws)
    _require(scalar and np.isfinite(draws).all(), "draw_response should return one finite number")
    _require(draws == again, "draw_response should draw from `rng` alone")
    errors = np.array(draws, dtype=float) - mean
    spread = np.mean(errors**2)
    _require(
        abs(errors.mean()) <= ERRORS * math.sqrt(max(variance, spread) / DRAWS),
        f"draw_response averages {mean + errors.mean():.4g} when its mean should be {mean:.4g}",
    )
    slack = ERRORS * np.std(errors**2) / math.sqrt(DRAWS) + 1e-6 * variance
    if not link.is_variance:
        _require(spread <= variance + slack, f"draw_response has deviation {spread**0.5:.3g}: raise SIGMA")
    elif DRAWS * variance > 100:  # rarer events leave the variance unmeasured
        _require(
            abs(spread - variance) <= slack,
            f"draw_response has variance {spread:.3g} where link_slope is {variance:.3g}. They should agree; "
            "for other noise, move the link into the predictor and define SIGMA",
        )


def _check_compiled(instance: Instance, result: Played) -> None:
    """V⁻¹ at the first fit depends on the compiled f, ∇f and φ′, so plain Python must reproduce it."""
    model, trace = instance.model, result.trace
    n = int(np.argmax(trace.fitted))
    rows = [(trace.estimates[n], x, a) for x, a in zip(trace.contexts[:n], trace.actions[:n], strict=True)]
    gradients = np.array([model.predictor_gradient(*row) for row in rows])
    slopes = np.array([model.link.slope(model.predictor(*row)) for row in rows])
    product = (gradients.T * slopes) @ gradients @ trace.inverses[n]
    _require(np.allclose(product, np.eye(len(product)), atol=1e-3), "compiled and plain Python disagree")


def _policy_checks(name: str | Path, on: Instance) -> Iterator[str]:
    instance = replace(on.on_grid(), warm_up=min(on.warm_up, ROUNDS))
    is_python = isinstance(name, Path) and not model_files.is_compiled_policy(name)
    if isinstance(name, Path) and not is_python:
        _try_in_python(name, instance)
    played = _repeatable_run(instance, name).trace.played
    on_offer = (played[:, None] == instance.actions).all(2).any(1).all()
    _require(on_offer or instance.redraws, "it plays an action not on offer")
    yield f"it {'runs' if is_python else 'compiles'}, and plays only the actions on offer"
    yield "the same seed gives the same run"


def _try_in_python(name: Path, instance: Instance) -> None:
    make_policy(name, instance, instance.warm_up + ROUNDS)  # refuses functions with other arguments
    rng, actions, theta = stream(0, "contract"), instance.actions, instance.theta
    rewards = np.array([reward(instance.model, theta, instance.context, a) for a in actions])
    horizon = instance.warm_up + ROUNDS
    module, is_stateful = load(name), stateful_rules.keeps_state(load(name))
    state = [stateful_rules.first_state(module, instance, horizon)] if is_stateful else []

    def observe(a: Array) -> None:
        if is_stateful and hasattr(module, "observe"):
            model = instance.model
            x = instance.context if instance.population is None else instance.population[0]
            y = model.link.respond(model.link.mean(model.predictor(theta, x, a)), instance.noise, rng)
            module.observe(*state, a.copy(), y, x.copy())

    for n in range(instance.warm_up):
        observe(actions[n % len(actions)])
    for n in range(instance.warm_up + 1, horizon):
        belief = theta.copy(), np.eye(theta.size) / n, 1.0, rewards.copy(), np.full(len(actions), n**-0.5)
        choice = module.choose(*state, View(n, horizon, instance.context, actions, *belief), rng)
        valid = isinstance(choice, int | np.integer) and 0 <= choice < len(actions)
        _require(valid, f"choose should return the index of a row of view.actions, not {choice!r}")
        observe(actions[choice])


def _radius_checks(file: Path) -> Iterator[str]:
    instance = make_instance("linear", actions=8)
    schedule = make_policy("doo", instance, instance.warm_up + ROUNDS, radius=file)
    yield "it is positive, finite and repeatable, and leaves its view as it was"
    run(instance, schedule, (0, "contract"))
    yield "it compiles, and DOO runs with it"


def _run(instance: Instance, policy: str | Path) -> Played:
    schedule = make_policy(policy, instance, instance.warm_up + ROUNDS)
    return run(instance, schedule, (0, "contract"), trace=True)


def _repeatable_run(instance: Instance, policy: str | Path) -> Played:
    first, second = _run(instance, policy), _run(instance, policy)
    _require(all(map(np.array_equal, first.trace, second.trace)), "two runs differ: draw from `rng` alone")
    return first
