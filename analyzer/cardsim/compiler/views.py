"""The named tuples that a kernel may pass to code that it knows only by address."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from cardsim.compiler.decorators import primitive
from cardsim.compiler.primitives.bits import Bits, Member

KINDS = (
    "int, bool, float, Card, Cards, an IntEnum, a list of those, str, a tuple, an array of int64, or another"
    " named tuple"
)


class Shape(NamedTuple):
    """What an annotation declares. A tuple of no fixed length is passed as a list, and is `a_tuple`."""

    kind: type
    items: tuple["Shape", ...] = ()
    a_tuple: bool = False

    @property
    def is_number(self) -> bool:
        """Whether it is one number, truth value or choice."""
        return issubclass(self.kind, int | float)


def shape_for(annotation: Any) -> Shape:
    """The shape of a field. A `TypeError` says why it has none."""
    origin, items = get_origin(annotation) or annotation, get_args(annotation)
    if origin is Annotated:
        return shape_for(items[0])
    if hasattr(annotation, "_fields"):
        return shape_of(annotation)
    if origin is list or (origin is tuple and items[1:] in ((), (...,)) and len(items) != 1):
        if (item := shape_for(items[0] if items else int)).is_number:
            return Shape(list, (item,), a_tuple=origin is tuple)
    elif origin is tuple:
        return Shape(tuple, tuple(map(shape_for, items)))
    elif origin in (int, bool, float, str, np.ndarray) or (
        isinstance(origin, type) and issubclass(origin, IntEnum | Bits | Member)
    ):
        return Shape(origin)
    elif "NDArray" in repr(annotation):  # an alias, in later versions of numpy
        return Shape(np.ndarray)
    raise TypeError(f"it is a {getattr(origin, '__name__', origin)}")


@cache
def shape_of(view: type) -> Shape:
    """The shape of a named tuple. A `TypeError` says why it has none."""
    if not hasattr(view, "_fields"):
        raise TypeError("it is not a NamedTuple")
    hints, items = get_type_hints(view), []
    for name in view._fields:
        try:
            items.append(shape_for(hints.get(name, int)))
        except TypeError as error:
            raise TypeError(f"its field '{name}' cannot be compiled, because {error}. Use {KINDS}") from None
    return Shape(view, tuple(items))


def _copying(shape: Shape, path: str, classes: dict[str, type]) -> str:
    if shape.kind is list:
        plain = "int" if issubclass(shape.items[0].kind, IntEnum | Bits | Member) else ""
        return f"[{plain}(item) for item in {path}]"
    if not shape.items:
        return path
    classes[name := f"class_{len(classes)}"] = shape.kind
    fields = "".join(
        f"{_copying(item, f'{path}[{place}]', classes)}, " for place, item in enumerate(shape.items)
    )
    return f"{'' if shape.kind is tuple else name}({fields})"


def _function(expression: str, names: dict[str, type]) -> Callable[[Any], Any]:
    scope: dict[str, Any] = {"__name__": __name__, **names}
    exec(compile(f"def of_view(view): return {expression}", __file__, "exec"), scope)
    function: Callable[[Any], Any] = scope["of_view"]
    return function


def leaves(shape: Shape, path: str = "view", name: str = "") -> Iterator[tuple[str, str, Shape]]:
    """Each field that is no tuple, with the expression that reads it and its name."""
    if not issubclass(shape.kind, tuple):
        yield path, name, shape
        return
    names = getattr(shape.kind, "_fields", range(1, len(shape.items) + 1))
    for place, (field, item) in enumerate(zip(names, shape.items, strict=True)):
        yield from leaves(item, f"{path}[{place}]", f"{name} {field}".strip())


def copier(view: type) -> Callable[[Any], Any]:
    """What gives a view copies of its lists, so that whoever is shown it cannot change the originals."""
    classes: dict[str, type] = {}
    has_lists = any(shape.kind is list for _, _, shape in leaves(shape_of(view)))
    return _function(_copying(shape_of(view), "view", classes) if has_lists else "view", classes)


def as_python(value: Any, shape: Shape) -> Any:
    """A view with Python's own numbers, and with copies of its arrays that cannot be written to."""
    if shape.kind is list:
        items = [as_python(item, shape.items[0]) for item in value]
        return tuple(items) if shape.a_tuple else items
    if shape.items:
        fields = map(as_python, value, shape.items)
        return tuple(fields) if shape.kind is tuple else shape.kind(*fields)
    if isinstance(value, np.ndarray):
        return np.frombuffer(value.tobytes(), value.dtype)
    if issubclass(shape.kind, Bits | Member):
        return shape.kind(int(value))
    if issubclass(shape.kind, IntEnum) and value in list(shape.kind):
        return shape.kind(int(value))
    if shape.kind is bool:
        return bool(value)
    return value.item() if isinstance(value, np.generic) else value


@primitive
def declared(view: Any) -> Any:
    """The same view, with each whole number of the class that its field declares, such as a set of cards."""
    return as_python(view, shape_of(type(view)))  # type: ignore[arg-type]
