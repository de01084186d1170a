"""The compiled forms of `primitives.values`, which depend on the type of the value."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from cardsim.compiler.defining import define, is_whole
from cardsim.compiler.internals import cgutils
from cardsim.compiler.jit import Checks, inlined
from cardsim.compiler.primitives import values
from cardsim.compiler.primitives.pointers import whole
from cardsim.compiler.primitives.values import as_number, key_of

_COLLECTIONS = types.List | types.Set | types.BaseTuple | types.Array
_NONE = values.text_key("None")
text_key, stirred, set_of = (
    inlined(each, Checks.INDEXES) for each in (values.text_key, values.stirred, values.set_of)
)


def _key_of_items(value: Any) -> int:
    key = 0
    for item in value:
        key = stirred(key, key_of(item))
    return key


@overload(key_of, strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _key_of(value: Any) -> Any:
    if is_whole(value):
        return lambda value: whole(value)
    if isinstance(value, types.Float):
        return lambda value: np.float64(value + 0.0).view(np.int64)
    if value == types.unicode_type:
        return lambda value: text_key(value)
    if isinstance(value, types.Optional) and is_whole(value.type):
        return lambda value: _NONE if value is None else whole(value)
    if isinstance(value, types.BaseTuple):
        return (
            (lambda value: stirred(key_of(value[:-1]), key_of(value[-1]))) if len(value) else lambda value: 0
        )
    return _key_of_items if isinstance(value, types.List | types.Array) else None


@overload(as_number, strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _as_number(answer: Any) -> Any:
    if answer == types.unicode_type:
        return lambda answer: text_key(answer)
    return (
        (lambda answer: set_of(answer)) if isinstance(answer, _COLLECTIONS) else lambda answer: whole(answer)
    )


def _counted_out(items: Any, index: int) -> Any:
    for item in items:
        if index == 0:
            return item
        index -= 1
    raise IndexError


@overload(values.item_at, strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _item_at(items: Any, index: int) -> Any:
    if isinstance(items, types.List | types.UniTuple):
        return lambda items, index: items[index]
    return _counted_out


def _tests_for(function: Any, kinds: Any) -> None:
    """Define a test that an answer's type settles."""
    define(
        function,
        lambda answer: types.boolean,
        lambda context, builder, signature, args: cgutils.bool_t(int(isinstance(signature.args[0], kinds))),
    )


_tests_for(values.is_collection, _COLLECTIONS)
_tests_for(values.is_text, types.UnicodeType)
