"""From numba's unoptimised LLVM code to one optimised object file."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from llvmlite import binding, ir
from numba import types

from cardsim.compiler import allocation, recursion, selection
from cardsim.compiler.internals import call_compiled, cgutils, function_type, llvm_module, symbol_of, value_of
from cardsim.compiler.linking import (
    assembled,
    define_calls,
    define_selection,
    hide_all_but,
    link_text,
    optimise,
)
from cardsim.compiler.machine import Compiled, target

WORD = ir.IntType(64)


def _text(context: Any, builder: Any, words: Iterator[Any]) -> Any:
    text = cgutils.create_struct_proxy(types.unicode_type)(context, builder)
    text.data, text.length = builder.inttoptr(next(words), text.data.type), next(words)
    text.kind = builder.trunc(next(words), text.kind.type)  # the bytes in a letter
    text.is_ascii, text.hash = builder.and_(text.kind, text.kind.type(1)), text.hash.type(-1)
    return value_of(text)


def _read(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    """One argument, from the words that `frames` flattened it into."""
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_read(context, builder, item, words) for item in kind])
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder)
        data = builder.inttoptr(next(words), array.data.type)
        shape, strides = ([next(words) for _ in range(kind.ndim)] for _ in range(2))
        size = WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
        context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
        return value_of(array)
    if kind == types.none:
        return context.get_dummy_value()
    if kind == types.unicode_type:
        return _text(context, builder, words)
    if isinstance(kind, types.Float):
        return context.cast(builder, builder.bitcast(next(words), ir.DoubleType()), types.float64, kind)
    return builder.trunc(next(words), context.get_value_type(kind))


def _returned(kind: Any) -> tuple[str, Any]:
    """A result's `struct` code, and the type to store it as."""
    if kind == types.none:
        return "", None
    if isinstance(kind, types.Float):
        return "d", types.float64
    return "?" if isinstance(kind, types.Boolean) else "q", types.int64


def _frame_entry(result: Any, symbol: str) -> Any:
    """A module with `int symbol(int64 *frame)`, which calls the compiled function and says if it raised."""
    context, signature = result.target_context, result.signature
    module = context.create_module(symbol)
    entry = ir.Function(module, ir.FunctionType(ir.IntType(32), [WORD.as_pointer()]), symbol)
    builder, frame = ir.IRBuilder(entry.append_basic_block()), entry.args[0]
    words = (builder.load(builder.gep(frame, [WORD(index)])) for index in count(1))
    args = [_read(context, builder, kind, words) for kind in signature.args]
    callee = cgutils.get_or_insert_function(
        module,
        function_type(context, signature.return_type, signature.args),
        symbol_of(result),
    )
    status, value = call_compiled(context, builder, callee, signature.return_type, signature.args, args)
    if stored := _returned(signature.return_type)[1]:
        value = context.cast(builder, value, signature.return_type, stored)
        builder.store(builder.bitcast(value, WORD), frame)
    builder.ret(builder.zext(status.is_error, ir.IntType(32)))
    return binding.parse_assembly(str(module))


def _drafted(result: Any, symbol: str, from_python: bool, wide: bool) -> Any:
    """The module with its helpers inlined, before loops are optimised."""
    module = recursion.limited(llvm_module(result).clone())
    if from_python:
        module.link_in(_frame_entry(result, symbol))
    else:
        module.get_function(symbol_of(result)).name = symbol
        define_calls(module)  # only a listener puts views to other answers
    link_text(module, allocation.IDLE)
    hide_all_but(module, symbol)
    optimise(module, 1, target(wide))
    link_text(module, allocation.definitions(module))  # only now is it plain whether it takes any memory
    hide_all_but(module, symbol)
    return module


def optimised(result: Any, symbol: str, from_python: bool, wide: bool = False) -> tuple[Any, bytes]:
    """The LLVM module of a compiled function, with only `symbol` left visible; and a draft of it."""
    module = _drafted(result, symbol, from_python, wide)
    draft = module.as_bitcode()
    define_calls(module)
    define_selection(module, selection.for_this_processor())
    optimise(module, 3, target(wide))
    return module, draft


def object_file(result: Any, symbol: str, from_python: bool, wide: bool = False) -> Compiled:
    """Machine code for a compiled function, for Python to call with a frame or for a kernel to call."""
    if any(function.name.startswith("PySys_") for function in llvm_module(result).functions):
        raise RuntimeError("it prints")
    module, draft = optimised(result, symbol, from_python, wide)
    if any(value.name.startswith(".numba.unresolved") for value in module.global_variables):
        raise RuntimeError("its helpers call one another in a circle")
    return assembled(module, _returned(result.signature.return_type)[0], wide, draft)
