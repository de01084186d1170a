"""How Python hands arguments to a kernel: flattened into a frame of 64-bit words, which `emit` reads."""

import ctypes
import struct
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.allocation import ready_thread

_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)  # ctypes frees the GIL for the call


def kind_of(value: object) -> object:
    """What decides a value's compiled type."""
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.ndim, value.flags.c_contiguous, value.flags.writeable
    if isinstance(value, tuple):
        return type(value), *map(kind_of, value)
    return int if type(value) is np.int64 else type(value)


@cache  # which also keeps it alive
def _letters(text: str) -> NDArray[Any]:
    letters = np.array([*map(ord, text), 0], np.uint8 if text.isascii() else np.uint32)
    letters.flags.writeable = False
    return letters


def memory_of(value: object) -> NDArray[Any] | None:
    """The array whose address is the first of a value's words, if there is one."""
    return _letters(value) if isinstance(value, str) else value if isinstance(value, np.ndarray) else None


def _flatten(value: Any, words: list[int]) -> None:
    """Add a value's words to a frame."""
    if isinstance(value, np.ndarray):
        words += value.ctypes.data, *value.shape, *value.strides
    elif isinstance(value, tuple):
        for item in value:
            _flatten(item, words)
    elif isinstance(value, str):
        words += _letters(value).ctypes.data, len(value), _letters(value).itemsize
    elif isinstance(value, float | np.floating):
        words += struct.unpack("q", struct.pack("d", value))
    elif value is not None:
        words.append(int(value))


def words_of(value: Any) -> list[int]:
    """A value as it stands in a frame."""
    words: list[int] = []
    _flatten(value, words)
    return words


def prepared(address: int, returns: str, args: tuple[Any, ...]) -> Callable[[], Any]:
    """What calls a kernel with these arguments, as often as is wanted, and keeps them alive.

    Its result comes back in the frame's first word, as the `struct` code `returns`.
    """
    words = [0, *words_of(args)]
    entry, frame = _Entry(address), (ctypes.c_int64 * len(words))(*words)

    def run(kept: object = args) -> Any:
        ready_thread()
        try:
            failed = entry(frame)
        except SystemError as error:  # a strategy in plain Python raised, and ctypes has wrapped that
            raise (error.__cause__ or error) from None
        if failed:
            raise RuntimeError("compiled code raised an exception")
        return struct.unpack_from(returns, frame)[0] if returns else None

    return run


def call(address: int, returns: str, args: tuple[Any, ...]) -> Any:
    """Call a kernel once."""
    return prepared(address, returns, args)()
