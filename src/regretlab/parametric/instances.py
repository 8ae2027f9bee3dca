"""The parametric instances, by name."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from regretlab.inputs import Strict, unknown, validated
from regretlab.parametric.model import Instance
from regretlab.parametric.models import linear, logistic, queue, rank_one
from regretlab.parametric.settings import GaussianSettings

EXACT_ACTIONS = 64
INSTANCES: dict[str, tuple[type[Strict], Callable[[Any], Instance]]] = {
    "linear": (linear.LinearSettings, linear.linear),
    "arms": (GaussianSettings, linear.arms),
    "logistic": (logistic.LogisticSettings, logistic.logistic),
    "rank-one": (rank_one.RankOneSettings, rank_one.rank_one),
    "queue": (queue.QueueSettings, queue.queue),
}


def for_policy(instance: Instance, policy: str) -> Instance:
    """The instance, with a finite action set where `doo-exact` cannot search its continuum."""
    continuum = instance.model.continuum
    if policy == "doo-exact" and not len(instance.actions) and continuum and not continuum.is_exact:
        return replace(instance, actions=linear.directions(EXACT_ACTIONS, instance.actions.shape[1]))
    return instance


def make_instance(name: str, **settings: Any) -> Instance:
    """An instance by name, such as `make_instance("linear", theta=[1, 0], sigma=0.1)`."""
    if name not in INSTANCES:
        raise unknown("instance", name, INSTANCES)
    schema, build = INSTANCES[name]
    return build(validated(schema, settings))
