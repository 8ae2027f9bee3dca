"""What the objects that serve one customer at a time share: their shop, their inputs, and a saved state."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any

import numpy as np

from regretlab.inputs import InputError, within
from regretlab.kernel_cache import Cached
from regretlab.pricing.engines.step import LONGEST_HORIZON
from regretlab.pricing.market import Declared, Ranges
from regretlab.saving import Saved

_cached = cache(Cached)


class Shop(Ranges):
    horizon: Annotated[int, within(1, LONGEST_HORIZON)]

    def require_room(self, served: int) -> None:
        if served >= self.horizon:
            raise InputError(f"all {self.horizon:,} customers are served: the privacy budget covers no more")


def ranges_of(declared: Declared) -> dict[str, Any]:
    if not hasattr(declared, "_asdict"):
        wanted = "Declared(dimension, prices, demand, revenue)"
        raise InputError(f"declared: should be a regretlab.{wanted} (got {declared!r:.80})")
    return declared._asdict()


def entry(kernel: Any, *arguments: Any) -> Any:
    """The kernel's machine code, which trusts every call to have arguments of these types."""
    return _cached(kernel).machine_code(*arguments).entry_point


def read_numbers(argument: str, values: Any, count: int) -> np.ndarray:
    """A new vector of floats. An entry that is no number reads as NaN, so that only the count is refused."""
    entries = np.array(values, dtype=object, ndmin=1)
    if entries.shape != (count,) or isinstance(values, Mapping):
        raise InputError(f"{argument}: should be {count} number{'s' * (count > 1)} (got {values!r})")
    return np.array([_number(value) for value in entries])


def _number(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
    except (TypeError, ValueError):
        return math.nan


class HoldsState(Saved):
    """Saves `_state`, a policy's, as the values with which to refill a new one from `_start`."""

    _state: Any

    def _start(self) -> Any:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_state": _plain(self._state)}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._state = _refilled(self._start(), saved["_state"])


def _plain(state: Any) -> Any:
    """Without the classes of its named tuples, which pickle may be unable to find."""
    return tuple(map(_plain, state)) if isinstance(state, tuple) else state


def _refilled(fresh: Any, saved: Any) -> Any:
    """A new state with the saved values. Its arrays overlap as `start` made them, which pickle forgets."""
    if isinstance(fresh, tuple):
        members = [_refilled(*pair) for pair in zip(fresh, saved, strict=True)]
        return getattr(fresh, "_make", tuple)(members)
    if isinstance(fresh, np.ndarray) and fresh.flags.writeable and fresh.shape == saved.shape:
        fresh[...] = saved
        return fresh
    return saved
