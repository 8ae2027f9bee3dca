"""Checks on a user's arrays. Compiled code checks no bounds itself."""

import numpy as np
from numpy import ndarray as Array
from numpy.typing import ArrayLike

from regretlab.inputs import InputError


def floats(values: ArrayLike) -> Array:
    """An array of the one kind that compiled code takes. It is a copy only if it has to be."""
    array = np.asarray(values, float, "C")
    return array if array.flags.behaved else array.copy()


def checked(name: str, values: ArrayLike, *shape: int | None) -> Array:
    """Finite floats of this shape. A first length of None is any but 0."""
    try:
        array = floats(values)
    except (TypeError, ValueError):
        raise InputError(_wanted(name, shape)) from None
    if shape and shape[0] is None and array.ndim and len(array):
        fits = array.shape[1:] == shape[1:]
    else:
        fits = array.shape == shape
    if not fits:
        raise InputError(f"{_wanted(name, shape)}, not {array.shape}")
    if np.count_nonzero(np.isfinite(array)) < array.size:
        raise InputError(_wanted(name, shape))
    return array


def _wanted(name: str, shape: tuple[int | None, ...]) -> str:
    what = f"finite numbers of shape {str(shape).replace('None', 'n')}" if shape else "one finite number"
    return f"{name} should be {what}"


def rows(name: str, values: ArrayLike, width: int, count: int | None = None) -> Array:
    """A table of finite numbers. Where it has one column, such as prices, a flat list will do."""
    if width == 1 and len(shape_of(values)) == 1:
        return checked(name, values, count)[:, None]
    return checked(name, values, count, width)


def shape_of(values: ArrayLike) -> tuple[int, ...]:
    """Rows of unequal length have no shape, and are left for `checked` to refuse."""
    try:
        return np.shape(values)
    except ValueError:
        return ()
