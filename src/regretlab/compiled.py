"""Numba compilation, with a disk cache that can be neither stale nor corrupted by a race.

Numba's own cache misses edits to a callee in another file, and breaks when two processes add different
specialisations to one index. Here each specialisation has a folder of its own, named by a digest of its
sources, argument types and processor, and one process compiles it while the others wait.
"""

import itertools
import os
import secrets
import time
import types
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core.bytecode import FunctionIdentity
from numba.core.registry import cpu_target
from numba.extending import intrinsic, register_jitable
from platformdirs import user_cache_path

from regretlab.sources import digest, source_files

# A kernel's symbol is its name, argument types and a serial number. Were every process to count from 1, two
# closures cached by different processes could share a symbol, and the first loaded would stand in for both.
FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))

# Division by zero follows NumPy, which spares a check at every division.
kernel = numba.njit(error_model="numpy", _nrt=True, forceinline=False)  # not inherited from a lean caller
inlined = numba.njit(error_model="numpy", _nrt=True, forceinline=True)
# For kernels that allocate nothing and that only kernels call. Counting references to a state's arrays
# would cost more than the work itself, and a wrapper for Python would double the time to compile.
lean = numba.njit(
    error_model="numpy", _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
)
# Plain Python when Python calls it, and compiled into any kernel that calls it.
formula = register_jitable(error_model="numpy", _nrt=True)


@intrinsic
def borrowed(typing_context: Any, value: Any) -> Any:
    """The same arrays, alone or in nested tuples, without reference counts.

    Counting references to rows and tuple members otherwise takes most of a round's time. Use this on
    arguments that the Python caller keeps alive, and never return what it gives.
    """

    def strip(context: Any, builder: Any, kind: Any, data: Any) -> Any:
        if isinstance(kind, numba.types.Array):
            array = context.make_array(kind)(context, builder, data)
            array.meminfo = array.meminfo.type(None)
            return array._getvalue()
        if isinstance(kind, numba.types.BaseTuple):
            members = [strip(context, builder, k, builder.extract_value(data, i)) for i, k in enumerate(kind)]
            return context.make_tuple(builder, kind, members)
        context.nrt.incref(builder, kind, data)
        return data

    return value(value), lambda context, builder, _, arguments: strip(context, builder, value, arguments[0])


KERNEL: Any = None  # rebound for each entry point; a closure would never hit the cache


def _entry(*arguments: Any) -> Any:
    return KERNEL(*arguments)


class Cached:
    """A kernel that Python calls, with positional arguments, compiled once per machine.

    The digest covers the kernel's module and all that it imports. A kernel built by a factory also names
    what it was built from: a `variant` label, the `modules` of the parts, and any user's `files`.
    """

    compile_seconds = 0.0  # processor time that this process has spent compiling and loading

    def __init__(
        self, kernel: Any, variant: str = "", modules: Iterable[str] = (), files: Iterable[Path] = ()
    ) -> None:
        self.kernel = kernel
        self._variant = variant
        self._modules = [__name__, kernel.__module__, *modules]
        self._user_sources = digest(files=files)
        self._specialisations: dict[numba.types.Type, Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled_for(*arguments)(*arguments)

    def compiled_for(self, *arguments: Any) -> Callable[..., Any]:
        """The machine code for arguments of these types. Keep it to call in a loop or under a timer."""
        signature = numba.typeof(arguments)
        if signature not in self._specialisations:
            started = time.process_time()
            self._specialisations[signature] = self._compile(signature)
            Cached.compile_seconds += time.process_time() - started
        return self._specialisations[signature]

    def _compile(self, signature: numba.types.Type) -> Callable[..., Any]:
        processor = cpu_target.target_context.codegen().magic_tuple()
        identity = (self.kernel.__qualname__, self._variant, signature, processor, numba.__version__)
        key = digest(repr(identity), self._user_sources, files=source_files(*self._modules))
        name = f"{self.kernel.__name__}_{key}"
        folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("regretlab")) / name
        folder.mkdir(parents=True, exist_ok=True)

        entry = types.FunctionType(_entry.__code__, {"KERNEL": self.kernel, "__name__": __name__}, name)
        entry.__qualname__ = name
        usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher = numba.njit(cache=True)(entry)
        finally:
            numba.config.CACHE_DIR = usual_folder
        with FileLock(folder / "lock"):
            dispatcher.compile((signature,))
        dispatcher.disable_compile()
        return dispatcher
