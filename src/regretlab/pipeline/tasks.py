"""A task is what one shard computes: a function, its settings, and a name that identifies both."""

import json
import re
import sys
from collections.abc import Callable
from functools import cache, cached_property
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from regretlab.inputs import InputError
from regretlab.pipeline import values
from regretlab.pipeline.data_files import read_by
from regretlab.sources import A_FILE, Code, digest

if TYPE_CHECKING:
    import pandas as pd

NUMBER = re.compile(r"-?\d+(e-?\d*)?")


def blocks(runs: int, size: int) -> list[range]:
    """Replicates in fixed blocks, so that asking for more leaves the full blocks as they are."""
    return [range(start, min(start + size, runs)) for start in range(0, runs, size)]


class Task:
    """A call `function(seed, **settings)` that returns a tidy table.

    Settings are JSON values, ranges, or paths, whose content counts. They reach the function through JSON,
    so a tuple, set or array arrives as a list, and a pydantic model as a dict.
    """

    def __init__(self, function: Callable[..., "pd.DataFrame"], /, **settings: Any) -> None:
        self.function = function
        try:
            self.settings: dict[str, Any] = values.from_json(values.to_json(settings))
        except (TypeError, ValueError) as error:
            raise InputError(f"a task's settings must be plain values, ranges or paths: {error}") from None

    def check(self) -> None:
        """Refuse now what would fail in a job."""
        name = getattr(self.function, "__name__", "")
        if getattr(sys.modules.get(self.function.__module__), name, None) is not self.function:
            raise InputError(f"a task needs a function from the top level of a module, not {self.function}")
        try:
            signature(self.function).bind(0, **self.settings)
        except TypeError as error:
            raise InputError(f"a task's settings do not fit {name}(seed, ...): {error}") from None
        if missing := [file for file in self.files if not file.is_file()]:
            raise InputError(f"a task of {name} is given the path {missing[0]}, which is not a file")

    @cached_property
    def files(self) -> list[Path]:
        """The paths among the settings, at any depth."""
        return values.paths_in(self.settings)

    @property
    def scripts(self) -> list[Path]:
        return [file for file in self.files if file.suffix == A_FILE]

    @cached_property
    def data_files(self) -> list[Path]:
        """What the users' models, markets and policies among the settings read as they load."""
        return [file for script in self.scripts for file in read_by(script)]

    @cached_property
    def code(self) -> Code:
        """All that the function can run, given the built-ins and files that the settings name."""
        words = re.findall(r"[\w-]+", json.dumps(self.settings, default=_words))
        names = [word for word in words if not NUMBER.fullmatch(word)] + [A_FILE] * bool(self.scripts)
        return _code_of(self.function, tuple(map(Path.read_bytes, self.scripts)), frozenset(names))

    def name(self, seed: int) -> str:
        """A file name that changes with the settings, the seed, the code and the data."""
        settings = json.dumps(sorted(self.settings.items()), default=_identify)
        key = digest(self._address(), settings, str(seed), self.code.digest, files=self.data_files)
        words = [v.stem if isinstance(v, Path) else v for v in self.settings.values()]
        readable = "-".join([self.function.__name__, *(w for w in words if isinstance(w, str))])
        return re.sub(r"[^A-Za-z0-9-]+", "_", readable)[:60] + "-" + key

    def run(self, seed: int) -> "pd.DataFrame":
        return self.function(seed, **self.settings)

    def to_json(self) -> str:
        return values.to_json({"function": self._address(), "settings": self.settings})

    @classmethod
    def from_json(cls, text: str) -> "Task":
        call = values.from_json(text)
        return cls(resolve_name(call["function"]), **call["settings"])

    def _address(self) -> str:
        return f"{self.function.__module__}:{self.function.__name__}"


@cache
def _code_of(function: Callable[..., Any], scripts: tuple[bytes, ...], names: frozenset[str]) -> Code:
    """Tasks that differ only in their numbers share it, and every job on a cluster plans all tasks again."""
    return Code(function, scripts=scripts, names=names)


def _identify(value: Any) -> Any:
    if not isinstance(value, Path):
        return values.encode(value)
    content = Code(scripts=[value.read_bytes()], names=[]).digest if value.suffix == A_FILE else None
    return [value.name, content or digest(files=[value])]


def _words(value: Any) -> Any:
    """A file's folder names no built-in."""
    return None if isinstance(value, Path) else values.encode(value)
