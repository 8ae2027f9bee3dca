"""The online policies and radii by name. A new one is a function and a line here."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, field_validator

from regretlab.catalogue import model_files, radius_files
from regretlab.extras.likelihood import glm_ucb
from regretlab.extras.likelihood import policies as likelihood
from regretlab.inputs import InputError, Number, Probability, Strict
from regretlab.parametric import rivals, schedules
from regretlab.parametric.model import Instance, Method
from regretlab.parametric.schedules import Schedule, schedule_for
from regretlab.parametric.settings import Horizon
from regretlab.registry import Registry, name_or_file

POLICIES = Registry(
    "policy",
    {
        "doo": schedules.linearised,
        "doo-exact": schedules.exact,
        "doo-likelihood": likelihood.doo_likelihood,
        "ofuglb": likelihood.ofuglb,
        "glm-ucb": glm_ucb.glm_ucb,
        "greedy": rivals.greedy,
        "thompson": rivals.thompson,
        "explore-commit": rivals.explore_commit,
        "uniform": rivals.uniform,
    },
    from_file=model_files.policy_from,
)
RADII: Registry[Any] = Registry(
    "radius",
    {
        "logdet": rivals.logdet,
        "paper": schedules.paper,
        "lemma4": schedules.lemma_4,
        "chi2": rivals.chi2,
        "likelihood": likelihood.LIKELIHOOD,  # not an ellipsoid, so a method of its own
    },
    from_file=radius_files.radius_from,
)


class PolicySettings(Strict):
    horizon: Horizon
    radius: Any = "logdet"
    delta: Probability = 0.05
    refit: Annotated[Number, Field(ge=0, le=1)] = 0.1

    @field_validator("radius")
    @classmethod
    def _name_or_number(cls, given: Any) -> str | Path | float:
        if str(given).endswith(".py"):
            return name_or_file(given)
        if isinstance(given, str) and given in RADII:
            return given
        try:
            return TypeAdapter(Annotated[Number, Field(ge=0, le=1e9)]).validate_python(given)
        except ValueError:
            raise ValueError(f"should be {', '.join(RADII)}, a .py file, or a number from 0 to 1e9") from None


def make_policy(
    name: str | Path,
    instance: Instance,
    horizon: int,
    radius: str | Path | float = "logdet",
    delta: float = 0.05,
    refit: float = 0.1,
) -> Schedule:
    """A policy by name or file. `radius` is a name, a file or a constant."""
    function, scale = (
        (RADII.find(radius), 1.0) if isinstance(radius, str | Path) else (schedules.unit, radius)
    )
    doo = schedule_for(instance, horizon, function, delta, refit)._replace(scale=scale)
    if isinstance(function, Method):
        if isinstance(name_or_file(name), Path):
            raise InputError(f"radius: a policy's file is shown an ellipsoid, which {radius} is not")
        doo = doo._replace(radius=rivals.logdet, method=function)
    if isinstance(function, radius_files.FileRadius):
        function.check(doo.terms)
    return POLICIES.find(name)(instance, doo)
