"""A policy in plain Python: a class, a function that makes one, or an object. docs/arena.md describes it."""

import gc
import inspect
import pickle
import traceback
from collections import ChainMap
from collections.abc import Callable
from copy import deepcopy
from functools import cache, partial
from logging import getLogger
from pathlib import Path
from random import Random
from typing import Any

from numpy.random import Generator, RandomState

from regretlab.catalogue.loading import UserFile, adopt
from regretlab.inputs import InputError

Methods = dict[str, tuple[str, ...]]  # each with its arguments
LEARNER: Methods = {"decide": ("context", "actions"), "observe": ("action", "response", "context")}
SELLER: Methods = {"offer": ("features",), "observe": ("demand",)}


class Agent:
    """One run's policy. Whatever it raises becomes an InputError that says where, with that as its cause."""

    def __init__(self, name: str, policy: object, methods: Methods) -> None:
        self.name = name
        self._methods = {method: _bound(name, policy, method, methods) for method in methods}

    def call(self, method: str, n: int, *arguments: Any) -> Any:
        function, keywords = self._methods[method]
        try:
            return (
                function(**dict(zip(keywords, arguments, strict=True))) if keywords else function(*arguments)
            )
        except Exception as error:
            raise _failure(f"{self.name}: in round {n:,} {method}", error) from error


class Maker:
    """Makes a fresh `Agent` for each run, so that no run learns from another."""

    def __init__(self, source: Any, methods: Methods, name: str = "") -> None:
        self._source, self._methods, self._last = source, methods, object()
        self.name = name or _name_of(source)
        self._made, self._first_held = 0, dict[str, tuple[object, bytes]]()
        has_methods = any(hasattr(source, method) for method in methods)
        self._is_called = inspect.isclass(source) or (callable(source) and not has_methods)
        if not self._is_called:
            Agent(self.name, source, methods)  # refuses any other object

    def __call__(self, **offered: Any) -> Agent:
        """A class or function is given those of the `offered` values that it names."""
        policy = self._copy() if isinstance(self._source, partial) or not self._is_called else self._source
        if self._is_called:
            arguments = self._wanted(offered)
            try:
                policy = policy(**arguments)
            except Exception as error:
                raise _failure(f"{self.name}: making it", error) from error
        agent = Agent(self.name, policy, self._methods)
        if policy is self._last or policy is self._source:
            raise InputError(f"{self.name}: each run needs a new policy, and this gives the same one again")
        self._warn_of_sharing(policy)
        self._last, self._made = policy, self._made + 1
        return agent

    def _copy(self) -> Any:
        """Of an object, or of a `partial` with its arguments, such as an estimator that a run will fit."""
        parts: dict[int, Any] = {}
        try:
            copy = deepcopy(self._source, parts)
        except Exception as error:
            step = "each run needs a copy, so pass its class, or a function that makes it: copying it"
            raise _failure(f"{self.name}: {step}", error) from error
        if self._made == 1 and any(isinstance(v, Generator | RandomState | Random) for v in parts.values()):
            getLogger(__name__).warning(
                f"warning: each run copies {self.name} with its random generator, so all make the same "
                "draws. For independent runs, pass a class or function that takes `rng`"
            )
        for name, value in getattr(copy, "__dict__", {}).items() if self._made == 0 else ():
            if any(id(each) in parts for each in _tied_to(value)):
                getLogger(__name__).warning(
                    f"warning: in each run's copy of {self.name}, the function `{name}` still uses your own "
                    "object, and not the copy. Pass the class, or make that function a method"
                )
        return copy

    def _warn_of_sharing(self, policy: object) -> None:
        """No copy reaches a class's attribute, or a variable from outside a function."""
        held = ChainMap(getattr(policy, "__dict__", {}), *map(vars, type(policy).__mro__))  # type: ignore[arg-type]
        if self._made == 0:
            self._first_held = {name: (value, _pickled(value)) for name, value in held.items()}
            return
        while self._first_held:
            name, (value, before) = self._first_held.popitem()
            if held.get(name) is value and _pickled(value) != before:
                getLogger(__name__).warning(
                    f"warning: the runs of {self.name} share `{name}`, and the first changed it, so later "
                    "runs may learn from earlier ones. Make it anew for each policy"
                )

    def _wanted(self, offered: dict[str, Any]) -> dict[str, Any]:
        signature = _signature(self._source)
        fixed = self._source.keywords if isinstance(self._source, partial) else {}
        wanted = {key: offered[key] for key in signature.parameters if key in offered and key not in fixed}
        try:
            signature.bind(**wanted)
        except TypeError as error:
            raise InputError(
                f"{self.name}: {error}; {_needs(self._methods)}, and its class or function can be given "
                f"{', '.join(offered)}. If it is such a policy, set other arguments with functools.partial"
            ) from None
        return wanted


