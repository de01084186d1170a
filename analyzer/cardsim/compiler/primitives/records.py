"""Named fields over a run of words in memory, which compiled and interpreted code both read and write."""

import dataclasses
from collections import namedtuple
from functools import cache
from numbers import Real
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from cardsim.compiler.decorators import primitive_in
from cardsim.compiler.primitives.bits import Bits, Member
from cardsim.compiler.primitives.pointers import ints_at

KINDS = "int, float, bool, Card, Cards, or Annotated[np.ndarray, LENGTH] for so many integers"


class Field(NamedTuple):
    """Where a field is. A number is stored XORed with its first value, so that zeros make a new record."""

    kind: type
    start: int
    length: int
    first: int


def _word(value: Any, kind: type) -> int:
    return int(np.float64(value).view(np.int64)) if kind is float else int(kind(value))


def _field(annotation: Any, default: Any, start: int) -> Field:
    kind, *extras = get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)
    if "ndarray" in repr(kind).lower() and extras and isinstance(extras[0], int) and extras[0] > 0:
        return Field(np.ndarray, start, extras[0], 0)
    if kind in (int, float, bool) or (isinstance(kind, type) and issubclass(kind, Bits | Member)):
        return Field(kind, start, 1, _word(default, kind))
    raise TypeError(f"use {KINDS}")


@cache
def layout_of(declaration: type) -> Any:
    """A named tuple's class, whose annotations are a class's `Field`s. A `TypeError` says what is wrong."""
    defaults = getattr(declaration, "_field_defaults", None)
    if dataclasses.is_dataclass(declaration):
        defaults = {
            f.name: f.default for f in dataclasses.fields(declaration) if f.default is not dataclasses.MISSING
        }
    fields: dict[str, Field] = {}
    for name, annotation in get_type_hints(declaration, include_extras=True).items():
        default = getattr(declaration, name, 0) if defaults is None else defaults.get(name, 0)
        try:
            fields[name] = _field(annotation, default, sum(each.length for each in fields.values()))
        except (TypeError, ValueError, OverflowError):
            raise TypeError(f"its field '{name}' cannot be kept. Use {KINDS}") from None
    layout = namedtuple(declaration.__name__, list(fields), rename=True)  # type: ignore[misc]
    layout.__annotations__ = fields
    return layout


def size_of(layout: Any) -> int:
    """How many words a record takes."""
    return sum(field.length for field in layout.__annotations__.values())


class _Record:
    def __init__(self, address: int, layout: Any) -> None:
        vars(self).update(_words=ints_at(address, (size_of(layout),)), _layout=layout)

    def _field(self, name: str) -> Field:
        if name not in self._layout.__annotations__:
            raise AttributeError(f"{self._layout.__name__} has no field '{name}'")
        return self._layout.__annotations__[name]  # type: ignore[no-any-return]

    def __getattr__(self, name: str) -> Any:
        kind, start, length, first = self._field(name)
        if kind is np.ndarray:
            return self._words[start : start + length]
        word = self._words[start] ^ first
        return float(word.view(np.float64)) if kind is float else kind(int(word))

    def __setattr__(self, name: str, value: Any) -> None:
        kind, start, length, first = self._field(name)
        if kind not in (float, np.ndarray) and isinstance(value, Real) and kind(value) != value:
            raise ValueError(f"{name} cannot hold {value}, as it is declared as {kind.__name__}")
        self._words[start : start + length] = value if kind is np.ndarray else _word(value, kind) ^ first


@primitive_in("cardsim.compiler.records")
def record_at(address: int, layout: Any) -> Any:
    """The record at an address."""
    return _Record(address, layout)
