"""What numba lacks for an `IntEnum`: `int(member)`, `list(kind)` and `tuple(kind)`."""

from typing import Any

from numba import types
from numba.extending import overload

from cardsim.compiler.internals import is_our_turn


def _int(member: Any) -> Any:
    return (
        (lambda member: member.value) if is_our_turn() and isinstance(member, types.IntEnumMember) else None
    )


def _members(kind: Any) -> tuple[Any, ...]:
    return tuple(kind.instance_class) if is_our_turn() and isinstance(kind, types.IntEnumClass) else ()


def _list(kind: Any) -> Any:
    members = _members(kind)
    return (lambda kind: list(members)) if members else None


def _tuple(kind: Any) -> Any:
    members = _members(kind)
    return (lambda kind: members) if members else None


def offer_enums() -> None:
    """Teach numba these. This is done once."""
    for function, compiled in (int, _int), (list, _list), (tuple, _tuple):
        overload(function, strict=False)(compiled)
