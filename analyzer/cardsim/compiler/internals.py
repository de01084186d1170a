"""Every private name of numba's that we lean on. When an upgrade moves one, only this module changes."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import Any, ClassVar
from unittest.mock import patch

from numba.core import cgutils, config, imputils, ir, ir_utils
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.base import BaseContext
from numba.core.codegen import AOTCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import register_pass
from numba.core.cpu import CPUContext
from numba.core.dispatcher import Dispatcher
from numba.core.ir_utils import build_definitions
from numba.core.lowering import Lower
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typeconv import Conversion
from numba.core.typed_passes import NativeLowering, NopythonTypeInference
from numba.core.typing import templates
from numba.core.untyped_passes import ReconstructSSA

__all__ = [
    "BaseContext",
    "CPUContext",
    "Conversion",
    "Dispatcher",
    "NativeLowering",
    "NopythonTypeInference",
    "ReconstructSSA",
    "build_definitions",
    "cgutils",
    "compute_cfg_from_blocks",
    "imputils",
    "ir",
    "ir_utils",
    "register_pass",
    "templates",
]

MOST_TURNS = 50_000_000  # of the `while` loops in one call of checked code

TRUSTED = {"_nrt": False, "error_model": "numpy"}
GUARDED = {"_nrt": True, "error_model": "python", "boundscheck": True}
INLINED = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

# What is overridden or read below without being imported, for the test that names whichever has gone.
MEMBERS = {
    AOTCodeLibrary: (
        "_ensure_finalized",
        "_optimize_functions",
        "_optimize_final_module",
        "_finalize_final_module",
    ),
    BaseContext: ("cast",),
    Compiler: ("define_pipelines", "compile_extra"),
    ConfigStack: ("top_or_none",),
    ir_utils: ("has_no_side_effect",),
    Lower: (
        "pre_lower",
        "pre_block",
        "return_exception",
        "lower_inst",
        "lower_binop",
        "lower_call",
        "loadvar",
    ),
    NativeLowering: ("lowering_class",),
    NopythonTypeInference: ("run_pass",),
    ReconstructSSA: ("run_pass",),
}


class _Draft(AOTCodeLibrary):  # type: ignore[misc]
    """Code that is only linked. numba would optimise and assemble every helper at each level of nesting."""

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(
            set_env=lambda *_: None, insert_unresolved_ref=self._codegen.insert_unresolved_ref
        )

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class LimitedLoops(Lower):  # type: ignore[misc]
    """In checked code, a `while` loop that never ends raises an exception instead."""

    def pre_lower(self) -> None:
        super().pre_lower()
        heads = [self.blocks[label] for label in compute_cfg_from_blocks(self.blocks).loops()]
        endless = [block for block in heads if not any(block.find_exprs("iternext"))]
        self._limited = endless if self.context.enable_boundscheck else []
        self._turns = cgutils.alloca_once(self.builder, cgutils.intp_t, zfill=False)
        self.builder.store(cgutils.intp_t(0), self._turns)

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if any(block is head for head in self._limited):
            turns = self.builder.add(self.builder.load(self._turns), cgutils.intp_t(1))
            self.builder.store(turns, self._turns)
            is_endless = self.builder.icmp_signed(">", turns, cgutils.intp_t(MOST_TURNS))
            with cgutils.if_unlikely(self.builder, is_endless):
                self.return_exception(RuntimeError)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):  # type: ignore[misc]
    _name = "cardsim_lowering"
    lowering_class = LimitedLoops


class Drafting(Compiler):  # type: ignore[misc]
    """numba's pipeline, ending in unoptimised LLVM code."""

    replaced: ClassVar[dict[type, type]] = {NativeLowering: _Lowering}  # numba's passes, and ours for them

    def __init__(self, typing: Any, context: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, context, _Draft(context.codegen(), "draft"), *others)

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [(self.replaced.get(step, step), name) for step, name in pipeline.passes]
        pipeline.finalize()
        return [pipeline]


def pipeline_of(dispatcher: Any) -> type:
    """The class of pipeline that compiles a function."""
    pipeline: type = dispatcher._compiler.pipeline_class
    return pipeline


def llvm_module(result: Any) -> Any:
    """The LLVM code of a compiled function, with all that it calls."""
    return result.library._final_module


# By (class, name): the methods of numba's that have others in their place while cardsim compiles.
OVERRIDES: dict[tuple[type, str], Callable[..., Any]] = {}
_is_ours = False


@contextmanager
def our_turn() -> Iterator[None]:
    """While cardsim compiles no other thread does, and only then does what we have taught numba apply."""
    global _is_ours
    with global_compiler_lock, ExitStack() as changes:
        config.reload_config()
        # A user's wish for numba to skip its checks, or not to compile, is for their own code.
        changes.enter_context(patch.multiple(config, BOUNDSCHECK=None, DISABLE_JIT=0))
        for (owner, name), method in OVERRIDES.items():
            changes.enter_context(patch.object(owner, name, method))
        before, _is_ours = _is_ours, True
        try:
            yield
        finally:
            _is_ours = before


def is_our_turn() -> bool:
    """False while numba compiles for the program that has imported cardsim."""
    return _is_ours


def is_compiling_checked_code() -> bool:
    """Whether the function that numba is typing just now has its indexes checked."""
    flags = ConfigStack.top_or_none()
    return bool(flags and flags.boundscheck)


def load_runtime() -> None:
    """Put all of numba's own C functions where machine code can find them."""
    cpu_target.target_context.refresh()
