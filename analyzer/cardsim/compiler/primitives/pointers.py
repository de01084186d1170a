"""How a kernel reaches a strategy: by address, so that one compiled kernel plays every strategy."""

import ctypes
import operator
from collections.abc import Callable
from math import prod
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from cardsim.compiler.decorators import primitive
from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.compiler.views import as_python, shape_of

View = TypeVar("View")

# What stands in for machine code in plain Python, by the address of the answer's parameters.
INTERPRETED: WeakValueDictionary[int, Callable[[Any, int, int], int]] = WeakValueDictionary()


@primitive
def call(code: int, view: Any, seat: int, data: int) -> int:
    """Put a view to the answer at `code`, with the addresses of its seat's state and of its parameters."""
    return INTERPRETED[code](view, seat, data)


@primitive
def ints_at(address: int, shape: tuple[int, ...]) -> Ints:
    """The array of integers at an address."""
    memory = (ctypes.c_int64 * prod(shape)).from_address(int(address))
    return np.ctypeslib.as_array(memory).reshape(shape)


@primitive
def floats_at(address: int, shape: tuple[int, ...]) -> Floats:
    """The read-only array of floats at an address."""
    floats = ints_at(address, shape).view(np.float64)
    floats.flags.writeable = False
    return floats


@primitive
def borrow(view: View) -> View:
    """The same view, whose arrays compiled code need not count references to."""
    return view


@primitive
def declared(view: View) -> View:
    """The same view, with each whole number of the class that its field declares, such as a set of cards."""
    return as_python(view, shape_of(type(view)))  # type: ignore[no-any-return, arg-type]


@primitive
def whole(answer: Any) -> int:
    """An answer as an integer. Anything but a whole number, a truth value or a move is an error."""
    return int(answer) if isinstance(answer, np.bool_) else int(operator.index(answer))


@primitive
def is_truth(answer: Any) -> bool:
    """Whether an answer is True or False, which only a yes-or-no question takes."""
    return isinstance(answer, bool | np.bool_)
