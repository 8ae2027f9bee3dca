"""Three additions to Numba's compiler, which apply only to functions under the decorators of `compiled`.

A `Static` argument is known at compile time, a call tree is optimised once rather than at every level, and a
callee that one process has compiled can be handed to another.
"""

import copy
import pickle
import re
from collections.abc import Callable
from typing import Any

from llvmlite import ir as llvm
from llvmlite.binding import create_new_module_pass_manager, parse_bitcode
from numba._dynfunc import make_function
from numba.core import ir, ir_utils, types, typing
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, compile_result
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.environment import Environment
from numba.core.imputils import lower_constant
from numba.core.untyped_passes import IRProcessing
from numba.extending import models, register_model, typeof_impl

# In a symbol, a serial number that Numba counted from 1. Another process may give it to other code.
# Or the helper of an exception with a computed argument, which needs the environment that made it.
ONLY_HERE = re.compile(r"B\dv\d|^__excinfo_unwrap_args")


class Static:
    """The base of a frozen dataclass, such as a model, whose fields compiled code reads as constants.

    A function that takes one is compiled for each value. So `model.predictor(...)` is a direct call, and of
    `if model.reward is None` only one branch is compiled.
    """


class _StaticType(types.Opaque):
    def __init__(self, value: Static) -> None:
        self.value = value
        super().__init__(type(value).__name__)

    @property
    def key(self) -> Static:
        return self.value


register_model(_StaticType)(models.OpaqueModel)
typeof_impl.register(Static)(lambda value, _: _StaticType(value))
lower_constant(_StaticType)(lambda context, *_: context.get_dummy_value())


@register_pass(mutates_CFG=False, analysis_only=False)
class _ReadStatics(FunctionPass):
    """Replaces each field of a `Static` argument by its value."""

    _name = "regretlab_read_statics"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        arguments = zip(code.arg_names, state.args, strict=False)
        known = {name: kind.value for name, kind in arguments if isinstance(kind, _StaticType)}
        for block in code.blocks.values():
            for line in block.find_insts(ir.Assign):
                read = line.value
                is_field = isinstance(read, ir.Expr) and read.op == "getattr"
                if is_field and isinstance(owner := known.get(read.value.name), Static):
                    known[line.target.name] = field = getattr(owner, read.attr)
                    line.value = ir.Global(read.attr, field, read.loc)
        code._definitions = ir_utils.build_definitions(code.blocks)
        return bool(known)


class _Callee(JITCodeLibrary):
    """Code that only runs as part of a caller's, so it needs little optimising and no machine code."""

    def add_ir_module(self, module: llvm.Module) -> None:
        _forbid_blind_unrolling(module)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """Only what shrinks the code. Reference counts cancel most easily now, before calls are inlined."""
        module.data_layout = self._codegen._data_layout
        passes = create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.add_refprune_pass()
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # keeps the copy that callers link
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"


def _forbid_blind_unrolling(module: llvm.Module) -> None:
    """Loops here run over a few entries, so unrolling one of unknown length only swells and slows it."""
    hint = llvm.MDValue(module, [], name=str(len(module.metadata)))
    hint.operands = hint, module.add_metadata(["llvm.loop.unroll.runtime.disable"])
    for function in module.functions:
        passed = set()
        for block in function.blocks:
            passed.add(id(block))
            jumps_back = not passed.isdisjoint(map(id, block.terminator.operands))
            if jumps_back:
                block.terminator.set_metadata("llvm.loop", hint)


class _Entry(JITCodeLibrary):
    """Code that Python calls. Its callees are private to it, so LLVM may inline and specialise them."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr" and not function.name.startswith("NRT"):
                function.linkage = "internal"
        super()._optimize_final_module()


class Pipeline(Compiler):
    # Set while a kernel is compiled: (pipeline, callee) → its compile result, which may come from a disk.
    fetch: Callable[["Pipeline", Any], Any] | None = None

    def compile_extra(self, func: Any) -> Any:
        if Pipeline.fetch and self.state.flags.no_cpython_wrapper:
            return Pipeline.fetch(self, func)
        return self.afresh(func)

    def afresh(self, function: Any) -> Any:
        return super().compile_extra(function)

    @staticmethod
    def packed(result: Any) -> bytes | None:
        """A callee's code, unless it holds an address or a symbol that means something only here."""
        module, described = result.library._get_module_for_linking(), copy.copy(result.fndesc)
        if result.library.has_dynamic_globals or any(ONLY_HERE.search(f.name) for f in module.functions):
            return None
        described.typemap = described.calltypes = described.argtypes = None
        return pickle.dumps((module.as_bitcode(), described))

    def unpacked(self, stored: bytes) -> Any:
        (bitcode, described), state = pickle.loads(stored), self.state
        described.argtypes = tuple(state.args)
        library = _Callee(state.targetctx.codegen(), described.qualname)
        library._shared_module, library._finalized = parse_bitcode(bitcode), True
        environment = Environment.from_fndesc(described)
        handle = make_function(described.lookup_module(), described.qualname, "", 0, environment, ())
        state.targetctx.insert_user_function(handle, described, [library])
        return compile_result(
            typing_context=state.typingctx,
            target_context=state.targetctx,
            entry_point=handle,
            signature=typing.signature(described.restype, *state.args),
            objectmode=False,
            lifted=(),
            fndesc=described,
            library=library,
            environment=environment,
            reload_init=[],
        )

    def define_pipelines(self) -> list[Any]:
        state, (passes,) = self.state, super().define_pipelines()
        library = _Callee if state.flags.no_cpython_wrapper else _Entry
        state.library = library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        passes.add_pass_after(_ReadStatics, IRProcessing)
        passes.finalize()
        return [passes]
