"""The two messages of a local policy. Each comes from someone who is not trusted, and is checked as read."""

from functools import cache
from typing import Any

import numpy as np

from regretlab.catalogue.markets import POLICIES
from regretlab.inputs import InputError, Number, Strict, Whole, validated
from regretlab.pricing.policy import Policy, PricingSettings, Sides
from regretlab.running.serving import Shop


class Terms(Shop):
    """What stays the same for a whole run, and so fixes the noise in a report."""

    policy: str
    settings: dict[str, Any]

    def chosen(self) -> PricingSettings:
        return validated(local_policy(self.policy)[0].settings, self.settings)

    def start(self) -> Any:
        return local_policy(self.policy)[0].start(self.declared(), self.horizon, self.chosen())


class PublicModel(Strict):
    """From the seller to the next customer."""

    terms: Terms
    round: Whole
    arrays: dict[str, Any]

    def copy_into(self, state: Any) -> None:
        """Only the public arrays of a state from `terms.start` are written, so its noise stays as it is."""
        _, sides = local_policy(self.terms.policy)
        own = sides.public(state)
        if set(self.arrays) != set(own):
            raise InputError(f"model.arrays: should have the keys {', '.join(own)}")
        for name, array in own.items():
            if not _copied(self.arrays[name], array):
                raise InputError(f"model.arrays.{name}: should be finite {array.dtype}, shaped {array.shape}")
        if not sides.is_public(state):
            raise InputError(f"model.arrays: no seller who runs {self.terms.policy} could publish these")


class Report(Strict):
    """From that customer to the seller."""

    round: Whole
    values: list[Number]


@cache
def local_policy(name: str) -> tuple[Policy, Sides]:
    """Only a built-in: a file that a model named would run the seller's code on the customer's side."""
    if name in POLICIES and (sides := POLICIES[name].sides):
        return POLICIES[name], sides
    choices = ", ".join(known for known in POLICIES if POLICIES[known].sides)
    raise InputError(f"policy: should have local privacy (got {name!r}): choose from {choices}")


def _copied(values: Any, array: np.ndarray) -> bool:
    """Whether the array now holds exactly these values, all finite."""
    try:
        given = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return False
    if given.shape != array.shape or not np.isfinite(given).all():
        return False
    with np.errstate(invalid="ignore"):
        array[...] = given
    return np.array_equal(array, given)