def defines(module: UserFile, methods: Methods) -> bool:
    """Whether the file holds a policy of this kind. A function makes a seller if it takes `declared`."""
    first = next(iter(methods))
    if not hasattr(module, "POLICY"):
        return any(first in vars(kind) for kind in _classes(module))
    if hasattr(source := _unwrapped(module.POLICY), "observe") or not callable(source):
        return hasattr(source, first)
    return ("declared" in _signature(source).parameters) == (methods is SELLER)


@cache
def maker_in(module: UserFile, first: str) -> Maker:
    """Of the file's `POLICY`, or else of its one class that has this method."""
    file, methods = Path(str(module.__file__)), LEARNER if first in LEARNER else SELLER
    found = [kind for kind in _classes(module) if hasattr(kind, first)]
    if not hasattr(module, "POLICY") and len(found) > 1:
        raise InputError(f"{file}: several classes have {first}: choose, as in POLICY = {found[-1].__name__}")
    adopt(module, ("POLICY", *(kind.__name__ for kind in found)))
    return Maker(module.POLICY if hasattr(module, "POLICY") else found[0], methods, file.stem)


def _classes(module: UserFile) -> list[type]:
    own = (each for each in vars(module).values() if inspect.isclass(each))
    return list(dict.fromkeys(kind for kind in own if kind.__module__ == module.__name__))


def _tied_to(value: object) -> list[object]:
    """What a lambda or a method such as `list.append` acts on, which `deepcopy` does not follow."""
    if inspect.isfunction(value):
        return gc.get_referents(*value.__closure__ or ())
    return [value.__self__] if inspect.isbuiltin(value) else []


def _pickled(value: object) -> bytes:
    try:
        return pickle.dumps(value)
    except Exception:  # of any kind, from the value's own code
        return b""


def _unwrapped(source: Any) -> Any:
    return source.func if isinstance(source, partial) else source


def _name_of(source: Any) -> str:
    source = _unwrapped(source)
    return getattr(source, "__name__", type(source).__name__)


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except ValueError:  # it is written in C
        return inspect.signature(lambda *anything: None)


def _needs(methods: Methods) -> str:
    calls = " and ".join(f"{each}({', '.join(methods[each])})" for each in methods)
    return f"a Python policy here needs {calls}"


def _bound(name: str, policy: object, method: str, methods: Methods) -> tuple[Any, tuple[str, ...]]:
    """The method, and its arguments' names if it needs them by name, as it does in another order."""
    if not callable(function := getattr(policy, method, None)):
        raise InputError(f"{name}: {_needs(methods)}, and this has no {method}")
    signature, wanted = _signature(function), methods[method]
    places = zip(signature.parameters, wanted, strict=False)
    is_reordered = any(given in wanted and given != usual for given, usual in places)
    for names in (wanted,) if is_reordered else ((), wanted):
        try:
            signature.bind(**dict.fromkeys(names)) if names else signature.bind(*wanted)
        except TypeError:
            continue
        return function, names
    raise InputError(f"{name}: {method} should take ({', '.join(wanted)})")


def _failure(step: str, error: Exception) -> InputError:
    """It names the last line of the policy's own file, and not one of a library that it called."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
    return InputError(f"{step} raised {type(error).__name__}: {error}{place}")
