"""The compiled forms of the functions marked `@primitive`, written as LLVM instructions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from cardsim.compiler.defining import WORD, Build, define, is_whole, on_words, typed
from cardsim.compiler.internals import (
    call_compiled,
    cgutils,
    function_type,
    imputils,
    is_our_turn,
    pass_on_error,
    stop_with,
    value_of,
)
from cardsim.compiler.linking import caller_of
from cardsim.compiler.primitives import faults, pointers, rng
from cardsim.compiler.sets import type_of
from cardsim.compiler.views import Shape, declared, shape_of

ADDRESS = types.int64


@on_words(rng.step)
def _step(context: Any, builder: Any, key: Any, counter: Any) -> Any:
    return builder.add(key, builder.mul(counter, WORD(rng.GOLDEN)))


@on_words(rng.mix)
def _mix(context: Any, builder: Any, value: Any) -> Any:
    for shift, multiplier in rng.MIXER:
        value = builder.mul(builder.xor(value, builder.lshr(value, WORD(shift))), WORD(multiplier))
    return value


# numba takes `float` only of a number. Given this signature, it casts the truth value first.
typed(float, lambda *kinds: (types.float64, types.int64) if is_our_turn() and _is_one_truth(kinds) else None)


def _is_one_truth(kinds: tuple[Any, ...]) -> bool:
    return len(kinds) == 1 and isinstance(kinds[0], types.Boolean)


def say_nothing(*values: Any) -> None:
    """What every `@narrator` becomes."""


define(say_nothing, lambda *kinds: types.none, lambda context, *_: context.get_dummy_value())


def type_for(shape: Shape, plain: bool = True) -> Any:
    """A shape's compiled type. In a `plain` one, every whole number is an int64."""
    items = [type_for(item, plain) for item in shape.items]
    if shape.kind is list:
        return types.List(items[0])
    if issubclass(shape.kind, tuple):
        return types.BaseTuple.from_types(items, None if shape.kind is tuple else shape.kind)
    simple = {bool: types.boolean, float: types.float64, np.ndarray: types.Array(types.int64, 1, "C", True)}
    simple[str] = types.unicode_type
    return simple.get(shape.kind, types.int64 if plain else type_of(shape.kind))


def answer_arguments(view: type) -> tuple[Any, ...]:
    """The argument types of every compiled answer to the decision with this view."""
    return type_for(shape_of(view)), ADDRESS, ADDRESS


