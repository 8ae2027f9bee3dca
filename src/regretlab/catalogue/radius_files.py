"""A radius from a user's own file. docs/arena.md describes it."""

import inspect
import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array

from regretlab.catalogue.loading import UserFile, adopt, explained, load
from regretlab.compiled import formula, guarded
from regretlab.inputs import InputError
from regretlab.kernel_cache import Cached
from regretlab.parametric.model import Constants, Function
from regretlab.parametric.numerics.linalg import Scratch, invert
from regretlab.parametric.schedules import Terms


class RadiusView(NamedTuple):
    """What a user's radius sees."""

    observations: float  # so far. In leaps they pass what an integer holds
    horizon: float
    dimension: int
    delta: float
    scale: float  # of ‖θ̂ − θ*‖_V: σ for least squares, and 1 where V is the Fisher information
    matrix: Array  # V
    inverse: Array
    constants: Constants


def is_radius(file: Path) -> bool:
    return callable(getattr(load(file), "radius", None))


def radius_from(file: Path) -> "FileRadius":
    if is_radius(file):
        adopt(load(file), ("radius",))
    function = getattr(load(file), "radius", None)
    if not inspect.isfunction(function) or function.__code__.co_argcount != 1:
        raise InputError(f"{file}: a radius must define radius(view)")
    return FileRadius(load(file))


@dataclass(frozen=True)
class FileRadius:
    """Stands for a radius in a schedule. It can be saved, unlike its `kernel`."""

    module: UserFile

    @property
    def kernel(self) -> Function:
        return _kernel(self.module)

    def check(self, terms: Terms) -> None:
        """The loop calls it through a pointer, behind which a failure could not be explained."""
        _values(self.module, terms)
        _kernel(self.module)

    def check_for_leaps(self, terms: Terms) -> None:
        if (least := min(_values(self.module, terms))) < terms.dispersion:
            raise InputError(
                f"engine=leap holds one action for many rounds, but {self.module.__file__} can give "
                f"{least:.3g}, below the noise's scale, where each response can sway it: use engine=step"
            )


@formula
def _view(terms: Terms, n: float, inverse: Array, scratch: Scratch) -> RadiusView:
    matrix, c = scratch.rotated, terms.constants
    if not invert(inverse, scratch.product, matrix):
        matrix.fill(math.nan)
    horizon = float(terms.horizon)
    return RadiusView(n - 1, horizon, c.dimension, terms.delta, terms.dispersion, matrix, inverse, c)


@cache
def _kernel(module: UserFile) -> Function:
    adopt(module, ("radius",))  # a saved radius comes here first
    own = guarded(module.radius)

    @formula
    def radius(terms: Terms, n: float, inverse: Array, scratch: Scratch) -> float:
        rho = 1.0 * own(_view(terms, n, inverse, scratch))
        return rho if rho < math.inf else 0.0  # which the loop refuses

    terms = Terms(Constants(1, 1.0, 1.0, 1.0, 1.0), 1.0, 1.0, 1.0, 1.0, False)
    with explained(Path(str(module.__file__))):
        Cached(radius).machine_code(terms, 1.0, np.eye(1), Scratch.of(1))
    return radius


@cache
def _values(module: UserFile, terms: Terms) -> list[float]:
    """In plain Python, where a mistake has a line number, from a few observations to the horizon."""
    file = Path(str(module.__file__))

    def values() -> Iterator[float]:
        d = terms.constants.dimension
        for count in np.geomspace(min(10 * d, float(terms.horizon)), float(terms.horizon), 8).round():
            view = _view(terms, count + 1, (np.eye(d) + 0.5) * d / count, Scratch.of(d))
            shown: Any = deepcopy(view)
            rho = module.radius(shown)
            if not (isinstance(rho, Real) and 0 < float(rho) < math.inf):
                raise InputError(
                    f"{file}: radius should return one positive, finite number, and after {count:g} "
                    f"observations it gives {rho!r:.80}"
                )
            is_intact = np.array_equal([shown.matrix, shown.inverse], [view.matrix, view.inverse])
            if not is_intact or module.radius(view) != rho:
                raise InputError(f"{file}: radius should not be random, or change its view")
            yield float(rho)

    with explained(file), np.errstate(all="ignore"):
        return list(values())
