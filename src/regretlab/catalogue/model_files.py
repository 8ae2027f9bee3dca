"""A model or a policy from a user's own file. docs/own-model.md describes both."""

import inspect
import math
from dataclasses import replace
from functools import cache, partial
from logging import getLogger
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, Literal

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator
from pydantic import AfterValidator, Field

from regretlab.catalogue import exact_bounds, python_policies, stateful_rules
from regretlab.catalogue.loading import UserFile, adopt, explained, load
from regretlab.catalogue.sampled_constants import POINTS, sampled_constants
from regretlab.catalogue.unrolling import for_kernels
from regretlab.compiled import formula, guarded
from regretlab.inputs import InputError, Number, Positive, Strict, validated
from regretlab.parametric.links import IDENTITY, Link, Noise, integral_of
from regretlab.parametric.model import GRID_ACTIONS, Constants, Function, Instance, Model, Region, ball_around
from regretlab.parametric.models.action_range import on_range
from regretlab.parametric.numerics.linalg import copy
from regretlab.parametric.numerics.tallies import BY_ACTION, Tallies
from regretlab.parametric.oracle import contains
from regretlab.parametric.schedules import Schedule, handed_over
from regretlab.parametric.settings import (
    MOST_ACTIONS,
    GaussianSettings,
    InstanceSettings,
    Scale,
    Theta,
    WarmUp,
)
from regretlab.registry import label
from regretlab.saving import saved_as_call
from regretlab.streams import stream

REQUIRED = ("THETA", "predictor", "predictor_gradient")
PAIRS = (("reward", "reward_gradient"), ("link", "link_slope"))
RIVALS = (("link", "SIGMA"), ("THETA_BOUND", "THETA_RANGE"), ("draw_actions", "ACTION_RANGE"))
OF_THETA = ("predictor", "predictor_gradient", "reward", "reward_gradient")
ARGUMENTS = {
    **dict.fromkeys(OF_THETA, ("theta", "x", "a")),
    **dict.fromkeys(("link", "link_slope"), ("z",)),
    **dict.fromkeys(("draw_context", "draw_actions"), ("rng",)),
    "draw_response": ("mean", "rng"),
    "choose": ("view", "rng"),
}


def _increasing(limits: tuple[float, float]) -> tuple[float, float]:
    if not 0 < limits[1] - limits[0] < math.inf:
        raise ValueError("should be (low, high) with low < high")
    return limits


class _Definitions(Strict):
    """The constants that a model's file may define."""

    THETA: Theta
    SIGMA: Scale | None = None
    TAU: WarmUp = 100
    START: Theta | None = None
    THETA_BOUND: Positive | None = None
    THETA_RANGE: tuple[Number, Number] | None = None
    ACTION_RANGE: Annotated[tuple[Number, Number], AfterValidator(_increasing)] | None = None
    CONSTANTS: dict[Literal[Constants._fields[2:]], Annotated[Number, Field(ge=0)]] = {}  # type: ignore[valid-type]


INTERFACE = (*_Definitions.model_fields, "ACTIONS", *ARGUMENTS)


def is_model(file: Path) -> bool:
    return any(hasattr(load(file), name) for name in ("THETA", "predictor", "predictor_gradient"))


def is_policy(file: Path) -> bool:
    is_python = python_policies.defines(load(file), python_policies.LEARNER) and not is_model(file)
    return is_python or is_compiled_policy(file)


def is_compiled_policy(file: Path) -> bool:
    """Beside a policy's class, a `choose` that does not take a rule's arguments is only a helper."""
    module = load(file)
    if not python_policies.defines(module, python_policies.LEARNER):
        return hasattr(module, "choose")
    plain: Any = getattr(choose := getattr(module, "choose", None), "py_func", choose)
    return inspect.isfunction(plain) and plain.__code__.co_argcount == 2 + hasattr(module, "start")


def settings_and_builder(file: Path) -> tuple[type[Strict], Function]:
    """σ can be set unless the file draws its own responses."""
    settings = InstanceSettings if hasattr(load(file), "draw_response") else GaussianSettings
    return settings, partial(_instance, file)


