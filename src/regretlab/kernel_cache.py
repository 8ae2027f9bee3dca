"""A disk cache of compiled code that can be neither stale, nor damaged, nor corrupted by a race.

Numba's own cache misses edits to a callee in another file, and breaks when two processes add different
specialisations to one index. Here each specialisation has a folder of its own, named by a digest of its
code, argument types, libraries and processor, and one process compiles it while the others wait.
"""

import inspect
import itertools
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import cache
from logging import getLogger
from pathlib import Path
from typing import Any

import numba
import numpy as np
from filelock import FileLock
from numba.core.bytecode import FunctionIdentity
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from platformdirs import user_cache_path

from regretlab.compiled import jit
from regretlab.files import is_writable
from regretlab.sources import Code, digest

# A kernel's symbol is its name, argument types and a serial number. Were every process to count from 1, two
# closures cached by different processes could share a symbol, and the first loaded would stand in for both.
_SERIAL_NUMBERS = itertools.count(secrets.randbits(60))


class Cached:
    """A kernel that Python calls, with positional arguments, compiled once per machine.

    It may be a closure: its digest covers all that it closes over, and all the code that it reaches.
    """

    compile_seconds = 0.0  # processor time that this process has spent compiling and loading

    def __init__(self, kernel: Any) -> None:
        self.kernel = kernel
        self._specialisations: dict[numba.types.Type, Any] = {}

    def __call__(self, *arguments: Any) -> Any:
        return self.machine_code(*arguments).entry_point(*arguments)

    def machine_code(self, *arguments: Any) -> Any:
        """Numba's compile result for arguments of these types.

        Finding the type of a nested tuple can take a millisecond. In a loop, keep the result's `entry_point`
        and call that: it trusts its arguments to have the same types.
        """
        signature = numba.typeof(arguments)
        if signature not in self._specialisations:
            started = time.process_time()
            self._specialisations[signature] = self._compile(signature)
            Cached.compile_seconds += time.process_time() - started
        return self._specialisations[signature]

    def _compile(self, signature: Any) -> Any:
        functions: list[Any] = [Cached]
        parts = _describe(self.kernel, functions)
        code = Code(*functions, messages=True)
        processor = cpu_target.target_context.codegen().magic_tuple()
        versions = numba.__version__, np.__version__  # Numba picks its samplers by NumPy's version
        key = digest(code.digest, parts, repr((signature, _field_names(signature), processor, versions)))
        name = f"{self.kernel.__name__.strip('<>')}_{key}"
        # The C wrapper lets one kernel call another through a pointer.
        dispatcher = jit(no_cfunc_wrapper=False)(_entry(self.kernel, name, len(signature)))
        home = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("regretlab"))
        # After an edit the digest is not of the loaded code, so nothing may be stored or read under it.
        if code.edited() or not _is_usable(home, name):
            with _configured():
                dispatcher.compile(tuple(signature))
        else:
            with _intact(home / name), _configured(CACHE_DIR=str(home / name)):
                dispatcher.enable_caching()
                dispatcher.compile(tuple(signature))
        (result,) = dispatcher.overloads.values()
        _DISPATCHERS.append(dispatcher)
        return result


_DISPATCHERS: list[Any] = []  # a dispatcher that is collected unloads its code


def _is_usable(home: Path, name: str) -> bool:
    if not (usable := is_writable(home / name)):
        _warn_once(f"note: compiling afresh, as {home} is read-only: set NUMBA_CACHE_DIR to another folder")
    return usable


_warn_once = cache(getLogger(__name__).warning)


@contextmanager
def _intact(folder: Path) -> Iterator[None]:
    """Lock a kernel's folder, and empty it unless its files are as they were left. Numba checks nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    checksum = folder / "checksum"

    def stored() -> list[Path]:
        return sorted(folder.glob("*/*.nb[ic]"))

    with FileLock(folder / "lock"):
        expected = checksum.read_bytes() if checksum.exists() else b""
        if digest(files=stored()).encode() != expected:
            for file in stored():
                file.unlink()
        yield
        if (found := digest(files=stored()).encode()) != expected:
            checksum.write_bytes(found)


def _describe(value: Any, functions: list[Any]) -> str:
    """What a closure was built from, in words. Its functions and classes are added to the list."""
    if isinstance(value, numba.core.dispatcher.Dispatcher):
        return f"{sorted(value.targetoptions.items())} {_describe(value.py_func, functions)}"
    if inspect.isfunction(value):
        if value in functions:
            return f"function {functions.index(value)}"
        functions.append(value)
        closed_over = tuple(cell.cell_contents for cell in value.__closure__ or ())
        cells = _describe((closed_over, value.__defaults__, _constants(value)), functions)
        # Two lambdas share a name, but not their instructions.
        return f"{value.__module__}.{value.__qualname__} {_instructions(value.__code__)} {cells}"
    if isinstance(value, tuple) or (is_dataclass(value) and not isinstance(value, type)):
        functions.append(type(value))
        members = value if isinstance(value, tuple) else vars(value).values()
        return f"({', '.join(_describe(member, functions) for member in members)})"
    return repr(value.tolist() if isinstance(value, np.ndarray) else value)


def _field_names(kind: Any) -> list[Any]:
    """Of the named tuples in a Numba type, which the type's own name leaves out."""
    if isinstance(kind, numba.types.StructRef):
        return [(name, _field_names(member)) for name, member in kind.field_dict.items()]
    members: Any = kind if isinstance(kind, numba.types.BaseTuple) else ()
    return [*getattr(kind, "fields", ()), *map(_field_names, members)]


def _constants(function: Any) -> tuple[Any, ...]:
    """What a user's function has from files that `Code` does not read. Numba freezes it into the kernel."""
    if function.__module__.startswith("regretlab."):
        return ()
    names, own = function.__code__.co_names, function.__globals__
    scopes = [own, *(vars(own[name]) for name in names if inspect.ismodule(own.get(name)))]
    values = [scope.get(name) for scope in scopes for name in names]
    frozen = int | float | tuple | np.ndarray | np.generic | numba.core.dispatcher.Dispatcher
    return tuple(v for v in values if isinstance(v, frozen) or getattr(v, "__globals__", None) is own)


def _instructions(code: Any) -> str:
    numbers = [constant for constant in code.co_consts if isinstance(constant, int | float)]
    return digest(code.co_code.hex(), repr((code.co_names, numbers)))


def _entry(kernel: Any, name: str, count: int) -> Callable[..., Any]:
    """A function that calls the kernel as a global, since a closure would never hit the cache."""
    arguments, scope = ", ".join(f"a{i}" for i in range(count)), {"KERNEL": kernel, "__name__": __name__}
    exec(compile(f"def {name}({arguments}): return KERNEL({arguments})", __file__, "exec"), scope)
    return scope[name]


@contextmanager
def _configured(**options: object) -> Iterator[None]:
    """Our settings of Numba, while no other thread compiles. Loops here are too short to vectorise."""
    options["LOOP_VECTORIZE"] = False
    with global_compiler_lock:
        usual, serial_numbers = {n: getattr(numba.config, n) for n in options}, FunctionIdentity._unique_ids
        vars(numba.config).update(options)
        FunctionIdentity._unique_ids = _SERIAL_NUMBERS
        try:
            yield
        finally:
            vars(numba.config).update(usual)
            FunctionIdentity._unique_ids = serial_numbers
