"""Every private name of numba's that we lean on. When an upgrade moves one, only this module changes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import Any, ClassVar
from unittest.mock import patch

from llvmlite import binding
from numba import types
from numba.core import cgutils, config, imputils, ir, ir_utils
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.base import BaseContext
from numba.core.callconv import CPUCallConv
from numba.core.codegen import AOTCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import register_pass
from numba.core.cpu import CPUContext
from numba.core.dispatcher import Dispatcher
from numba.core.lowering import Lower
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typeconv import Conversion
from numba.core.typed_passes import NativeLowering, NopythonTypeInference, PartialTypeInference
from numba.core.typing import templates
from numba.core.untyped_passes import ReconstructSSA
from numba.cpython.listobj import ListInstance
from numba.np import arrayobj

from cardsim.compiler import scopes
from cardsim.compiler.decorators import TIDY

__all__ = [
    "BaseContext",
    "CPUContext",
    "Conversion",
    "Dispatcher",
    "NativeLowering",
    "NopythonTypeInference",
    "PartialTypeInference",
    "ReconstructSSA",
    "cgutils",
    "compute_cfg_from_blocks",
    "imputils",
    "ir",
    "ir_utils",
    "register_pass",
    "templates",
]

METHOD = "cardsim."  # begins the key of any method of a named tuple
LIST_ROOM = 15  # a new list holds a hand of cards before it has to move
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
    arrayobj: ("fix_integer_index",),
    BaseContext: ("cast",),
    Compiler: ("define_pipelines", "compile_extra"),
    ConfigStack: ("top_or_none",),
    ir_utils: ("has_no_side_effect", "build_definitions"),
    cgutils.Structure: ("_getvalue",),
    CPUCallConv: ("return_user_exc", "get_function_type", "call_function", "return_status_propagate"),
    Dispatcher: ("compile", "get_call_template"),
    types.IntEnumClass: ("member_type",),
    ListInstance: ("allocate", "inititem", "resize", "zfill", "_payload"),
    Lower: (
        "pre_lower",
        "pre_block",
        "post_lower",
        "incref",
        "decref",
        "return_exception",
        "lower_inst",
        "lower_expr",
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
        """Clear away numba's copies of every argument: once for a helper, and not in each kernel."""
        module.data_layout = self._codegen._data_layout
        options = binding.create_pipeline_tuning_options(speed_level=1)
        passes = binding.create_pass_builder(self._codegen._tm, options)
        for function in module.functions:
            if not function.is_declaration:
                passes.getFunctionPassManager().run(function, passes)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _List(ListInstance):  # type: ignore[misc]
    def zfill(self, start: Any, stop: Any) -> None:
        """numba clears a list's spare room only for the sake of counting references."""

    def append(self, item: Any) -> None:
        size: Any = self._payload.size
        longer = self._builder.add(size, size.type(1))
        with cgutils.if_unlikely(
            self._builder, self._builder.icmp_signed(">", longer, self._payload.allocated)
        ):
            self.resize(longer)
        self.size = longer
        self.inititem(size, item, incref=False)


def new_list(context: Any, builder: Any, kind: Any, items: Sequence[Any]) -> Any:
    """A list of these values, with room to grow."""
    made = _List.allocate(context, builder, kind, max(len(items), LIST_ROOM))
    made.size = cgutils.intp_t(len(items))
    for place, item in enumerate(items):
        made.inititem(cgutils.intp_t(place), item, incref=False)
    return made.value


