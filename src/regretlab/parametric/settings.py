"""What a user may set about a parametric instance and its policy."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, TypeAdapter, field_validator

from regretlab.inputs import Number, Positive, Probability, Strict, within
from regretlab.parametric.policy import RADII

MOST_DIMENSIONS = 64
MOST_ROUNDS = 10**9
MOST_ACTIONS = 10_000
Horizon = Annotated[int, within(1, MOST_ROUNDS)]
Dimension = Annotated[int, within(1, MOST_DIMENSIONS)]
Scale = Annotated[Positive, Field(ge=1e-9, le=1e6)]


def _bounded(theta: list[float]) -> list[float]:
    if not 1 <= len(theta) <= MOST_DIMENSIONS or max(map(abs, theta)) > 1e3:
        raise ValueError(f"should list 1 to {MOST_DIMENSIONS} numbers, each within 1000 of zero")
    return theta


Theta = Annotated[list[Number], AfterValidator(_bounded)]


class PolicySettings(Strict):
    radius: Any = "logdet"
    delta: Probability = 0.05
    refit: Annotated[Number, Field(ge=0, le=1)] = 0.1

    @field_validator("radius")
    @classmethod
    def _name_or_number(cls, given: Any) -> str | float:
        try:
            return (
                given
                if given in RADII
                else TypeAdapter(Annotated[Number, Field(ge=0, le=1e9)]).validate_python(given)
            )
        except ValueError:
            raise ValueError(f"should be {', '.join(RADII)}, or a number from 0 to 1e9") from None


class InstanceSettings(Strict):
    """Each model adds its own keys. None keeps the instance's usual value."""

    theta: Theta | None = None
    tau: Horizon | None = None


class GaussianSettings(InstanceSettings):
    sigma: Scale = 0.5


ActionCount = Annotated[int, within(1, MOST_ACTIONS)]
Contexts = Literal["fixed", "iid"]
