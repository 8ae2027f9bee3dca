"""Any pricing policy, one customer at a time, from your own loop."""

import math
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regretlab.catalogue.loading import UserFile, explained, load
from regretlab.catalogue.markets import POLICIES
from regretlab.catalogue.pricing_files import policy_of
from regretlab.columns import FirstNames
from regretlab.inputs import InputError, validated
from regretlab.pricing.market import Declared, clip_features, sale_of
from regretlab.pricing.policy import Policy
from regretlab.registry import label, name_or_file
from regretlab.running.serving import HoldsState, Shop, entry, ranges_of, read_numbers


class _SellerSettings(Shop):
    clip: bool


class Seller(HoldsState):
    """Call `offer(x)`, then `observe(demand)`, for at most `horizon` customers.

    It runs the kernels that the simulator runs, and sees raw sales even under a local policy. ε is for each
    visit. `seed` is anything that `numpy.random.default_rng` takes.

    Features outside [0, 1] and a demand that is not finite are refused, which later customers can detect.
    With `clip=True` they are clipped and use their round, and only that is private for such data.
    """

    FORMAT = 2

    def __init__(
        self,
        policy: str,
        declared: Declared,
        horizon: int,
        seed: Any = None,
        *,
        clip: bool = False,
        **settings: object,
    ) -> None:
        source = name_or_file(policy)
        self._name = label(source)
        self._file: UserFile | None = load(source) if isinstance(source, Path) else None
        self._shop = validated(_SellerSettings, {**ranges_of(declared), "horizon": horizon, "clip": clip})
        self._declared = self._shop.declared()
        self._settings = dict(validated(self._policy.settings, settings))
        self._policy.warn_if_not_private(settings)
        self._names = FirstNames(self._shop.dimension)
        self._rng = np.random.default_rng(seed)
        self._round = 0
        self._open: tuple[np.ndarray, float] | None = None
        self._state = self._start()
        _ = self._kernels  # a file that does not compile is refused now

    @cached_property
    def _policy(self) -> Policy:
        """A file need suit only this shop, so it is not checked on another market."""
        return policy_of(self._file, self._name) if self._file else POLICIES.find(self._name)

    def _start(self) -> Any:
        policy = self._policy
        return policy.start(self._declared, self._shop.horizon, validated(policy.settings, self._settings))

    @cached_property
    def _kernels(self) -> dict[str, Any]:
        x, sale = np.zeros(self._declared.dimension), sale_of(self._declared, 0.0, 0.0)
        with explained(self._file.__origin__) if self._file else nullcontext():
            return {
                "offer": entry(self._policy.offer, self._state, 0, x, self._rng),
                "observe": entry(self._policy.observe, self._state, 0, x, sale, self._rng),
            }

    def offer(self, features: ArrayLike) -> float:
        """The price for a customer with these features, each scaled to [0, 1]."""
        if self._open is not None:
            raise InputError("call observe(demand) for the last customer before the next offer")
        self._shop.require_room(self._round)
        x = read_numbers("features", self._names.in_order("features", features, 1), self._shop.dimension)
        if self._shop.clip:
            clip_features(x, x)
        elif not all(0 <= value <= 1 for value in x.tolist()):
            wanted = f"{len(x)} number{'s' * (len(x) > 1)} in [0, 1]"
            raise InputError(f"features: should be {wanted} (got {x}), unless clip=True")
        self._open = x, float(self._kernels["offer"](self._state, self._round, x, self._rng))
        return self._open[1]

    def observe(self, demand: float) -> None:
        """What that customer bought. Demand and revenue are clipped to the declared ranges."""
        if self._open is None:
            raise InputError("call offer(features) before observe(demand)")
        (x, price), bought = self._open, read_numbers("demand", demand, 1).item()
        if not (self._shop.clip or math.isfinite(bought)):
            raise InputError(f"demand: should be a finite number (got {demand}), unless clip=True")
        sale = sale_of(self._declared, price, bought)
        self._kernels["observe"](self._state, self._round, x, sale, self._rng)
        self._round, self._open = self._round + 1, None
