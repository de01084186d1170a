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

View = TypeVar("View")
Whole = TypeVar("Whole", bound=int)

# What stands in for machine code in plain Python, by the address of the answer's parameters.
INTERPRETED: WeakValueDictionary[int, Callable[[Any, int, int], int]] = WeakValueDictionary()


@primitive
def call(code: int, view: Any, seat: int, data: int) -> int:
    """Put a view to the answer at `code`, with the addresses of its seat's state and of its parameters."""
    return INTERPRETED[code](view, seat, data)


@primitive
def call_frame(code: int, frame: int) -> int:
    """Call another kernel with the frame at an address. It gives 1 if that raised an exception."""
    return int(ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)(int(code))(int(frame)))


@primitive
def address_of(array: Ints) -> int:
    """Where an array begins."""
    return array.ctypes.data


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
    """The same view, whose arrays Python may keep without ever touching the memory that describes them."""
    return view


@primitive
def natural(number: int) -> int:
    """A number that is sure to be 0 or more. As an index, it spares compiled code the test for the end."""
    assert number >= 0
    return number


@primitive
def whole(answer: Any) -> int:
    """An answer as an integer. Anything but a whole number, a truth value or a move is an error."""
    return int(answer) if isinstance(answer, np.bool_) else int(operator.index(answer))


@primitive
def of_same_kind(number: int, example: Whole) -> Whole:
    """A number as the class of the example, which is `int` or an `IntEnum` that has it."""
    return type(example)(int(number))


@primitive
def is_truth(answer: Any) -> bool:
    """Whether an answer is True or False, which only a yes-or-no question takes."""
    return isinstance(answer, bool | np.bool_)
