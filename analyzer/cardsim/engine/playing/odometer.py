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
HUGE = 1e100

CHOICE, LIMIT = range(2)  # the columns of `Odometer.wheels`
# The entries of `Odometer.odds`.
(
    WAYS,  # the deal so far comes in so many of
    OUT_OF,  # so many equal chances
    SUGGESTED,  # 1 in so many samples would be this deal. On average, that is the number of deals (Knuth)
    ODDS,
) = range(4)
# The entries of `Odometer.place`.
(
    DEPTH,  # how many wheels this deal has read
    SET,  # how many have a value
    GIVEN,  # how many of the first deal's were set beforehand
    IS_SAMPLING,  # whether deals are drawn at random, to estimate their number
    IS_VOID,  # whether this deal has turned out to be one that another stands for
    IS_DONE,
    DIGEST,  # of all that the samples have come to
    PLACES,
) = range(8)
_PLACE_AT = 1 + ODDS
_WHEELS_AT = _PLACE_AT + PLACES


class Odometer(NamedTuple):
    """Its arrays are one block, so that a strategy that mixes its moves can reach it by an address."""

    state: Ints  # for sampling
    odds: Floats
    place: Ints
    wheels: Ints

    @unchecked
    def begin(self) -> None:
        """Make ready for a deal."""
        self.place[DEPTH] = self.place[IS_VOID] = 0
        self.odds[WAYS] = self.odds[OUT_OF] = self.odds[SUGGESTED] = 1.0

    @unchecked
    def is_at_new_wheel(self) -> bool:
        """Whether the last deal either did not come this far, or came another way."""
        return bool(self.place[DEPTH] == self.place[SET])

    @unchecked
    def add_wheel(self, choice: int, limit: int, one_in: float) -> None:
        """One that starts at this choice. A sample would pick that `one_in` so many times."""
        depth = self.place[SET]
        if depth == len(self.wheels):
            fault(TOO_MANY_DRAWS, MOST_DRAWS)
        if depth >= self.place[GIVEN]:
            self.wheels[depth, CHOICE] = choice
        self.wheels[depth, LIMIT] = limit
        self.odds[SUGGESTED] = min(self.odds[SUGGESTED] * one_in, HUGE)
        self.place[SET] += 1

    @unchecked
    def branch(self, limit: int) -> int:
        """What the next wheel shows. A new one starts at 0, or anywhere when deals are being sampled."""
        if self.is_at_new_wheel():
            if self.place[IS_VOID]:
                return 0
            self.add_wheel(
                Rng(self.state).integers(limit) if self.place[IS_SAMPLING] else 0, limit, 1.0 * limit
            )
        self.place[DEPTH] += 1
        return int(self.wheels[self.place[DEPTH] - 1, CHOICE])

    @unchecked
    def weigh(self, ways: float, out_of: float) -> None:
        """Count in one more event's chance."""
        self.odds[WAYS] *= ways
        self.odds[OUT_OF] *= out_of
        if self.odds[OUT_OF] > HUGE * HUGE:
            self.odds[WAYS] /= HUGE
            self.odds[OUT_OF] /= HUGE

    def integers(self, limit: int) -> int:
        """As `branch`, where each value is as likely as the next."""
        self.weigh(1.0, 1.0 * limit)
        return self.branch(limit)


def new_odometer() -> Odometer:
    """One at its first deal. Its address is that of its `state`."""
    block = np.zeros(_WHEELS_AT + 2 * MOST_DRAWS, np.int64)
    wheels = block[_WHEELS_AT:].reshape(MOST_DRAWS, 2)
    return Odometer(block[:1], block[1:_PLACE_AT].view(np.float64), block[_PLACE_AT:_WHEELS_AT], wheels)


def odometer_at(address: int) -> Odometer:
    """The odometer at an address."""
    return Odometer(
        ints_at(address, (1,)),
        ints_at(address + 8, (ODDS,)).view(np.float64),
        ints_at(address + 8 * _PLACE_AT, (PLACES,)),
        ints_at(address + 8 * _WHEELS_AT, (MOST_DRAWS, 2)),
    )


@unchecked
def shows(odometer: Odometer, choices: Ints) -> bool:
    """Whether this deal began with these choices."""
    if not 0 < len(choices) <= odometer.place[DEPTH]:
        return False
    for wheel in range(len(choices)):
        if odometer.wheels[wheel, CHOICE] != choices[wheel]:
            return False
    return True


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
    odometer.place[SET], odometer.place[GIVEN] = depth, 0
