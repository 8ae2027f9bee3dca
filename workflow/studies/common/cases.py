"""The instances that the studies use."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import AfterValidator

from regretlab.catalogue.instances import INSTANCES, make_instance
from regretlab.catalogue.model_checks import checked_instance
from regretlab.inputs import InputError, unknown
from regretlab.parametric.model import Instance
from regretlab.registry import Registry


def with_random_contexts(instance: Instance) -> Instance:
    """With a new context in each round, if its model can draw one."""
    return replace(instance, redraws=True) if instance.context.size and instance.model.new_round else instance


VARIANTS = Registry(
    "instance",
    {"rank-one-iid": lambda **settings: with_random_contexts(make_instance("rank-one", **settings))},
    from_file=lambda file: partial(checked_instance, file),
)
CASES = [*INSTANCES, *VARIANTS]


def make_case(name: str | Path, **settings: Any) -> Instance:
    """A built-in, a variant of one, or a user's file once it has passed its check."""
    if isinstance(name, Path) or name in VARIANTS:
        return VARIANTS.find(name)(**settings)
    return make_instance(name, **settings)


def built_in(suits: Callable[[Instance], bool] = bool, needs: str = "") -> AfterValidator:
    """For a setting that names one of `CASES`, where a study may need more of it."""

    def checked(name: str) -> str:
        if name not in CASES:
            raise unknown("instance", name, CASES)
        if not suits(make_case(name)):
            raise InputError(f"this study needs {needs}, which {name} lacks")
        return name

    return AfterValidator(checked)
