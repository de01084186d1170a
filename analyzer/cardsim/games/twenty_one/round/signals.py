"""What a hand gives away to a banker who watches it.

A *signal* is one number that sums up how a hand was played. A *sight* says which of its fields somebody looks
at, so that the solver keeps hands apart only where that can matter.
"""

from collections.abc import Callable, Iterable
from typing import Any

BOUGHT = 10  # a draw is the value twisted, or this and the price paid
COUNTS = 20  # a hand makes fewer draws than this

# The lowest bit of each field of a signal, after that of the order of the last four draws.
ONE_TWISTED, ONE_BOUGHT, ONE_PAID, ONE_DRAW, ONE_SPLIT, ONE_LEVEL = (
    1 << bit for bit in (16, 21, 23, 26, 31, 35)
)
ORDER, LAST = ONE_TWISTED - 1, 15
TWISTED, BUYS, PAID = ONE_BOUGHT - ONE_TWISTED, ONE_PAID - ONE_BOUGHT, ONE_DRAW - ONE_PAID
DRAWN, PAIR_SPLIT = ONE_SPLIT - ONE_DRAW, ONE_LEVEL - ONE_SPLIT
EVERYTHING = ONE_LEVEL - 1

Sight = tuple[tuple[int, ...], ...]  # [value split or 0][draws made]: the mask of the fields that are seen
BLIND: Sight = ((0,) * COUNTS,) * 11


def with_draw(draws: int, draw: int) -> int:
    """A hand's `draws` after one more. The last fifteen are kept."""
    return (draws & (1 << 56) - 1) << 4 | draw


def after_draw(signal: Any, draw: Any) -> Any:
    """A signal after one more draw. Arrays may be given too."""
    bought = draw > BOUGHT
    sums = bought * (ONE_BOUGHT + (draw - BOUGHT) * ONE_PAID) + (draw <= BOUGHT) * draw * ONE_TWISTED
    return (signal & ~ORDER) + ((signal << 4 | draw) & ORDER) + ONE_DRAW + sums


def signal_of(draws: int, split: int) -> int:
    """The whole signal of a hand that made these draws."""
    signal, shift = split * ONE_SPLIT, 0
    while draws >> shift:
        shift += 4
    while shift:
        shift -= 4
        signal = after_draw(signal, draws >> shift & 15)
    return signal


def field(signal: Any, mask: int) -> Any:
    """The number in one field of a signal."""
    return (signal & mask) // (mask & -mask)


def last_twist(signal: Any) -> Any:
    """The value of the last card drawn if it was twisted, or else 0."""
    return (signal & LAST) * (signal & LAST <= BOUGHT)


def sight_of(mask: Callable[[int], int], splits: Iterable[int] = (0,)) -> Sight:
    """The sight that has `mask(draws made)` for hands split from these values, 0 being an unsplit hand."""
    seen, values = tuple(map(mask, range(COUNTS))), set(splits)
    return tuple(seen if value in values else BLIND[0] for value in range(11))


def joined(*sights: Sight) -> Sight:
    """All that any of these sights sees."""
    masks = [list(row) for row in BLIND]
    for sight in sights:
        for row, seen in zip(masks, sight, strict=True):
            row[:] = (one | other for one, other in zip(row, seen, strict=True))
    return tuple(map(tuple, masks))