def _instance(file: Path, settings: InstanceSettings) -> Instance:
    module = load(file)
    _adopt(module)
    declared = _declared(module, file)
    theta, d = np.array(settings.theta or declared.THETA), len(declared.THETA)
    start = np.array(declared.START or [sum(declared.THETA_RANGE or ()) / 2] * d)
    if theta.size != d or start.size != d:
        raise InputError(f"{file}: theta and START should each have {d} entries, as THETA has")
    region = Region(declared.THETA_BOUND or ball_around(theta))
    if declared.THETA_RANGE:
        region = Region(math.inf, *declared.THETA_RANGE)
    if not contains(region, theta):
        raise InputError(f"{file}: θ = {theta} lies outside Θ: widen THETA_BOUND or THETA_RANGE")
    sigma = settings.sigma if "sigma" in settings.model_fields_set else declared.SIGMA  # type: ignore[attr-defined]
    with explained(file), np.errstate(all="ignore"):
        actions, points = _actions(module, file), sample_points(file, POINTS)
        _check_shapes(module, file, theta, points)
        _warn_of_range(module)
        instance = Instance(
            label(file),
            _model(module, file.resolve(), (d, points[0][0].size, actions.shape[1])),
            theta,
            actions[:0] if declared.ACTION_RANGE else actions,
            Constants(d, 1.0, 1.0, 1.0, 1.0),
            region,
            settings.warm_up(declared.TAU),
            start,
            Noise(sigma or 1.0),
            context=points[0][0],
            redraws=hasattr(module, "draw_context") or hasattr(module, "draw_actions"),
        )
        constants = sampled_constants(instance, points)._replace(**declared.CONSTANTS)  # type: ignore[arg-type]
    if not np.isfinite(constants).all():
        raise InputError(f"{file}: the model is not finite on all of Θ: narrow THETA_BOUND or THETA_RANGE")
    return replace(instance, constants=constants)


def sample_points(file: Path, count: int) -> list[tuple[Array, Array]]:
    """Pairs (x, a), from the file's plain Python. The actions run through the set, from first to last."""
    return _sample_points(load(file), file, count)


def _sample_points(module: ModuleType, file: Path, count: int) -> list[tuple[Array, Array]]:
    actions, rng = _actions(module, file), stream(0, "points")
    points: list[tuple[Array, Array]] = []
    for index in np.linspace(0, len(actions) - 1, count).round().astype(int):
        x = module.draw_context(rng) if hasattr(module, "draw_context") else np.zeros(0)
        offered = module.draw_actions(rng) if hasattr(module, "draw_actions") else actions
        if not _is_array(x, points[0][0].shape if points else (np.size(x),)):
            raise InputError(f"{file}: draw_context should return a finite 1-D array, always of one length")
        if not _is_array(offered, actions.shape):
            raise InputError(f"{file}: draw_actions should return a finite array of shape {actions.shape}")
        points.append((x.astype(float), offered[index].astype(float)))
    return points


def policy_from(file: Path) -> Function:
    """DOO's schedule, with the file's `choose` in place of (DOO), or handed over to its class."""
    if not is_policy(file):
        raise InputError(
            f"{file}: a parametric policy must define choose(view, rng), or a class with decide and observe"
        )
    if not is_compiled_policy(file):
        make = python_policies.maker_in(load(file), "decide")
        return lambda instance, doo: handed_over(doo, make)
    _adopt(load(file))
    _check_arguments(load(file), file)
    return partial(_with_rule, load(file))


def _with_rule(module: UserFile, instance: Instance, doo: Schedule) -> Schedule:
    if stateful_rules.keeps_state(module):
        doo = doo._replace(method=stateful_rules.method_for(module, instance, doo.horizon))
    return doo._replace(rule=rule_of(module))


@cache
def rule_of(module: UserFile) -> Function:
    _adopt(module)
    return guarded(module.choose)


def _adopt(module: UserFile) -> None:
    of_a_policy = tuple(stateful_rules.ARGUMENTS) if stateful_rules.keeps_state(module) else ("choose",)
    adopt(module, _interface(module) if hasattr(module, "THETA") else of_a_policy)


def _interface(module: ModuleType) -> tuple[str, ...]:
    """Beside ACTIONS, an ACTION_RANGE is the file's own, as in `np.linspace(*ACTION_RANGE, 50)`."""
    return tuple(name for name in INTERFACE if name != "ACTION_RANGE" or not hasattr(module, "ACTIONS"))


def _check_arguments(module: ModuleType, file: Path) -> None:
    arguments = ARGUMENTS | (stateful_rules.ARGUMENTS if stateful_rules.keeps_state(module) else {})
    for name in sorted(arguments.keys() & vars(module)):
        function, wanted = getattr(module, name), arguments[name]
        if not callable(function) or (
            inspect.isfunction(function) and function.__code__.co_argcount != len(wanted)
        ):
            other = ", or with start (state, view, rng)" if name == "choose" else ""
            raise InputError(f"{file}: {name} should take ({', '.join(wanted)}){other}")


def _declared(module: ModuleType, file: Path) -> _Definitions:
    _check_arguments(module, file)
    names = {name: getattr(module, name) for name in _interface(module) if hasattr(module, name)}
    wanted = [*REQUIRED, *(name for pair in PAIRS if names.keys() & pair for name in pair)]
    wanted += [] if "ACTION_RANGE" in names else ["ACTIONS"]
    wanted.append("draw_response" if names.keys() & {"link", "draw_response"} else "SIGMA")
    if "draw_response" in names and "link" not in names:
        wanted.append("SIGMA")
    if missing := [name for name in wanted if name not in names]:
        raise InputError(f"{file}: this model must also define {', '.join(missing)}")
    for one, other in RIVALS:
        if one in names and other in names:
            raise InputError(f"{file}: define {one} or {other}, not both")
    given = {key: names[key] for key in _Definitions.model_fields if key in names}
    plain = {key: value.tolist() if isinstance(value, np.ndarray) else value for key, value in given.items()}
    return validated(_Definitions, plain, label(file))


