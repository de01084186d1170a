"""The compiled form of an `IntEnum`. Its members serve wherever a whole number does, as they do in Python."""

import operator
from typing import Any

from numba import types
from numba.extending import lower_builtin, lower_cast, models, overload, overload_attribute, register_model

from cardsim.compiler.defining import WORD, is_whole, typed
from cardsim.compiler.internals import OVERRIDES, cgutils, is_our_turn, stop_with, templates
from cardsim.compiler.sets import Word


class Choice(Word):
    """A member of one `IntEnum`. A name that also holds plain numbers is a plain number."""

    is_catching = False


register_model(Choice)(models.IntegerModel)
OVERRIDES[types.IntEnumClass, "member_type"] = property(lambda kind: Choice(kind.instance_class))


def _is_enum(kind: Any) -> bool:
    return is_our_turn() and isinstance(kind, types.IntEnumClass)


def _as_tuple(kind: Any) -> Any:
    return types.UniTuple(Choice(kind.instance_class), len(kind.instance_class))


@lower_cast(types.IntEnumClass, types.UniTuple)  # type: ignore[untyped-decorator]
def _members(context: Any, builder: Any, kind: Any, wanted: Any, value: Any) -> Any:
    return context.make_tuple(builder, wanted, [WORD(int(member)) for member in kind.instance_class])


def _takes_members(function: Any, result: Any) -> None:
    """Let a function be given the class, which numba then casts to the tuple of its members."""

    def signature_of(*given: Any) -> Any:
        return (result(_as_tuple(given[0])), _as_tuple(given[0])) if given and _is_enum(given[0]) else None

    typed(function, lambda *given: signature_of(*given) if len(given) == 1 else None)


_takes_members("getiter", types.UniTupleIter)
_takes_members(enumerate, types.EnumerateType)
_takes_members(list, lambda members: types.List(members.dtype))
_takes_members(len, lambda members: types.int64)


def _tuple(kind: Any) -> Any:
    members = tuple(kind.instance_class) if _is_enum(kind) else ()
    return (lambda kind: members) if members else None


overload(tuple, strict=False)(_tuple)
overload_attribute(Choice, "value", strict=False)(lambda member: lambda member: member + 0)
lower_builtin(operator.is_, Choice, Choice)(
    lambda context, builder, signature, args: builder.icmp_signed("==", *args)
)


@templates.infer_getattr
class _ByValue(templates.AttributeTemplate):  # type: ignore[misc]
    """`Move(2)` is the member with that value."""

    key = types.IntEnumClass

    def resolve___call__(self, kind: Any) -> Any:
        def typer(value: Any) -> Any:
            return Choice(kind.instance_class) if is_whole(value) else None

        return types.Function(templates.make_callable_template(kind, typer)) if _is_enum(kind) else None


@lower_builtin(types.IntEnumClass, types.Any)  # type: ignore[untyped-decorator]
def _by_value(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    value, is_member = context.cast(builder, args[0], signature.args[0], types.int64), cgutils.false_bit
    for member in signature.return_type.instance_class:
        is_member = builder.or_(is_member, builder.icmp_signed("==", value, WORD(int(member))))
    with cgutils.if_unlikely(builder, builder.not_(is_member)):
        stop_with(context, builder, ValueError)
    return value
