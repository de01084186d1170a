"""What numba lacks for an `IntEnum`: `int(member)`, `list(kind)` and `tuple(kind)`."""

from typing import Any

from numba import types
from numba.extending import overload


def _int(member: Any) -> Any:
    return (lambda member: member.value) if isinstance(member, types.IntEnumMember) else None


def _list(kind: Any) -> Any:
    members = tuple(kind.instance_class) if isinstance(kind, types.IntEnumClass) else ()
    return (lambda kind: list(members)) if members else None


def _tuple(kind: Any) -> Any:
    members = tuple(kind.instance_class) if isinstance(kind, types.IntEnumClass) else ()
    return (lambda kind: members) if members else None


def offer_enums() -> None:
    """Teach numba these. This is done once."""
    for function, compiled in (int, _int), (list, _list), (tuple, _tuple):
        overload(function, strict=False)(compiled)
