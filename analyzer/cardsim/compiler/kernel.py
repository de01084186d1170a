"""`@kernel`: a plain Python function that is compiled, with all that it calls, when first used."""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

from cardsim.compiler import frames
from cardsim.compiler.decorators import unchecked

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Kernel(Generic[Arguments, Result]):
    """To Python it is machine code that frees the GIL. To compiled code it is one more helper."""

    def __init__(
        self, function: Callable[Arguments, Result], wide: bool = False, checked: bool = False
    ) -> None:
        update_wrapper(self, function)
        self.py_func = function if checked else unchecked(function)
        self.checked = checked  # whether it checks its indexes, and may allocate
        self.wide = wide  # use 512-bit vectors where there are any; they slow scalar code down
        self._loaded: dict[object, tuple[int, str, str]] = {}

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if kwargs:
            raise TypeError("a kernel takes its arguments by position")
        result: Result = frames.call(*self.loaded(args)[:2], args)
        return result

    def prepared(self, *args: Any) -> Callable[[], Result]:
        """What calls it with these arguments. That is far quicker than passing them each time."""
        return frames.prepared(*self.loaded(args)[:2], args)

    def loaded(self, args: tuple[Any, ...]) -> tuple[int, str, str]:
        """The machine code for arguments like these, compiled now if need be."""
        kinds = frames.kind_of(args)
        if kinds not in self._loaded:
            self._loaded[kinds] = self._load(args, kinds)
        return self._loaded[kinds]

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (
            self.py_func,
            self.wide,
            self.checked,
        )  # without the addresses, which are this process's own

    def _load(self, args: tuple[Any, ...], kinds: object) -> tuple[int, str, str]:
        from cardsim.compiler.machine import Compiled, machine_code

        def build(symbol: str) -> Compiled:
            from cardsim.compiler.jit import compile_kernel

            return compile_kernel(self, args, symbol)

        return machine_code(self.py_func, (kinds, self.wide, self.checked), build)


def kernel(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Compile a function on first use, and keep the code on disk.

    It takes numbers, arrays and named tuples of them, by position, and returns a number or nothing. It runs
    without bounds checks and cannot allocate: the caller hands it every array.

    >>> @kernel
    ... def triangle(n: int) -> int:
    ...     return n * (n + 1) // 2
    >>> triangle(4)
    10
    """
    return Kernel(function)
