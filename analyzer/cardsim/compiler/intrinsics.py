"""The compiled forms of the functions marked `@primitive`, written as LLVM instructions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin

from cardsim.compiler.internals import cgutils, imputils, templates
from cardsim.compiler.machine import processor
from cardsim.compiler.primitives import bits, faults, pointers, rng
from cardsim.compiler.views import Shape, shape_of

WORD = ir.IntType(64)
ADDRESS = types.int64
Build = Callable[..., Any]


def define(function: Callable[..., Any], result: Callable[..., Any], build: Build) -> None:
    """Give a function a compiled form. `result` maps argument types to its type, or None to refuse them."""

    def generic(self: Any, kinds: Any, keywords: Any) -> Any:
        kinds = [types.unliteral(kind) for kind in kinds]
        returned = None if keywords else result(*kinds)
        return None if returned is None else templates.signature(returned, *kinds)

    templates.infer_global(function)(
        type(function.__name__, (templates.AbstractTemplate,), {"generic": generic})
    )
    lower_builtin(function, types.VarArg(types.Any))(build)


def _is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean | types.IntEnumMember)


def _on_words(function: Callable[..., int]) -> Callable[[Build], None]:
    """Define a function from 64-bit integers to one."""

    def result(*kinds: Any) -> Any:
        return types.int64 if all(map(_is_whole, kinds)) else None

    def register(build: Build) -> None:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pairs = zip(args, signature.args, strict=True)
            return build(context, builder, *(context.cast(builder, *pair, types.int64) for pair in pairs))

        define(function, result, lower)

    return register


def _lowest_bit(builder: Any, cards: Any) -> Any:
    empty = builder.icmp_unsigned("==", cards, WORD(0))
    return builder.select(empty, WORD(-1), builder.cttz(cards, cgutils.false_bit))


@_on_words(bits.count)
def _count(context: Any, builder: Any, cards: Any) -> Any:
    return builder.ctpop(cards)


@_on_words(bits.lowest)
def _lowest(context: Any, builder: Any, cards: Any) -> Any:
    return _lowest_bit(builder, cards)


@_on_words(bits.highest)
def _highest(context: Any, builder: Any, cards: Any) -> Any:
    return builder.sub(WORD(63), builder.ctlz(cards, cgutils.false_bit))


@_on_words(bits.nth)
def _nth(context: Any, builder: Any, cards: Any, index: Any) -> Any:
    if "+bmi2" in processor()[1]:
        shape = ir.FunctionType(WORD, [WORD, WORD])
        deposit = cgutils.get_or_insert_function(builder.module, shape, "llvm.x86.bmi.pdep.64")
        bit = builder.shl(WORD(1), builder.and_(index, WORD(63)))
        return _lowest_bit(builder, builder.call(deposit, [bit, cards]))
    left = cgutils.alloca_once_value(builder, cards)
    with cgutils.for_range(builder, index):
        now = builder.load(left)
        builder.store(builder.and_(now, builder.sub(now, WORD(1))), left)
    return _lowest_bit(builder, builder.load(left))


@_on_words(rng.step)
def _step(context: Any, builder: Any, key: Any, counter: Any) -> Any:
    return builder.add(key, builder.mul(counter, WORD(rng.GOLDEN)))


@_on_words(rng.mix)
def _mix(context: Any, builder: Any, value: Any) -> Any:
    for shift, multiplier in rng.MIXER:
        value = builder.mul(builder.xor(value, builder.lshr(value, WORD(shift))), WORD(multiplier))
    return value


def say_nothing(*values: Any) -> None:
    """What every `@narrator` becomes."""


define(say_nothing, lambda *kinds: types.none, lambda context, *_: context.get_dummy_value())


def _declared_type(shape: Shape) -> Any:
    items = [_declared_type(item) for item in shape.items]
    if shape.kind is list:
        return types.List(items[0])
    if issubclass(shape.kind, tuple):
        return types.BaseTuple.from_types(items, None if shape.kind is tuple else shape.kind)
    simple = {bool: types.boolean, float: types.float64, np.ndarray: types.Array(types.int64, 1, "C", True)}
    return simple.get(shape.kind, types.int64)


def answer_arguments(view: type) -> tuple[Any, ...]:
    """The argument types of every compiled answer to the decision with this view."""
    return _declared_type(shape_of(view)), ADDRESS, ADDRESS


def _cast(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if isinstance(given, types.Float) and not isinstance(wanted, types.Float):
        raise TypeError("a view has a fraction where it declares a whole number")
    if not isinstance(wanted, types.BaseTuple):
        return context.cast(builder, value, given, wanted)
    fields = zip(cgutils.unpack_tuple(builder, value), given, wanted, strict=True)
    return context.make_tuple(builder, wanted, [_cast(context, builder, *field) for field in fields])


def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Call by numba's own convention, so that an exception in the callee reaches Python."""
    kinds = answer_arguments(signature.args[1].instance_class)
    values = [
        _cast(context, builder, *each) for each in zip(args[1:], signature.args[1:], kinds, strict=True)
    ]
    convention = context.call_conv
    callee = builder.inttoptr(args[0], convention.get_function_type(types.int64, kinds).as_pointer())
    status, answer = convention.call_function(builder, callee, types.int64, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return answer


define(pointers.call, lambda code, view, seat, data: types.int64, _call)


def _array_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.return_type
    array = context.make_array(kind)(context, builder)
    shape = cgutils.unpack_tuple(builder, args[1])
    strides = [WORD(8)]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.inttoptr(args[0], array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=WORD(8), meminfo=None)
    return array._getvalue()


define(pointers.ints_at, lambda address, shape: types.Array(types.int64, len(shape), "C"), _array_at)
define(
    pointers.floats_at, lambda address, shape: types.Array(types.float64, len(shape), "C", True), _array_at
)


def _disown(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = cgutils.get_null_value(array.meminfo.type)
        return array._getvalue()
    for index, field in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
        value = builder.insert_value(
            value, _disown(context, builder, field, builder.extract_value(value, index)), index
        )
    return value


def _borrow(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The result owns a reference to each list, which the caller will give up."""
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
        types.int64 if _is_whole(answer.type if isinstance(answer, types.Optional) else answer) else None
    ),
    lambda context, builder, signature, args: context.cast(builder, args[0], signature.args[0], types.int64),
)


def _is_truth(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0].type if isinstance(signature.args[0], types.Optional) else signature.args[0]
    return cgutils.true_bit if isinstance(kind, types.Boolean) else cgutils.false_bit


define(pointers.is_truth, lambda answer: types.boolean, _is_truth)


def _constant(truth: Callable[..., bool]) -> Build:
    """The compiled form of a test that its arguments' types, or the compiler's settings, settle."""
    return lambda context, builder, signature, args: cgutils.bool_t(int(truth(context, *signature.args)))


def _fault(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with builder.if_then(cgutils.true_bit):  # so that what follows has a block to go in
        context.call_conv.return_user_exc(builder, RuntimeError)
    return context.get_dummy_value()


define(faults.fault, lambda *kinds: types.none, _fault)
define(faults.is_checked, lambda: types.boolean, _constant(lambda context: context.enable_boundscheck))
define(faults.is_whole, lambda value: types.boolean, _constant(lambda context, kind: _is_whole(kind)))
define(
    faults.is_a,
    lambda value, kind: types.boolean,
    _constant(lambda context, value, kind: getattr(value, "instance_class", None) is kind.instance_class),
)
