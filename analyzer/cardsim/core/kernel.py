"""`@kernel`: a plain Python function that is compiled, with all that it calls, when first used."""

import threading
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_compiling = threading.RLock()


def _shape_of(value: object) -> object:
    """What decides a value's compiled type. Far quicker than asking numba."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable
    if isinstance(value, tuple):
        return type(value), *map(_shape_of, value)
    return type(value)


class Kernel(Generic[Arguments, Result]):
    """To Python it is machine code that frees the GIL. To compiled code it is one more helper."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        update_wrapper(self, function)
        self.py_func = function
        self._compiled: dict[object, Callable[..., Any]] = {}

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        shape = _shape_of(args)
        if shape not in self._compiled:
            from cardsim.core import jit

            with _compiling:
                self._compiled[shape] = self._compiled.get(shape) or jit.compile_kernel(self.py_func, args)
        result: Result = self._compiled[shape](*args, **kwargs)
        return result


def kernel(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Compile a function on first use, and keep the code on disk.

    It takes numbers, arrays and named tuples of them, by position, and returns a number or nothing. It runs
    without bounds checks and cannot allocate: the caller hands it every array.
    """
    return Kernel(function)
