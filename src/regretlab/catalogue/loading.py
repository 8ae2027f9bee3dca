"""Loads a user's model, market or policy from one Python file."""

import inspect
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from logging import getLogger
from pathlib import Path
from types import ModuleType
from typing import Any, cast

import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import is_jitted

from regretlab.catalogue.likely_mistakes import kept_state, unread_names
from regretlab.compiled import formula
from regretlab.inputs import InputError
from regretlab.sources import digest


class UserFile(ModuleType):
    """A file that has been run. It pickles as its text, so a later edit changes no saved object."""

    __source__: bytes
    __origin__: Path  # where it was, from any working folder
    __numbers__: str  # a digest of the numbers and arrays that running it gave

    def __reduce__(self) -> tuple[Any, ...]:
        return restored, (self.__source__, self.__origin__, self.__numbers__)


def restored(source: bytes, file: Path, numbers: str) -> UserFile:
    """Every pickle of a user's file names this function, so it may not be moved or renamed."""
    if (module := run_source(source, file)).__numbers__ != numbers:
        raise InputError(f"{file} gives other numbers than when it was saved: restore the data that it reads")
    return module


def _numbers_of(module: UserFile) -> str:
    """In single precision, since another processor may round otherwise."""
    kinds = int | float | np.number | np.ndarray
    arrays = {name: np.asarray(value) for name, value in vars(module).items() if isinstance(value, kinds)}
    numeric = {name: array for name, array in arrays.items() if array.dtype.kind in "biuf"}
    return digest(*(name + array.astype(np.float32).tobytes().hex() for name, array in numeric.items()))


def load(file: Path) -> UserFile:
    return run_source(file.read_bytes(), file)


def run_source(source: bytes, file: Path) -> UserFile:
    """Run a file's text once. Its functions stay plain Python, and kernels can call them too."""
    name = f"regretlab_plugin_{digest(source.hex(), str(file.resolve()))}"  # a copy may read other data
    if name not in sys.modules:
        module = UserFile(name)
        vars(module).update(__file__=str(file), __source__=source, __origin__=file.resolve())
        sys.modules[name] = module
        try:
            with explained(file):
                exec(compile(source, file, "exec"), vars(module))
        except InputError:
            del sys.modules[name]
            raise
        module.__numbers__ = _numbers_of(module)
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == name:
                formula(function)
    return cast(UserFile, sys.modules[name])


@cache
def adopt(module: UserFile, interface: tuple[str, ...]) -> None:
    """Ready the names that regretlab reads, and warn of a misspelt one, which would leave a default in force.

    A user's own `numba.njit` is taken off them, since checks need plain Python and kernels need our options.
    """
    names = vars(module)
    plain = {name: names[name].py_func for name in interface if name in names and is_jitted(names[name])}
    for function in set(plain.values()):
        formula(function)
    names.update(plain)
    for line in unread_names(module.__source__, interface):
        getLogger(__name__).warning(f"warning: {module.__file__}, {line}")


@contextmanager
def explained(file: Path) -> Iterator[None]:
    """Turn a failure of the user's code, Numba's pages of typing errors included, into a line or two."""
    try:
        yield
    except InputError:
        raise
    except (NumbaError, UnsupportedBytecodeError) as error:
        raise InputError(_numba_cause(file, str(error))) from None
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}") from None
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)]
        if not lines:
            raise
        raise InputError(f"{file}, line {lines[-1]}: {type(error).__name__}: {error}") from None


def _numba_cause(file: Path, message: str) -> str:
    """Numba nests its reports, and quotes the innermost line of source first, just after its cause."""
    message = re.sub(r"\x1b\[[0-9;]*m", "", message)
    place = re.search(rf'File "[^"]*{re.escape(file.name)}", line (\d+)', message)
    # Numba freezes a file's variables, and refuses a change to one in words that do not say so.
    if kept := kept_state(file.read_bytes(), int(place[1]) if place else None):
        return (
            f"{file}, line {kept[0]}: this changes {kept[1]}, but compiled code keeps no state between "
            "calls.\nUse the arguments alone. A policy keeps its state in the arrays that its start returns."
        )
    before = message[: place.start()] if place else message
    report = [line.strip() for line in before.rpartition("mode pipeline")[2].splitlines()]
    causes = [line for line in report if line and not line.startswith(("(step", "During", ">>>"))]
    call = next((line.removeprefix(">>> ") for line in report if line.startswith(">>>")), None)
    cause = f"no compiled form of {call}" if call else causes[0]
    where = f"{file}, line {place[1]}" if place else str(file)
    return f"{where}: Numba cannot compile this: {cause}\nUse numbers, NumPy arrays and `math` only."
