"""Questions about numba's types."""

from collections.abc import Iterator
from typing import Any

from numba import types

from cardsim.compiler.defining import is_whole
from cardsim.compiler.enums import Choice


def plain(kind: Any) -> Any:
    """A type, without its being a constant or perhaps None."""
    kind = types.unliteral(kind)
    return types.unliteral(kind.type) if isinstance(kind, types.Optional) else kind


def parts(kind: Any) -> Iterator[Any]:
    """A type, and those of all that it holds."""
    yield (kind := plain(kind))
    if isinstance(kind, types.BaseTuple):
        for item in kind:
            yield from parts(item)
    elif isinstance(kind, types.List | types.Set | types.Array):
        yield from parts(kind.dtype)


def has_floats(kind: Any) -> bool:
    """Whether it is a float, or holds one."""
    return any(isinstance(each, types.Float) for each in parts(kind))


def is_narrow(kind: Any) -> bool:
    """Whether it is one of numpy's other numbers, or an array of them. Those have rules of their own."""
    kind = plain(kind)
    kind = kind.dtype if isinstance(kind, types.Array) else kind
    if isinstance(kind, types.Integer):
        return bool(kind.bitwidth != 64 or not kind.signed)
    return isinstance(kind, types.Number) and kind != types.float64


def loses(given: Any, wanted: Any) -> bool:
    """Whether a value may change when it is stored as another type, as 1.5 does as an integer."""
    given, wanted = plain(given), plain(wanted)
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        return any(map(loses, given, wanted))
    if isinstance(wanted, types.Boolean):
        return isinstance(given, types.Number)
    if isinstance(wanted, Choice):  # it would pass for a member, and be none
        return bool(given != wanted)
    return (is_whole(wanted) and isinstance(given, types.Float)) or (is_narrow(wanted) and given != wanted)
