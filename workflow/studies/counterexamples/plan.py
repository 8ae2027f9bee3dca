"""The exact cases have no settings and draw nothing at random. One of them is also simulated."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from regretlab.inputs import Strict, within
from regretlab.pipeline.tasks import Task

from .runs import both_warm_ups
from .shard import checked_cases

TITLE = "Which statements are false as printed?"
FIGURES = {
    "counterexamples-regret": "Does Algorithm 1 keep to Theorem 3's bound, as printed and as repaired?"
}
MODEL = Path(__file__).with_name("unseen_model.py")
HORIZONS = [10**power for power in range(10, 31)]
DRAWN_RUNS = 4  # at each horizon but the last, which has the verdict


class Settings(Strict):
    runs: Annotated[int, within(2, 10**4)]  # of Theorem 3's case with each warm-up, at the last horizon


def tasks(settings: Settings) -> Iterator[list[Task]]:
    yield [
        Task(checked_cases),
        Task(both_warm_ups, model=MODEL, horizons=HORIZONS[:-1], replicates=range(DRAWN_RUNS)),
        Task(both_warm_ups, model=MODEL, horizons=HORIZONS[-1:], replicates=range(settings.runs)),
    ]
