"""What a pricing policy is: its settings, a starting state, and two kernels."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from logging import getLogger
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from regretlab.inputs import Positive, Strict

Epsilon = Annotated[Positive, Field(ge=1e-9, le=1e9)]


class PricingSettings(Strict):
    """ε is what one visit spends over the whole run. A policy that is not private ignores it."""

    epsilon: Epsilon = 1.0


class Sides(NamedTuple):
    """A local policy's `observe`, cut in two. Each side has a state of its own, from `start`.

    The customer copies the seller's `public` arrays into theirs, and runs `offer` and `report`. Whatever
    those arrays hold, the report must be private: so nothing that sets the noise may be among them.
    """

    report: Any  # the customer's kernel: (state, t, x, sale, report to fill, rng) → None
    receive: Any  # the seller's kernel: (state, t, report) → None
    blank: Callable[[Any], np.ndarray]  # state → a vector of floats as long as a report
    public: Callable[[Any], dict[str, np.ndarray]]  # state → all that `receive` changes and a customer reads
    is_report: Callable[[Any, np.ndarray], bool]  # whether a customer could send this finite vector now
    is_public: Callable[[Any], bool]  # whether finite `public` arrays keep a customer's indices in bounds


@dataclass(frozen=True)
class Policy:
    """Rounds t count from 0, x holds the customer's features in [0, 1], and `rng` is the policy's stream.

    The state is an array or a (named) tuple of numbers, arrays and such tuples; the kernels change its
    arrays in place.
    """

    name: str
    settings: type[PricingSettings]
    start: Callable[..., Any]  # plain Python: (declared, horizon, settings) → state
    offer: Any  # kernel: (state, t, x, rng) → price
    observe: Any  # kernel: (state, t, x, sale, rng) → None
    sides: Sides | None = field(default=None, kw_only=True)  # of a policy with local privacy
    private: bool = field(default=True, kw_only=True)  # whether it spends ε; a user's file is taken to

    def warn_if_not_private(self, given: Container[str]) -> None:
        """`given` holds the names of the settings that a user chose."""
        if "epsilon" in given and not self.private:
            getLogger(__name__).warning(f"warning: {self.name} is not private, whatever epsilon is")
