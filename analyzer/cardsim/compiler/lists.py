"""What we add to numba's lists: `deque`, and a quick `sorted` for a hand of cards."""

from collections import deque
from typing import Any

from numba import types
from numba.extending import lower_builtin, models, overload, overload_method, register_model

from cardsim.compiler.defining import typed
from cardsim.compiler.internals import is_our_turn, new_list

FEW = 12  # so many items are put in order soonest by comparing every pair


class Deque(types.List):  # type: ignore[misc]
    """A list with more methods. `faithful` refuses those of a list's that Python's `deque` lacks."""

    def __init__(self, dtype: Any) -> None:
        super().__init__(dtype)
        self.name = f"deque({self.dtype})"

    def copy(self, dtype: Any = None, reflected: Any = None) -> "Deque":
        return Deque(dtype or self.dtype)

    def unify(self, typing: Any, other: Any) -> Any:
        dtype = typing.unify_pairs(self.dtype, other.dtype) if isinstance(other, Deque) else None
        return dtype and Deque(dtype)

    def __unliteral__(self) -> "Deque":
        return self


register_model(Deque)(models.ListModel)


def _signature_of_deque(*given: Any) -> Any:
    if not is_our_turn() or len(given) > 1:
        return None
    if not given:
        return (Deque(types.undefined),)
    is_ordered = isinstance(given[0], types.IterableType)
    return (Deque(given[0].iterator_type.yield_type), given[0]) if is_ordered else None


def _make_deque(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if not args:
        return new_list(context, builder, signature.return_type, [])
    return context.get_function(list, types.List(signature.return_type.dtype)(*signature.args))(builder, args)


typed(deque, _signature_of_deque)
lower_builtin(deque, types.VarArg(types.Any))(_make_deque)


def _popleft(items: Any) -> Any:
    return lambda items: items.pop(0)


def _appendleft(items: Any, item: Any) -> Any:
    return (lambda items, item: items.insert(0, item)) if types.unliteral(item) == items.dtype else None


def _extendleft(items: Any, more: Any) -> Any:
    def extendleft(items: Any, more: Any) -> None:
        for item in list(more):
            items.appendleft(item)

    return extendleft


def _rotate(items: Any, steps: Any = 1) -> Any:
    def rotate(items: Any, steps: Any = 1) -> None:
        for _ in range(steps % len(items) if len(items) else 0):
            items.insert(0, items.pop())

    return None if isinstance(steps, types.Float) else rotate


for _method in _popleft, _appendleft, _extendleft, _rotate:
    overload_method(Deque, _method.__name__[1:], strict=False, jit_options={"forceinline": True})(_method)


def _in_order(iterable: Any) -> Any:
    """Shuffled cards defeat branch prediction, so a few are sorted with no branch. More get a Shell sort."""
    items = list(iterable)
    if len(items) <= FEW:
        for end in range(1, len(items)):
            item = items[end]
            for place in range(end):
                items[place], item = min(items[place], item), max(items[place], item)
            items[end] = item
        return items
    gap = len(items)
    while gap > 1:
        gap = max(gap * 5 // 11, 1)
        for end in range(gap, len(items)):
            item, place = items[end], end
            while place >= gap and items[place - gap] > item:
                items[place] = items[place - gap]
                place -= gap
            items[place] = item
    return items


def _sorted(iterable: Any) -> Any:
    """Equal whole numbers cannot be told apart, so their order does not matter."""
    kind = iterable.iterator_type.yield_type if isinstance(iterable, types.IterableType) else None
    return _in_order if is_our_turn() and isinstance(kind, types.Integer) else None


overload(sorted, strict=False, target="cpu", jit_options={"forceinline": True})(_sorted)
