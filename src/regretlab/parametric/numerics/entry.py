"""The way from Python into a model's machine code."""

from collections.abc import Callable
from functools import cache
from typing import Any

from regretlab.compiled import lean
from regretlab.compiler import Static
from regretlab.kernel_cache import Cached


@cache
def compiled_for(function: Callable[..., Any], model: Static) -> Callable[..., Any]:
    """`function(model, ...)` as a function of its other arguments, which may not return a new array.

    The first call fixes their types, since looking them up costs more than most calls do. So arrays must be
    contiguous, and a float may never be given as an integer.
    """

    def entry(*arguments: Any) -> Any:
        return function(model, *arguments)

    entry.__name__, machine_code = function.__name__, None

    def call(*arguments: Any) -> Any:
        nonlocal machine_code
        machine_code = (
            machine_code or Cached(lean(entry), by_pointer=False).machine_code(*arguments).entry_point
        )
        return machine_code(*arguments)

    return call
