"""The parametric instances, by name or from a user's file. A new one is a file and a line here."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from regretlab.catalogue import model_files
from regretlab.inputs import Strict, validated
from regretlab.parametric.model import Instance
from regretlab.parametric.models import linear, logistic, queue, rank_one, single_index
from regretlab.parametric.settings import GaussianSettings
from regretlab.registry import Registry

INSTANCES: Registry[tuple[type[Strict], Callable[[Any], Instance]]] = Registry(
    "instance",
    {
        "linear": (linear.LinearSettings, linear.linear),
        "arms": (GaussianSettings, linear.arms),
        "logistic": (logistic.LogisticSettings, logistic.logistic),
        "logistic-disc": (logistic.DiscSettings, logistic.logistic_disc),
        "single-index": (GaussianSettings, single_index.single_index),
        "rank-one": (rank_one.RankOneSettings, rank_one.rank_one),
        "queue": (queue.QueueSettings, queue.queue),
    },
    from_file=model_files.settings_and_builder,
)


def make_instance(name: str | Path, /, **settings: Any) -> Instance:
    """A built-in, such as `make_instance("linear", theta=[1, 0], sigma=0.1)`, or the model in a file."""
    known, build = INSTANCES.find(name)
    return build(validated(known, settings))
