"""Rules for a setting that is a list, to put in its `Annotated` type."""

from collections.abc import Container
from pathlib import Path
from typing import Any

from pydantic import AfterValidator

from regretlab.registry import label


def _each_once(values: list[Any]) -> list[Any]:
    """Values that a table would call by one name count as a repeat."""
    if len({getattr(value, "label", label(value)) for value in values}) < len(values):
        raise ValueError("should list each once")
    return values


def _increasing(values: list[Any]) -> list[Any]:
    if values != sorted(set(values)):
        raise ValueError("should be in increasing order, with no repeats")
    return values


def of_a_user(kind: str, taken: Container[str]) -> AfterValidator:
    """For a `NameOrFile` that is run beside all the built-ins, whose names are `taken`."""

    def checked(given: str | Path) -> Path:
        if not isinstance(given, Path):
            raise ValueError(f"should be a {kind}'s .py file: the built-ins are always run")
        if given.stem in taken:
            raise ValueError(f"the name {given.stem} is taken: rename the file")
        return given

    return AfterValidator(checked)


EachOnce, Increasing = AfterValidator(_each_once), AfterValidator(_increasing)
