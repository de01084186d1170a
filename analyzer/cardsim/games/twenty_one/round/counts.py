"""The count that a view shows: a system's tags, added up over the cards seen, and made a whole number."""

from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.bags import how_many

MOST = 40  # a count beyond this, either way, is shown as this
COUNTS = 2 * MOST + 1
ROUNDINGS = "floor", "truncate", "nearest"
_TRUNCATE = ROUNDINGS.index("truncate")
_NEAREST = ROUNDINGS.index("nearest")
ESTIMATES = {"exact": 0.0, "half": 0.5, "whole": 1.0}  # the packs left are judged to so near a STEP
# A counter is an array: the ten tags, ace first, and then these.
DRIFT, START, PACK, SIZE, IS_TRUE, ROUNDING, STEP, LENGTH = range(10, 18)


def whole_count(counter: Floats, running: Any, shown: Any) -> Any:
    """The count, from the sum of the tags of so many cards. Arrays may be given too."""
    if counter[IS_TRUE]:
        left, step = counter[SIZE] - shown, counter[STEP] * counter[PACK]
        if step:
            left = np.maximum(np.floor(left / step + 0.5), 1) * step
        count = (counter[PACK] * running - counter[DRIFT] * (counter[SIZE] - left)) / np.maximum(left, 1)
    else:
        count = counter[START] + running
    if counter[ROUNDING] == _TRUNCATE:
        whole = np.trunc(count)
    elif counter[ROUNDING] == _NEAREST:
        whole = np.floor(count + 0.5)
    else:
        whole = np.floor(count)
    return np.minimum(np.maximum(whole, -MOST), MOST)


def count_of(counter: Floats, cards: int) -> int:
    """The count after a bag of cards."""
    running, shown = 0.0, 0
    for value in range(1, 11):
        running += counter[value - 1] * how_many(cards, value)
        shown += how_many(cards, value)
    return int(whole_count(counter, running, shown))


def note_count(by_count: Ints, row: int, profit: int) -> None:
    """Add a round to those that began at its count."""
    by_count[row, 0] += 1
    by_count[row, 1] += profit
    by_count[row, 2] += profit * profit