class Uncounted(Lower):  # type: ignore[misc]
    """No references are counted. A function gives its memory back when it ends, if it can."""

    def _is_a_scope(self) -> bool:
        described = self.fndesc
        if not self.context.enable_nrt or self.generator_info:
            return False
        return self.func_ir.func_id.func in TIDY or (
            scopes.hands_nothing_on(described.argtypes, described.restype)
            and scopes.takes_memory(described.typemap.values(), described.calltypes.values())
        )

    def pre_lower(self) -> None:
        super().pre_lower()
        self._mark = scopes.mark(self.builder) if self._is_a_scope() else None

    def post_lower(self) -> None:
        if self._mark is not None:
            scopes.release_at_end(self.function, self._mark)
        super().post_lower()

    def _value_as(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def lower_expr(self, wanted: Any, expr: Any) -> Any:
        if expr.op == "build_list" and isinstance(wanted, types.List):
            items = [self._value_as(each, wanted.dtype) for each in expr.items]
            return new_list(self.context, self.builder, wanted, items)
        callee = self.typeof(expr.func.name) if expr.op == "call" else None
        key = str(getattr(callee, "typing_key", None))
        if key.startswith(METHOD) and self.fndesc.calltypes[expr].pysig is None:  # a narrator
            return self.context.get_dummy_value()
        if key == "list.append" and expr.args:
            kind = self.fndesc.calltypes[expr].recvr
            items = _List(self.context, self.builder, kind, self.loadvar(expr.func.name))
            items.append(self._value_as(expr.args[0], kind.dtype))
            return self.context.get_dummy_value()
        return super().lower_expr(wanted, expr)

    def incref(self, kind: Any, value: Any) -> None:
        pass

    def decref(self, kind: Any, value: Any) -> None:
        pass


class LimitedLoops(Uncounted):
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


def value_of(struct: Any) -> Any:
    """The LLVM value of an array or of text, once its fields have been set."""
    return struct._getvalue()


def stop_with(context: Any, builder: Any, kind: type[Exception]) -> None:
    """End the function that is being built, as an exception of this kind would."""
    context.call_conv.return_user_exc(builder, kind)


def function_type(context: Any, returned: Any, kinds: Sequence[Any]) -> Any:
    """The LLVM type of a compiled function."""
    return context.call_conv.get_function_type(returned, kinds)


def call_compiled(
    context: Any, builder: Any, callee: Any, returned: Any, kinds: Sequence[Any], values: Sequence[Any]
) -> tuple[Any, Any]:
    """Call one. It gives a status, which says if it `is_error`, and the result."""
    status, result = context.call_conv.call_function(builder, callee, returned, kinds, values)
    return status, result


def pass_on_error(context: Any, builder: Any, status: Any) -> None:
    """End the function that is being built, if a call has failed."""
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)


def compile_for(dispatcher: Any, kinds: tuple[Any, ...]) -> Any:
    """numba's result of compiling a function for these types."""
    dispatcher.compile(kinds)
    return dispatcher.overloads[kinds]


def forget_constants(dispatcher: Any) -> None:
    """Otherwise numba compiles a helper again for each constant that it is called with."""
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: resolve(tuple(map(types.unliteral, args)), kws)


def symbol_of(result: Any) -> str:
    """The name of a compiled function in its LLVM code."""
    return str(result.fndesc.mangled_name)


def address_of(result: Any) -> int:
    """Where numba has loaded a function that it compiled by itself."""
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def definitions_of(function: Any, name: str) -> list[Any]:
    """The values that a variable is given."""
    return list(function._definitions.get(name, ()))


def find_definitions_again(function: Any) -> None:
    """Bring those up to date, once its instructions have been changed."""
    function._definitions = ir_utils.build_definitions(function.blocks)


def pipeline_of(dispatcher: Any) -> type:
    """The class of pipeline that compiles a function."""
    pipeline: type = dispatcher._compiler.pipeline_class
    return pipeline


def llvm_module(result: Any) -> Any:
    """The LLVM code of a compiled function, with all that it calls."""
    return result.library._final_module


_counted_from_either_end = arrayobj.fix_integer_index


def _index_within(context: Any, builder: Any, kind: Any, index: Any, size: Any) -> Any:
    """In checked code, one test lets the usual index through. numba works out a negative one every time."""
    if not (context.enable_boundscheck and kind.signed):
        return _counted_from_either_end(context, builder, kind, index, size)
    index = context.cast(builder, index, kind, types.intp)
    place = cgutils.alloca_once_value(builder, index)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, size)):
        from_the_end = builder.add(index, size)
        is_outside = builder.or_(
            builder.icmp_signed(">=", index, size), builder.icmp_unsigned(">=", from_the_end, size)
        )
        with builder.if_then(is_outside):
            stop_with(context, builder, IndexError)
        builder.store(from_the_end, place)
    within = builder.load(place)
    builder.assume(builder.icmp_unsigned("<", within, size))  # so that numba's own test drops out
    return within


# By (owner, name): the functions of numba's that have others in their place while cardsim compiles.
OVERRIDES: dict[tuple[Any, str], Any] = {(arrayobj, "fix_integer_index"): _index_within}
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
