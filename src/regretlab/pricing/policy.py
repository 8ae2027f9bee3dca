"""What a pricing policy is: its settings, a starting state, and two kernels."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from regretlab.compiled import Cached
from regretlab.inputs import Positive, Strict

Epsilon = Annotated[Positive, Field(ge=1e-9, le=1e9)]


class PolicySettings(Strict):
    """ε bounds the total budget. A policy that is not private ignores it."""

    epsilon: Epsilon = 1.0


class Leap(NamedTuple):
    """The two kernels by which the leap engine drives one cube of a quadrisection policy."""

    absorb: Any  # (state, cycles, sums[2, 5], rng): take in `cycles` rounds of each price at once
    review: Any  # (state, rounds): run the cut test


@dataclass(frozen=True)
class Policy:
    """Rounds t count from 0, x holds the customer's features, and `rng` is the policy's own stream.

    The state is an array or a (named) tuple of numbers, arrays and such tuples; the kernels change its
    arrays in place.
    """

    name: str
    settings: type[PolicySettings]
    start: Callable[..., Any]  # plain Python: (declared, horizon, settings) → state
    offer: Any  # kernel: (state, t, x, rng) → price
    observe: Any  # kernel: (state, t, x, sale, rng) → None
    leap: Leap | None = None


def assembled(kernel: Any, *parts: Any) -> Cached:
    """A kernel built around module-level functions, cached under their names and sources."""
    functions = [inspect.unwrap(part) for part in parts]
    return Cached(
        kernel,
        variant=" ".join(f"{f.__module__}.{f.__qualname__}" for f in functions),
        modules=[f.__module__ for f in functions],
        files=[Path(f.__code__.co_filename) for f in functions],
    )


def machine_code(cached: Cached, *arguments: Any) -> Any:
    """Numba's compile result. Its `entry_point` trusts the types of its arguments.

    Looking up the type of a policy's state takes longer than a short run.
    """
    dispatcher: Any = cached.compiled_for(*arguments)
    (result,) = dispatcher.overloads.values()
    return result
