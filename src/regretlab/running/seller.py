"""Any pricing policy, one customer at a time, from your own loop."""

import math
from contextlib import nullcontext
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from regretlab.catalogue.loading import UserFile, explained, load
from regretlab.catalogue.markets import POLICIES
from regretlab.catalogue.pricing_files import policy_of
from regretlab.columns import FirstNames
from regretlab.inputs import InputError, validated, within
from regretlab.kernel_cache import Cached
from regretlab.pricing.engines.step import LONGEST_HORIZON
from regretlab.pricing.market import Declared, Ranges, sale_of
from regretlab.pricing.policy import Policy
from regretlab.registry import label, name_or_file
from regretlab.saving import Saved

_cached = cache(Cached)


class _SellerSettings(Ranges):
    horizon: Annotated[int, within(1, LONGEST_HORIZON)]


class Seller(Saved):
    """Call `offer(x)`, then `observe(demand)`, for at most `horizon` customers.

    It runs the kernels that the simulator runs. `seed` is anything that `numpy.random.default_rng` takes.
    """

    def __init__(
        self, policy: str, declared: Declared, horizon: int, seed: Any = None, **settings: object
    ) -> None:
        source = name_or_file(policy)
        self._name = label(source)
        self._file: UserFile | None = load(source) if isinstance(source, Path) else None
        shop = validated(_SellerSettings, {**declared._asdict(), "horizon": horizon})
        self._declared, self._horizon = shop.declared(), shop.horizon
        self._settings = dict(validated(self._policy.settings, settings))
        self._names = FirstNames(shop.dimension)
        self._rng = np.random.default_rng(seed)
        self._round = 0
        self._open: tuple[np.ndarray, float] | None = None
        self._begin(self._start())

    @cached_property
    def _policy(self) -> Policy:
        """A file need suit only this shop, so it is not checked on another market."""
        return policy_of(self._file, self._name) if self._file else POLICIES.find(self._name)

    def _start(self) -> Any:
        policy = self._policy
        return policy.start(self._declared, self._horizon, validated(policy.settings, self._settings))

    def _begin(self, state: Any) -> None:
        self._state, policy = state, self._policy
        x, sale = np.zeros(self._declared.dimension), sale_of(self._declared, 0.0, 0.0)
        with explained(self._file.__origin__) if self._file else nullcontext():
            self._offer = _cached(policy.offer).machine_code(state, 0, x, self._rng).entry_point
            self._observe = _cached(policy.observe).machine_code(state, 0, x, sale, self._rng).entry_point

    def __getstate__(self) -> dict[str, Any]:
        saved = super().__getstate__() | {"_state": _plain(self._state)}
        del saved["_offer"], saved["_observe"]
        return saved

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._begin(_refilled(self._start(), saved["_state"]))

    def offer(self, features: ArrayLike) -> float:
        """The price for a customer with these features, each scaled to [0, 1]."""
        if self._open is not None:
            raise InputError("call observe(demand) for the last customer before the next offer")
        if self._round == self._horizon:
            raise InputError(f"all {self._horizon:,} customers are served: the privacy budget covers no more")
        x = np.array(self._names.in_order("features", features, 1), dtype=float, ndmin=1)
        if x.shape != (self._declared.dimension,) or not ((x >= 0) & (x <= 1)).all():
            raise InputError(f"features: should be {self._declared.dimension} numbers in [0, 1] (got {x})")
        self._open = x, float(self._offer(self._state, self._round, x, self._rng))
        return self._open[1]

    def observe(self, demand: float) -> None:
        """What that customer bought. Demand and revenue are clipped to the declared ranges."""
        if self._open is None:
            raise InputError("call offer(features) before observe(demand)")
        if not math.isfinite(demand):
            raise InputError(f"demand: should be a finite number (got {demand})")
        x, price = self._open
        self._observe(self._state, self._round, x, sale_of(self._declared, price, float(demand)), self._rng)
        self._round, self._open = self._round + 1, None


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
