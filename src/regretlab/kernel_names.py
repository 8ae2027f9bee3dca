"""The name under which compiled code is kept: a digest of all that Numba puts into it."""

import dis
import inspect
from dataclasses import is_dataclass
from numbers import Number
from pathlib import Path
from types import CodeType
from typing import Any

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from regretlab.files import is_installed
from regretlab.sources import Code, digest


def cache_name(function: Any, code: Code, parts: str, signature: Any) -> str:
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = numba.__version__, np.__version__  # Numba picks its samplers by NumPy's version
    key = digest(code.digest, parts, repr((signature, _classes_in(signature), processor, versions)))
    return f"{function.__name__.strip('<>')}_{key}"


def describe(value: Any, functions: list[Any]) -> str:
    """What a closure was built from, in words. Its functions and classes are added to the list."""
    if isinstance(value, numba.core.dispatcher.Dispatcher):
        return f"{sorted(value.targetoptions.items())} {describe(value.py_func, functions)}"
    if inspect.isfunction(value):
        if value in functions:
            return f"function {functions.index(value)}"
        functions.append(value)
        closed_over = tuple(cell.cell_contents for cell in value.__closure__ or ())
        cells = describe((closed_over, value.__defaults__, _constants(value)), functions)
        # Two lambdas share a name, but not their instructions.
        return f"{value.__module__}.{value.__qualname__} {_instructions(value.__code__)} {cells}"
    if isinstance(value, tuple) or (is_dataclass(value) and not isinstance(value, type)):
        functions.append(type(value))
        members = value if isinstance(value, tuple) else vars(value).values()
        return f"({', '.join(describe(member, functions) for member in members)})"
    if isinstance(value, type):
        functions.append(value)
    return repr(value.tolist() if isinstance(value, np.ndarray) else value)


def _members(kind: Any) -> list[Any]:
    """The Numba types inside a tuple, a structure or the signature of a pointer to a function."""
    if isinstance(kind, numba.types.FunctionType):
        return [kind.signature.return_type, *kind.signature.args]
    is_tuple = isinstance(kind, numba.types.BaseTuple)
    return list(kind if is_tuple else getattr(kind, "field_dict", {}).values())


def values_in(kind: Any) -> tuple[Any, ...]:
    """The classes, functions and `Static` values that a Numba type stands for."""
    own = (getattr(kind, name, None) for name in ("instance_class", "value", "typing_key", "dispatcher"))
    return *own, *map(values_in, _members(kind))


def _classes_in(kind: Any) -> list[Any]:
    """What a Numba type's name leaves out: its classes' fields, and the modules that its index imports."""
    own = getattr(kind, "instance_class", None)
    fields = getattr(kind, "field_dict", None) or getattr(kind, "fields", ())
    return [own and (own.__module__, own.__qualname__), *fields, *map(_classes_in, _members(kind))]


def _constants(function: Any) -> tuple[Any, ...]:
    """What a user's function has from files that `Code` does not read. Numba freezes it into the kernel."""
    if function.__module__.startswith("regretlab."):
        return ()
    steps = [step for code in _nested(function.__code__) for step in dis.get_instructions(code)]
    attributes = [step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")]
    values = [function.__globals__.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"]
    modules, frozen = set(), list[Any]()
    for value in values:  # which grows by the attributes of each module among them
        if inspect.ismodule(value) and value not in modules:
            modules.add(value)
            values += map(vars(value).get, attributes)
        elif isinstance(value, type):  # perhaps a named tuple or an enumeration
            frozen.append([vars(value).get("_fields"), vars(value).get("_member_map_")])
        elif isinstance(value, _FROZEN) or _is_users_function(value, function):
            frozen.append(value)
    return tuple(frozen)


_FROZEN = Number | str | bytes | tuple | np.ndarray | np.generic | numba.core.dispatcher.Dispatcher


def _is_users_function(value: Any, caller: Any) -> bool:
    """In an installed package, only one that has been made known to Numba can be part of a kernel."""
    if not inspect.isfunction(value):
        return False
    with global_compiler_lock:
        cpu_target.typing_context.refresh()
        is_known = cpu_target.typing_context._get_global_type(value) is not None
    if is_known:
        return value.__module__.partition(".")[0] not in ("numpy", "numba", "random")
    return value.__globals__ is caller.__globals__ or not is_installed(Path(value.__code__.co_filename))


def _nested(code: CodeType) -> list[CodeType]:
    """With that of its comprehensions, lambdas and inner functions."""
    return [code, *(each for inner in filter(inspect.iscode, code.co_consts) for each in _nested(inner))]


def _instructions(code: CodeType) -> str:
    literals = [[c for c in each.co_consts if isinstance(c, _FROZEN)] for each in _nested(code)]
    return digest(repr(literals), *(f"{each.co_code.hex()} {each.co_names}" for each in _nested(code)))
