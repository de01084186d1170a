"""What a hand gives away to a banker who watches it.

A *signal* is one number that sums up how a hand was played. A *sight* says which of its fields somebody looks
at, so that the solver keeps hands apart only where that can matter.
"""

from collections.abc import Callable, Iterable
from typing import Any

BOUGHT = 10  # a draw is the value twisted, or this and the price paid
COUNTS = 20  # a hand makes fewer draws than this

# The lowest bit of each field of a signal, after that of the order of the last four draws.
ONE_TWISTED = 1 << 16
ONE_BOUGHT = 1 << 21
ONE_PAID = 1 << 23
ONE_DRAW = 1 << 26
ONE_SPLIT = 1 << 31
ONE_LEVEL = 1 << 35  # above every signal, so that a table can hold those of several stakes

# The mask of each field.
LAST = 15  # the last draw
ORDER = ONE_TWISTED - 1  # the last four
TWISTED = ONE_BOUGHT - ONE_TWISTED  # the total of the cards twisted
BUYS = ONE_PAID - ONE_BOUGHT  # how many were bought
PAID = ONE_DRAW - ONE_PAID  # for them, in first stakes
DRAWN = ONE_SPLIT - ONE_DRAW  # how many draws there were
PAIR_SPLIT = ONE_LEVEL - ONE_SPLIT  # the value that the hand was split from
EVERYTHING = ONE_LEVEL - 1

Sight = tuple[tuple[int, ...], ...]  # [value split or 0][draws made]: the mask of the fields that are seen
BLIND: Sight = ((0,) * COUNTS,) * 11


def with_draw(draws: int, draw: int) -> int:
    """A hand's `draws` after one more. The last fifteen are kept."""
    return (draws & (1 << 56) - 1) << 4 | draw


def after_draw(signal: Any, draw: Any) -> Any:
    """A signal after one more draw. Arrays may be given too, so it cannot branch."""
    if_bought = ONE_BOUGHT + (draw - BOUGHT) * ONE_PAID
    if_twisted = draw * ONE_TWISTED
    sums = (draw > BOUGHT) * if_bought + (draw <= BOUGHT) * if_twisted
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
    """The value of the last card drawn if it was twisted, or else 0. Arrays may be given too."""
    last = signal & LAST
    return last * (last <= BOUGHT)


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
