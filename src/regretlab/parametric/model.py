"""The paper's general model, Y = φ(f_θ(x, a)) + noise with reward r(x, a; θ), and an instance of one.

θ, a context x and an action a are vectors of floats. A model's functions are compiled: see `compiled`.
"""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from regretlab.compiler import Static
from regretlab.parametric.links import Link, Noise
from regretlab.saving import Saved

Function = Callable[..., Any]
GRID_ACTIONS = 64


@dataclass(frozen=True)
class Statistics(Static):
    """What a model keeps of its observations, in one two-dimensional array."""

    shape: Function  # (instance, most records) → the array's shape
    remember: Function  # (model, memory, index of this record, x, a, ΣY, the count of responses)
    # (model, memory, records, θ, score, V): adds Σ(y − φ(f))∇f and Σφ′∇f∇fᵀ. Where the model has a `method`,
    # it returns the loss Σ b(f) − yf, for the link's cumulant b.
    moments: Function


@dataclass(frozen=True)
class Continuum(Static):
    """An infinite action set."""

    draw: Function  # (a, rng): fills a uniformly
    optimistic: Function  # (belief, x, scratch, a): fills a with the solution of DOO
    grid: Function  # (count, length of a) → rows of actions, for a policy that needs a finite set
    is_exact: bool = True  # whether `optimistic` solves the exact problem as well as the linearised one
    shortfall: float = 0.0  # the reward that `optimistic` may leave, beyond rounding


@dataclass(frozen=True)
class Method(Static):
    """What a policy with a state of its own, `known.own`, adds to Algorithm 1's loop."""

    start: Function  # plain Python: (instance, schedule) → the state, an array or a tuple that holds arrays
    observe: Function  # (model, schedule, known, x, a, y): in place of `oracle.record`, which it may call
    decide: Function | None = None  # with the arguments and result of `doo.decide`, in place of lines 3 and 4
    searches_continuum: bool = False  # if the context is fixed. Otherwise it plays on a grid


@dataclass(frozen=True)
class Model(Static):
    link: Link
    predictor: Function  # (θ, x, a) → f
    predictor_gradient: Function  # (θ, x, a) → ∇f
    statistics: Statistics  # `Tallies` serve any model
    reward: Function | None = None  # (θ, x, a) → r; by default the mean response
    reward_gradient: Function | None = None
    extreme_reward: Function | None = None  # (θ̂, V⁻¹, ±ρ, x, a) → the exact maximum or minimum in (UQ)
    continuum: Continuum | None = None  # serves an instance that lists no actions
    new_round: Function | None = None  # (x, actions, rng): redraws the context or the actions in place
    arrivals: Function | None = None  # (x, a, rng, rows) → how many observations' contexts it has filled in
    arrival_rate: Function | None = None  # (x, a) → their Poisson mean; each is a uniform row of `population`
    exact_rank: Function | None = None  # orders actions as `extreme_reward` does, where that saturates
    rule: Function | None = None  # a schedule's, placed here to be compiled with the model
    method: Method | None = None  # likewise
    files: tuple[Path, ...] = ()  # a user's sources
    why_inexact: str = ""  # why a user's model has no `extreme_reward`


class Constants(NamedTuple):
    """The constants of Assumptions 1 to 4."""

    dimension: int
    sigma: float  # the noise is σ-sub-Gaussian
    kappa_f: float  # sup ‖∇f‖
    theta_bound: float  # β_Θ
    reward_bound: float  # β_r, once the reward is shifted to be non-negative
    alpha: float = 1.0
    slope_low: float = 1.0  # inf φ′
    slope_high: float = 1.0  # sup φ′
    hessian_f: float = 0.0
    hessian_r: float = 0.0
    mu: float = 1.0
    lambda_0: float = 1.0
    hbar: float = 0.0  # Assumption 4's ħ: how far the reward may move where f does not
    link_curvature: float = 0.0  # sup |φ″|


class Exploration(NamedTuple):
    """Corollary 3's bounds on the least eigenvalue of E[∇f∇fᵀ] under the warm-up's random actions."""

    low: float
    high: float


class Region(NamedTuple):
    """Θ: the vectors within `radius` of zero whose entries lie from `low` to `high`."""

    radius: float = math.inf
    low: float = -math.inf
    high: float = math.inf


def sample_parameters(region: Region, d: int, count: int, rng: Generator) -> Array:
    """Points of Θ, which is a ball or a box, half of them on its boundary."""
    if region.radius == math.inf:
        shares = rng.random((count, d))
        shares[::2] = shares[::2].round()
        return region.low + (region.high - region.low) * shares
    normal, lengths = rng.standard_normal((count, d)), rng.random((count, 1))
    lengths[::2] = 1
    return region.radius * lengths * normal / np.linalg.norm(normal, axis=1, keepdims=True)


def ball_around(theta: Array) -> float:
    """The usual radius of Θ: 2, or more where θ needs it."""
    return max(2.0, 1.25 * float(np.linalg.norm(theta)))


@dataclass(frozen=True, eq=False)
class Instance(Saved):
    """A model with its action set, constants and true parameter. Only the simulator reads `theta`."""

    name: str
    model: Model
    theta: Array
    actions: Array  # a row per action; no rows means the model's continuum
    constants: Constants
    region: Region
    warm_up: int  # τ
    start: Array  # where the oracle's search begins
    noise: Noise
    context: Array = field(default_factory=lambda: np.zeros(0))
    redraws: bool = False  # whether the model's `new_round` applies
    warms_up_in_turn: bool = False  # the first rounds play each action once, rather than at random
    population: Array | None = None  # a row for each context that the model's `arrivals` can bring
    most_arrivals: int = 1
    exploration: Exploration | None = None  # needed on a continuum, unless ∇f is linear in the action

    @property
    def dispersion(self) -> float:
        """The scale of ‖θ̂ − θ*‖_V: σ for least squares, and 1 where V is the Fisher information."""
        return 1.0 if self.model.link.is_variance else self.constants.sigma

    @property
    def observation_size(self) -> int:
        """The length of the context in one observation."""
        return self.context.size if self.population is None else self.population.shape[1]

    def blinded(self) -> "Instance":
        """With NaN for θ*, to show to a user's policy."""
        return replace(deepcopy(self, {id(self.model): self.model}), theta=np.full(self.theta.size, np.nan))

    def on_grid(self) -> "Instance":
        """With a finite set of actions in place of a continuum."""
        if len(self.actions) or not self.model.continuum:
            return self
        return replace(self, actions=self.model.continuum.grid(GRID_ACTIONS, self.actions.shape[1]))
