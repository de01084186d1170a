"""What stands in for chance when every deal is gone through.

The draws of a deal are the wheels of an odometer. Each deal is played from the start, and the last wheel that
has a value left is then turned.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.primitives.faults import fault
from cardsim.compiler.primitives.pointers import ints_at
from cardsim.compiler.primitives.rng import Floats, Ints, Rng

MOST_DRAWS = 20_000  # in one deal
TOO_MANY_DRAWS = "one deal makes over {:,} draws, which is too many to go through"

CHOICE, LIMIT = range(2)  # the columns of `Odometer.wheels`
# The entries of `Odometer.place`.
(
    DEPTH,  # how many wheels this deal has read
    SET,  # how many have a value
    IS_SAMPLING,  # whether deals are drawn at random, to estimate their number
    IS_DONE,
    PLACES,
) = range(5)
_WHEELS_AT = 2 + PLACES  # after the sampling's chance, the odds and the place


class Odometer(NamedTuple):
    """Its arrays are one block, so that a strategy that mixes its moves can reach it by an address."""

    state: Ints  # for sampling
    odds: Floats  # the chance of this deal so far
    place: Ints
    wheels: Ints

    def is_at_new_wheel(self) -> bool:
        """Whether the last deal either did not come this far, or came another way."""
        return bool(self.place[DEPTH] == self.place[SET])

    def branch(self, limit: int) -> int:
        """What the next wheel shows. A new one starts at 0, or anywhere when deals are being sampled."""
        depth = self.place[DEPTH]
        if self.is_at_new_wheel():
            if depth == len(self.wheels):
                fault(TOO_MANY_DRAWS, MOST_DRAWS)
            self.wheels[depth, CHOICE] = Rng(self.state).integers(limit) if self.place[IS_SAMPLING] else 0
            self.wheels[depth, LIMIT] = limit
            self.place[SET] += 1
        self.place[DEPTH] += 1
        return int(self.wheels[depth, CHOICE])

    def integers(self, limit: int) -> int:
        """As `branch`, where each value is as likely as the next."""
        self.odds[0] /= limit
        return self.branch(limit)


def new_odometer() -> Odometer:
    """One at its first deal. Its address is that of its `state`."""
    block = np.zeros(_WHEELS_AT + 2 * MOST_DRAWS, np.int64)
    wheels = block[_WHEELS_AT:].reshape(MOST_DRAWS, 2)
    return Odometer(block[:1], block[1:2].view(np.float64), block[2:_WHEELS_AT], wheels)


def odometer_at(address: int) -> Odometer:
    """The odometer at an address."""
    return Odometer(
        ints_at(address, (1,)),
        ints_at(address + 8, (1,)).view(np.float64),
        ints_at(address + 16, (PLACES,)),
        ints_at(address + 8 * _WHEELS_AT, (MOST_DRAWS, 2)),
    )


@unchecked
def deals_suggested(odometer: Odometer) -> float:
    """The product of a random deal's limits, which on average is the number of deals (Knuth, 1975)."""
    deals = 1.0
    for wheel in range(odometer.place[DEPTH]):
        deals = min(deals * odometer.wheels[wheel, LIMIT], 1e30)
    return deals


@unchecked
def turn(odometer: Odometer) -> None:
    """Go on to the next deal."""
    wheels, depth = odometer.wheels, odometer.place[DEPTH]
    if odometer.place[IS_SAMPLING]:
        depth = 0
    else:
        while depth and wheels[depth - 1, CHOICE] + 1 == wheels[depth - 1, LIMIT]:
            depth -= 1
        odometer.place[IS_DONE] = depth == 0
        if depth:
            wheels[depth - 1, CHOICE] += 1
    odometer.place[SET] = depth
