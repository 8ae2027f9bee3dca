"""What a user may set about a parametric instance."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from regretlab.inputs import Number, Positive, Strict, within

MOST_DIMENSIONS = 64
MOST_STEPPED, MOST_ROUNDS = 10**9, 10**30  # round by round, and in leaps
MOST_ACTIONS = 10_000
Horizon = Annotated[int, within(1, MOST_ROUNDS)]
WarmUp = Annotated[int, within(0, MOST_ROUNDS)]
LeapGrowth = Annotated[Number, Field(ge=1e-4, le=1)]
Dimension = Annotated[int, within(1, MOST_DIMENSIONS)]
Scale = Annotated[Positive, Field(ge=1e-9, le=1e6)]


def _bounded(theta: list[float]) -> list[float]:
    if not 1 <= len(theta) <= MOST_DIMENSIONS or max(map(abs, theta)) > 1e3:
        raise ValueError(f"should list 1 to {MOST_DIMENSIONS} numbers, each within 1000 of zero")
    return theta


Theta = Annotated[list[Number], AfterValidator(_bounded)]


class InstanceSettings(Strict):
    """Each model adds its own keys. None keeps the instance's usual value."""

    theta: Theta | None = None
    tau: WarmUp | None = None

    def warm_up(self, usual: int) -> int:
        return usual if self.tau is None else self.tau


class GaussianSettings(InstanceSettings):
    sigma: Scale = 0.5


ActionCount = Annotated[int, within(1, MOST_ACTIONS)]
Contexts = Literal["fixed", "iid"]
