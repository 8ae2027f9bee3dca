"""The grid of J = m^d equal cubes on [0, 1]^d, with m to a side."""

from fractions import Fraction

import numpy as np

from regretlab.compiled import formula
from regretlab.inputs import InputError


@formula
def cube_of(x: np.ndarray, side: int) -> int:
    """The number of the cube that holds x, with the last feature running fastest."""
    cube = 0
    for axis in range(len(x)):
        cube = cube * side + min(max(int(x[axis] * side), 0), side - 1)
    return cube


def corner_of(cube: int, side: int, dimension: int) -> np.ndarray:
    return np.array(np.unravel_index(cube, (side,) * dimension)) / side


def ceil_root(value: int | Fraction, degree: int) -> int:
    """⌈value^(1/degree)⌉ exactly; in floating point, 3125^(1/5) exceeds 5."""
    root = max(int(float(value) ** (1 / degree) * (1 - 1e-14)), 1)
    while root**degree < value:
        root += 1
    return root


def central_side(horizon: int, dimension: int) -> int:
    """m = ⌈T^(1/(d+4))⌉, which balances the first and last terms of EC.17."""
    return ceil_root(horizon, dimension + 4)


def local_side(horizon: int, dimension: int, epsilon: float) -> int:
    """m = ⌈(ε√T)^(1/(d+2))⌉."""
    return ceil_root(Fraction(str(epsilon)) ** 2 * horizon, 2 * (dimension + 2))


def side_for(cubes: int, dimension: int) -> int:
    """The m of a grid with this many cubes in all."""
    side = ceil_root(cubes, dimension)
    if side**dimension != cubes:
        nearest = f"{(side - 1) ** dimension} or {side**dimension}"
        raise InputError(f"cubes: should be a whole number to the power {dimension}, such as {nearest}")
    return side