def _cast(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if isinstance(given, types.Float) and not isinstance(wanted, types.Float):
        raise TypeError("a view has a fraction where it declares a whole number")
    if not isinstance(wanted, types.BaseTuple):
        return context.cast(builder, value, given, wanted)
    fields = zip(cgutils.unpack_tuple(builder, value), given, wanted, strict=True)
    return context.make_tuple(builder, wanted, [_cast(context, builder, *field) for field in fields])


def _through_caller(builder: Any, shape: Any, view: type) -> Any:
    """What calls an answer. It takes the answer's arguments, and then its address."""
    taken = ir.FunctionType(shape.return_type, [*shape.args, WORD])
    return cgutils.get_or_insert_function(builder.module, taken, caller_of(view))


def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Call by numba's own convention, so that an exception in the callee reaches Python."""
    view = signature.args[1].instance_class
    kinds = answer_arguments(view)
    values = [
        _cast(context, builder, *each) for each in zip(args[1:], signature.args[1:], kinds, strict=True)
    ]
    callee = _through_caller(builder, function_type(context, types.int64, kinds), view)
    status, answer = call_compiled(
        context, builder, callee, types.int64, (*kinds, ADDRESS), [*values, args[0]]
    )
    pass_on_error(context, builder, status)
    return answer


define(pointers.call, lambda code, view, seat, data: types.int64, _call)


@on_words(pointers.call_frame)
def _call_frame(context: Any, builder: Any, code: Any, frame: Any) -> Any:
    callee = builder.inttoptr(code, ir.FunctionType(ir.IntType(32), [WORD]).as_pointer())
    return builder.zext(builder.call(callee, [frame]), WORD)


@on_words(pointers.natural)
def _natural(context: Any, builder: Any, number: Any) -> Any:
    builder.assume(builder.icmp_signed(">=", number, WORD(0)))
    return number


def _array_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.return_type
    array = context.make_array(kind)(context, builder)
    shape = cgutils.unpack_tuple(builder, args[1])
    strides = [WORD(8)]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.inttoptr(args[0], array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=WORD(8), meminfo=None)
    return value_of(array)


def _address_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ptrtoint(context.make_array(signature.args[0])(context, builder, args[0]).data, WORD)


define(pointers.address_of, lambda array: ADDRESS, _address_of)
define(pointers.ints_at, lambda address, shape: types.Array(types.int64, len(shape), "C"), _array_at)
define(
    pointers.floats_at, lambda address, shape: types.Array(types.float64, len(shape), "C", True), _array_at
)


def _disown(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = cgutils.get_null_value(array.meminfo.type)
        return value_of(array)
    for index, field in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
        value = builder.insert_value(
            value, _disown(context, builder, field, builder.extract_value(value, index)), index
        )
    return value


def _borrow(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """numba's own code, which counts references, gives up one to each list of the result."""
    view = _disown(context, builder, signature.args[0], args[0])
    return imputils.impl_ret_borrowed(context, builder, signature.args[0], view)


define(
    pointers.borrow,
    lambda view: view,
    _borrow,
)
define(
    pointers.whole,
    lambda answer: (
        types.int64 if is_whole(answer.type if isinstance(answer, types.Optional) else answer) else None
    ),
    lambda context, builder, signature, args: context.cast(builder, args[0], signature.args[0], types.int64),
)


define(
    pointers.of_same_kind, lambda number, example: example, lambda context, builder, signature, args: args[0]
)


def _declared_type(given: Any, shape: Shape) -> Any:
    if issubclass(shape.kind, tuple):
        fields = list(map(_declared_type, given, shape.items))
        return types.BaseTuple.from_types(fields, None if shape.kind is tuple else shape.kind)
    return given if shape.kind is np.ndarray else type_for(shape, plain=False)


def _retyped(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if not isinstance(wanted, types.BaseTuple):
        return value if isinstance(wanted, types.List) else context.cast(builder, value, given, wanted)
    fields = zip(cgutils.unpack_tuple(builder, value), given, wanted, strict=True)
    return context.make_tuple(builder, wanted, [_retyped(context, builder, *field) for field in fields])


def _declared(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _retyped(context, builder, args[0], signature.args[0], signature.return_type)


define(declared, lambda view: _declared_type(view, shape_of(view.instance_class)), _declared)


def _is_truth(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0].type if isinstance(signature.args[0], types.Optional) else signature.args[0]
    return cgutils.true_bit if isinstance(kind, types.Boolean) else cgutils.false_bit


define(pointers.is_truth, lambda answer: types.boolean, _is_truth)


def _constant(truth: Callable[..., bool]) -> Build:
    """The compiled form of a test that its arguments' types, or the compiler's settings, settle."""
    return lambda context, builder, signature, args: cgutils.bool_t(int(truth(context, *signature.args)))


def _fault(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with builder.if_then(cgutils.true_bit):  # so that what follows has a block to go in
        stop_with(context, builder, RuntimeError)
    return context.get_dummy_value()


def _require(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with cgutils.if_unlikely(builder, builder.not_(args[0])):
        stop_with(context, builder, RuntimeError)
    return context.get_dummy_value()


def _product_error(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.fma(*args, builder.fneg(builder.fmul(*args)))


define(faults.require, lambda condition: types.none, _require)
define(faults.product_error, lambda one, other: types.float64, _product_error)
define(faults.is_faithful, lambda: types.boolean, _constant(lambda context: False))  # but see `faithful`
define(faults.fault, lambda *kinds: types.none, _fault)
define(faults.is_checked, lambda: types.boolean, _constant(lambda context: context.enable_boundscheck))
define(faults.is_whole, lambda value: types.boolean, _constant(lambda context, kind: is_whole(kind)))
define(
    faults.is_a,
    lambda value, kind: types.boolean,
    _constant(lambda context, value, kind: getattr(value, "instance_class", None) is kind.instance_class),
)
