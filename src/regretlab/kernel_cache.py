"""A disk cache of compiled code that can be neither stale, nor damaged, nor corrupted by a race.

Numba's own cache misses edits to a callee in another file, and breaks when two processes add different
specialisations to one index. Here each specialisation has a folder of its own, named by a digest of its
code, argument types, libraries and processor, and one process compiles it while the others wait. The
library's own callees are kept likewise, so that a new kernel compiles only what no earlier one has.
"""

import itertools
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from hashlib import sha256
from logging import getLogger
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from llvmlite.binding import ffi
from numba.core.bytecode import FunctionIdentity
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path

from regretlab.compiled import jit
from regretlab.compiler import Pipeline
from regretlab.files import is_writable, replacing
from regretlab.kernel_names import cache_name, describe, values_in
from regretlab.sources import STUDIES, Code, digest

# A kernel's symbol is its name, argument types and a serial number. Were every process to count from 1, two
# closures cached by different processes could share a symbol, and the first loaded would stand in for both.
_serial_numbers = cache(lambda: itertools.count(secrets.randbits(60)))
os.register_at_fork(after_in_child=_serial_numbers.cache_clear)


class Cached:
    """A kernel that Python calls, with positional arguments, compiled once per machine.

    It may be a closure: its digest covers all that it closes over, and all the code that it reaches.
    """

    compile_seconds = 0.0  # processor time that this process has spent compiling and loading

    def __init__(self, kernel: Any, by_pointer: bool = True) -> None:
        """To call it `by_pointer`, another kernel needs a C wrapper, which takes time to compile."""
        self.kernel, self._by_pointer = kernel, by_pointer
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
        parts = describe(self.kernel, functions)
        code = Code(*functions, messages=True)
        name = cache_name(self.kernel, code, f"{parts} {self._by_pointer}", signature)
        dispatcher = jit(no_cfunc_wrapper=not self._by_pointer)(_entry(self.kernel, name, len(signature)))
        home = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("regretlab"))
        # After an edit the digest is not of the loaded code, so nothing may be stored or read under it.
        if code.edited() or not _is_usable(home, name):
            with _configured():
                dispatcher.compile(tuple(signature))
        else:
            with _intact(home / name), _configured(home / "callees", CACHE_DIR=str(home / name)):
                dispatcher.enable_caching()
                dispatcher.compile(tuple(signature))
        (result,) = dispatcher.overloads.values()
        _DISPATCHERS.append(dispatcher)
        return result


_DISPATCHERS: list[Any] = []  # a dispatcher that is collected unloads its code


def _callee(folder: Path, pipeline: Pipeline, function: Any) -> Any:
    """Its compile result. One that touches code or classes from outside the library is compiled afresh."""
    state, functions = pipeline.state, list[Any]([Cached])
    parts = describe((function, *map(values_in, state.args)), functions)
    modules = [each.__module__ for each in functions if each is not tuple]
    is_ours = all(module.startswith("regretlab.") and not module.startswith(STUDIES) for module in modules)
    if not is_ours or (code := Code(*functions, messages=True)).edited() or not is_writable(folder):
        return pipeline.afresh(function)
    signature = numba.types.Tuple(state.args)
    file = folder / cache_name(function, code, parts + state.flags.get_mangle_string(), signature)
    folder.mkdir(exist_ok=True)
    with FileLock(file.with_suffix(".lock")):  # taken from caller to callee, so never in a circle
        stored = file.read_bytes() if file.exists() else b""
        checksum, packed = stored[:32], stored[32:]
        if checksum == sha256(packed).digest():
            return pipeline.unpacked(packed)
        result = pipeline.afresh(function)
        if fresh := pipeline.packed(result):
            with replacing(file) as scratch:
                scratch.write_bytes(sha256(fresh).digest() + fresh)
        return result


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


def _entry(kernel: Any, name: str, count: int) -> Callable[..., Any]:
    """A function that calls the kernel as a global, since a closure would never hit the cache."""
    arguments, scope = ", ".join(f"a{i}" for i in range(count)), {"KERNEL": kernel, "__name__": __name__}
    exec(compile(f"def {name}({arguments}): return KERNEL({arguments})", __file__, "exec"), scope)
    return scope[name]


@contextmanager
def _configured(callees: Path | None = None, **options: object) -> Iterator[None]:
    """Our settings of Numba, while no other thread compiles. Loops here are too short to vectorise."""
    options["LOOP_VECTORIZE"] = False
    with global_compiler_lock:
        usual, serial_numbers = {n: getattr(numba.config, n) for n in options}, FunctionIdentity._unique_ids
        vars(numba.config).update(options)
        FunctionIdentity._unique_ids = _serial_numbers()
        fetch, Pipeline.fetch = Pipeline.fetch, partial(_callee, callees) if callees else None
        timers, ffi.lib._lock._cblist = ffi.lib._lock._cblist, []  # of each call to LLVM: a tenth of the time
        try:
            yield
        finally:
            ffi.lib._lock._cblist = timers
            vars(numba.config).update(usual)
            FunctionIdentity._unique_ids, Pipeline.fetch = serial_numbers, fetch
