"""Numba compilation, with a disk cache that can be neither stale nor corrupted by a race.

Numba's own cache misses edits to a callee in another file, and breaks when two processes add different
specialisations to one index. Here each specialisation has a folder of its own, named by a digest of its
sources, argument types and processor, and one process compiles it while the others wait.
"""

import itertools
import os
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from llvmlite.binding import set_option
from numba.core.bytecode import FunctionIdentity
from numba.core.registry import cpu_target
from numba.extending import intrinsic, register_jitable
from platformdirs import user_cache_path

from regretlab.sources import digest, source_files

# A kernel's symbol is its name, argument types and a serial number. Were every process to count from 1, two
# closures cached by different processes could share a symbol, and the first loaded would stand in for both.
FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))

# Loops here run over a few entries. Unrolling or vectorising them takes time to compile, and then to run.
set_option("regretlab", "-unroll-runtime=false")

# Division by zero follows NumPy, which spares a check at every division. Options left out would be
# inherited from the caller.
_jit = partial(numba.njit, error_model="numpy", _nrt=True, forceinline=False, no_cfunc_wrapper=True)
kernel = _jit()
# Only kernels and `Cached` may call the next five. A wrapper for Python would double the time to compile.
inlined = _jit(no_cpython_wrapper=True, forceinline=True)
# For kernels that allocate nothing: counting references to arrays would cost more than their work.
inner = _jit(no_cpython_wrapper=True, _nrt=False)
lean = _jit(no_cpython_wrapper=True, forceinline=True, _nrt=False)
# Pasted into its caller's source. LLVM optimises all of a kernel's callees anew, so this spares it a pass.
pasted = _jit(no_cpython_wrapper=True, inline="always")
guarded = _jit(no_cpython_wrapper=True, boundscheck=True)  # for a user's code
# Plain Python when Python calls it, and compiled into any kernel that calls it.
formula = register_jitable(error_model="numpy", _nrt=True)


def _borrowed(typing_context: Any, value: Any) -> Any:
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
            kinds: Any = kind
            members = [
                strip(context, builder, k, builder.extract_value(data, i)) for i, k in enumerate(kinds)
            ]
            return context.make_tuple(builder, kind, members)
        if context.enable_nrt:
            context.nrt.incref(builder, kind, data)
        return data

    return value(value), lambda context, builder, _, arguments: strip(context, builder, value, arguments[0])


borrowed: Any = intrinsic(_borrowed)


def _entry(kernel: Any, name: str, count: int) -> Any:
    """A function that calls the kernel as a global, since a closure would never hit the cache."""
    arguments, scope = ", ".join(f"a{i}" for i in range(count)), {"KERNEL": kernel, "__name__": __name__}
    exec(compile(f"def {name}({arguments}): return KERNEL({arguments})", __file__, "exec"), scope)
    return scope[name]


@contextmanager
def _configured(**options: object) -> Iterator[None]:
    usual = {name: getattr(numba.config, name) for name in options}
    vars(numba.config).update(options)
    try:
        yield
    finally:
        vars(numba.config).update(usual)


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

    def _compile(self, signature: Any) -> Callable[..., Any]:
        processor = cpu_target.target_context.codegen().magic_tuple()
        identity = (self.kernel.__qualname__, self._variant, signature, processor, numba.__version__)
        key = digest(repr(identity), self._user_sources, files=source_files(*self._modules))
        name = f"{self.kernel.__name__.strip('<>')}_{key}"
        folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("regretlab")) / name
        folder.mkdir(parents=True, exist_ok=True)

        with _configured(CACHE_DIR=str(folder), LOOP_VECTORIZE=False), FileLock(folder / "lock"):
            # The C wrapper lets one kernel call another through a pointer, as the pricing engine does.
            dispatcher = _jit(cache=True, no_cfunc_wrapper=False)(_entry(self.kernel, name, len(signature)))
            dispatcher.compile(tuple(signature))
        dispatcher.disable_compile()
        return dispatcher
