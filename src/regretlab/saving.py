"""What lets `pickle` and `copy` take objects that hold compiled code."""

import copyreg
from collections.abc import Callable
from functools import cache, cached_property, wraps
from typing import Any, ClassVar, TypeVar

from regretlab.inputs import InputError

Built = TypeVar("Built")
_recipes: dict[object, tuple[Callable[..., object], tuple[object, ...]]] = {}


class Saved:
    """Pickles with a version, and without its cached properties, which is where machine code is kept."""

    FORMAT: ClassVar[int] = 1  # a class raises its own whenever what it saves changes in form or meaning

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle calls `blank` before it reads the state, which in another format may be unreadable."""
        return blank, (type(self), self.FORMAT), self.__getstate__()


def blank(kind: type[Saved], saved_format: int) -> Saved:
    """Every pickle names this function, so it may not be moved or renamed."""
    if saved_format != kind.FORMAT:
        raise InputError(
            f"this {kind.__name__} was saved in format {saved_format}, and this version of regretlab reads "
            f"format {kind.FORMAT}: load it with the version that saved it"
        )
    return object.__new__(kind)


def saved_as_call(build: Callable[..., Built]) -> Callable[..., Built]:
    """For a function whose result holds closures. The result is built once, and pickles as that call."""

    @cache
    @wraps(build)
    def recorded(*arguments: object) -> Built:
        built = build(*arguments)
        _recipes[built] = recorded, arguments
        copyreg.pickle(type(built), _reduce)
        return built

    return recorded


def _reduce(value: object) -> Any:
    return _recipes.get(value) or value.__reduce_ex__(2)
