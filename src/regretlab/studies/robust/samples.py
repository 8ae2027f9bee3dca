"""One fixed design for an instance, and data sets that differ in their noise alone."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from numpy import ndarray as Array

from regretlab.parametric.design import Design, draw_responses, evaluate, uniform_design
from regretlab.parametric.instances import make_instance
from regretlab.parametric.model import Instance
from regretlab.parametric.offline import fit_set
from regretlab.parametric.uncertainty import UncertaintySet
from regretlab.streams import stream

DELTA = 0.05


def offline_instance(name: str | Path) -> Instance:
    """The rank-one data have random contexts. Its decision is for the instance's fixed one."""
    return make_instance(name, context="iid") if name == "rank-one" else make_instance(name)


@dataclass(frozen=True, eq=False)
class Sampler:
    instance: Instance
    design: Design
    means: Array
    names: tuple

    @classmethod
    def of(cls, instance: Instance, size: int, seed: int, study: str) -> Self:
        names = (seed, study, instance.name)
        design = uniform_design(instance, size, (*names, "design"))
        return cls(instance, design, evaluate(instance.model, instance.theta, design).means, (*names, size))

    def responses(self, replicate: object) -> Array:
        return draw_responses(self.instance, self.means, stream(*self.names, replicate))

    def fitted(self, responses: Array) -> UncertaintySet:
        """The set with the χ² radius. Raises NoEstimate where the oracle fails."""
        return fit_set(self.instance, self.design.actions, responses, self.design.contexts, delta=DELTA)
