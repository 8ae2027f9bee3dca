"""Matches the entries of a DataFrame or Series by name, where NumPy would take them by position."""

from functools import cache
from logging import getLogger
from typing import Any

from regretlab.inputs import InputError

Names = tuple[Any, ...]


def names_of(values: Any, ndim: int) -> Names:
    """A DataFrame's columns if `ndim` is 2, or a Series' index if it is 1.

    Numbers name only columns, and not where they merely count them.
    """
    if not hasattr(values, "keys") or getattr(values, "ndim", None) != ndim:
        return ()
    keys = tuple(values.keys())
    is_labelled = ndim == 2 and keys != tuple(range(len(keys)))
    return keys if is_labelled or all(isinstance(key, str) for key in keys) else ()


def in_order(argument: str, values: Any, ndim: int, known: Names) -> Any:
    """The values with their entries in the known order. Without names on both sides, they stay as given."""
    given = names_of(values, ndim) if known else ()
    if not given or given == known:
        return values
    if set(known) <= set(given):
        return values[list(known)]
    if len(given) != len(known) or any(g != k and g in known for g, k in zip(given, known, strict=True)):
        raise InputError(f"{argument}: should have the columns {list(known)}, not {list(given)}")
    _note_once(argument, given, known)
    return values


@cache
def _note_once(argument: str, given: Names, known: Names) -> None:
    getLogger(__name__).warning(f"warning: {argument}: {list(given)} are taken by position for {list(known)}")


class FirstNames:
    """For inputs that come one by one: the first that has names sets the order of the rest."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.names: Names = ()

    def in_order(self, argument: str, values: Any, ndim: int) -> Any:
        if not hasattr(values, "keys"):
            return values
        if not self.names and len(given := names_of(values, ndim)) == self._size:
            self.names = given
        return in_order(argument, values, ndim, self.names)