def _actions(module: ModuleType, file: Path) -> Array:
    """Those that the file lists, or a grid of its range."""
    if limits := _declared(module, file).ACTION_RANGE:
        return np.linspace(*limits, GRID_ACTIONS)[:, None]
    problem = InputError(f"{file}: ACTIONS should be finite numbers, a row for each of 1 to {MOST_ACTIONS:,}")
    try:
        actions = np.array(module.ACTIONS, dtype=float, order="C")
    except (TypeError, ValueError):
        raise problem from None
    if actions.ndim not in (1, 2) or not actions.size or len(actions) > MOST_ACTIONS:
        raise problem
    if not np.isfinite(actions).all():
        raise problem
    return actions.reshape(len(actions), -1)


@cache
def _warn_of_range(module: UserFile) -> None:
    """THETA_RANGE and a market's PRICES are (low, high), so a pair here looks like a range too."""
    given = getattr(module, "ACTIONS", None)
    if isinstance(given, tuple | list) and np.shape(given) == (2,) and given[0] < given[1]:
        low, high = given
        getLogger(__name__).warning(
            f"warning: {module.__file__}: ACTIONS = {given} is two actions, and not a range. For a range "
            f"write ACTION_RANGE = ({low}, {high}), for a grid np.linspace({low}, {high}, 50), and for just "
            f"these two np.array([{low}, {high}])"
        )


def _is_array(value: Any, shape: tuple[int, ...]) -> bool:
    kinds = np.ndarray if shape else (int, float, np.number, np.bool_)
    return isinstance(value, kinds) and np.shape(value) == shape and bool(np.isfinite(value).all())


def _check_shapes(module: ModuleType, file: Path, theta: Array, points: list[tuple[Array, Array]]) -> None:
    """Compiled code checks no bounds, so a gradient of the wrong length must never reach them."""
    for x, a in points:
        for name in (*OF_THETA, "link", "link_slope"):
            if not hasattr(module, name):
                continue
            function = getattr(module, name)
            arguments = (theta, x, a) if name in OF_THETA else (module.predictor(theta, x, a),)
            shape = theta.shape if name.endswith("gradient") else ()
            if not _is_array(function(*arguments), shape):
                wanted = f"a NumPy array of {theta.size} finite numbers" if shape else "one finite number"
                raise InputError(f"{file}: {name} should return {wanted}")


@saved_as_call
def _model(module: UserFile, file: Path, sizes: tuple[int, int, int]) -> Model:
    _adopt(module)  # a saved model comes here first
    functions = {
        name: for_kernels(getattr(module, name), sizes) for name in OF_THETA if hasattr(module, name)
    }
    new_round, declared = _new_round(module), _declared(module, file)
    tallies = Tallies() if new_round or declared.ACTION_RANGE else BY_ACTION
    model = Model(_link(module, file), statistics=tallies, **functions, new_round=new_round, files=(file,))  # type: ignore[arg-type]
    points = _sample_points(module, file, exact_bounds.POINTS)
    model = exact_bounds.solved_if_possible(model, np.array(declared.THETA), points)
    return on_range(model, *declared.ACTION_RANGE) if declared.ACTION_RANGE else model


def _link(module: ModuleType, file: Path) -> Link:
    if not hasattr(module, "draw_response"):
        return IDENTITY
    draw = module.draw_response

    @formula
    def respond(mean: float, noise: Noise, rng: Generator) -> float:
        return 1.0 * draw(mean, rng)

    if hasattr(module, "link"):
        anchor = float(module.predictor(np.array(module.THETA, float), *_sample_points(module, file, 1)[0]))
        cumulant = integral_of(module.link, module.link_slope, anchor)
        return Link(module.link, module.link_slope, cumulant, respond, is_variance=True)
    return replace(IDENTITY, respond=respond, respond_sum=None)


def _new_round(module: ModuleType) -> Function | None:
    draw_context, draw_actions = (getattr(module, name, None) for name in ("draw_context", "draw_actions"))

    @guarded
    def new_round(x: Array, actions: Array, rng: Generator) -> None:
        if draw_context is not None:
            drawn = draw_context(rng)
            for i in range(x.size):
                x[i] = drawn[i]
        if draw_actions is not None:
            offered = draw_actions(rng)
            for k in range(len(actions)):
                copy(actions[k], offered[k])

    return new_round if draw_context or draw_actions else None
