"""Random numbers that depend on (seed, stream, trial) alone, from SplitMix64's mixer.

Words are held as signed 64-bit integers, so no kernel ever mixes signed and unsigned arithmetic.
"""

from collections.abc import Collection
from hashlib import blake2b
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.decorators import primitive
from cardsim.compiler.primitives.faults import fault, is_checked

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Item = TypeVar("Item")

MIXER = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))  # (shift, multiplier) steps
GOLDEN = 0x9E3779B97F4A7C15
WORD = (1 << 64) - 1
HALF_WORD = (1 << 32) - 1
_LIMIT = 1 << 31  # times a half word, it just fits a word


def stream_key(seed: int, stream: str) -> int:
    """A key for one named stream. The hash keeps neighbouring seeds, and the streams, unrelated."""
    return int.from_bytes(blake2b(f"{stream}:{seed}".encode(), digest_size=8).digest(), signed=True)


def _signed(value: int) -> int:
    return ((value + (1 << 63)) & WORD) - (1 << 63)


@primitive
def step(key: int, counter: int) -> int:
    """`key + counter × golden ratio`, wrapping at 64 bits."""
    return _signed(int(key) + int(counter) * GOLDEN)


@primitive
def mix(state: int) -> int:
    """Scramble 64 bits."""
    value = int(state) & WORD
    for shift, multiplier in MIXER:
        value = (value ^ (value >> shift)) * multiplier & WORD
    return _signed(value)


def word(key: int, counter: int) -> int:
    """The random word at one position of a stream."""
    return mix(step(key, counter))


class Rng(NamedTuple):
    """A stream of chance. A strategy that has an argument named `rng` is given its seat's own.

    >>> rng = Rng(np.array([1]))
    >>> 0 <= rng.integers(6) < 6 and 0 <= rng.random() < 1 and rng.choice([2, 3]) in (2, 3)
    True
    """

    state: Ints

    def integers(self, limit: int) -> int:
        """A whole number from 0 to `limit - 1`, for a limit below 2**31."""
        if is_checked() and not -_LIMIT <= limit <= _LIMIT:
            fault("rng.integers takes a limit of up to 2**31, and not {}", limit)
        self.state[0] = step(self.state[0], 1)
        return (((mix(self.state[0]) >> 32) & HALF_WORD) * limit) >> 32

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""
        self.state[0] = step(self.state[0], 1)
        return ((mix(self.state[0]) >> 11) & ((1 << 53) - 1)) / (1 << 53)

    def choice(self, items: Collection[Item]) -> Item:
        """One item of a list, tuple, range, array or set of cards, each as likely as the next."""
        place = self.integers(len(items))
        for item in items:
            if place == 0:
                return item
            place -= 1
        raise ValueError("rng.choice was given nothing to choose from")
