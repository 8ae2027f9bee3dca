from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from regretlab.inputs import Positive, Probability, Strict, within
from regretlab.pipeline.tasks import Task, blocks
from regretlab.studies.proof_steps.shard import exploration, tightness, trajectories

TITLE = "The steps of Cao & Gao's proofs"
FIGURES = {
    "proof-steps-exploration": "Is Corollary 3's exploration long enough?",
    "proof-steps-potential": "Do the elliptical potential bounds hold from every starting round?",
    "proof-steps-assumptions": "Do the assumptions and events of the proofs hold along DOO's runs?",
    "proof-steps-counterexamples": "Which statements does a small exact case settle?",
}
Case = Literal["linear", "arms", "logistic", "rank-one", "rank-one-iid", "queue"]


class Settings(Strict):
    instances: Annotated[set[Case], Field(min_length=1)]
    horizon: Annotated[int, within(200, 10**5)]
    runs: Annotated[int, within(4, 10**4)]
    delta: Probability
    floors: Annotated[
        set[Annotated[Positive, Field(ge=0.01, le=1000)]], Field(min_length=1, max_length=20)
    ]  # λ₀
    dimensions: Annotated[set[Annotated[int, within(1, 64)]], Field(min_length=1)]  # for EC.2.4


def tasks(settings: Settings) -> Iterator[Task]:
    instances, delta = sorted(settings.instances), settings.delta
    for name in instances:
        for block in blocks(settings.runs, 200):
            yield Task(trajectories, instance=name, replicates=block, horizon=settings.horizon, delta=delta)
    # Corollary 3 asks for a context that is either absent or of full rank.
    if explored := [name for name in instances if name != "rank-one"]:
        yield Task(
            exploration, instances=explored, runs=settings.runs, floors=sorted(settings.floors), delta=delta
        )
    yield Task(tightness, dimensions=sorted(settings.dimensions))
