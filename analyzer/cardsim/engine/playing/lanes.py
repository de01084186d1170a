"""For fast paths: deal hundreds of trials at once, one in each lane of a vector, just as `Table` would.

Every inner loop runs along a row of lanes and has no branch, so that it compiles to vector instructions.
"""

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import HALF_WORD, Ints, word
from cardsim.engine.playing.match import Match

LANES = 512
CARDS = 52
Rows = NDArray[np.int16]


def new_rows(number: int) -> Rows:
    """[row, lane], starting on a cache line, so that no vector straddles two."""
    room = np.zeros(number * LANES + 32, np.int16)
    return room[-room.ctypes.data % 64 // 2 :][: number * LANES].reshape(number, LANES)


def is_plain(match: Match) -> bool:
    """Whether the deals are all left to chance, and each answer follows from its view alone."""
    return not (match.scenario.opening or {"rng", "memory"} & match.supplied or match.is_slow)


def start_lanes(chance: Ints, key: int, trial: int) -> None:
    """Give each lane the chance of a trial, from this one on."""
    for lane in range(LANES):
        chance[lane] = word(key, trial + lane)


def _draw_places(places: Rows, chance: Ints, drawn: int) -> None:
    for lane in range(LANES):
        places[lane] = (word(chance[lane], drawn + 1) >> 32 & HALF_WORD) * (CARDS - drawn & 63) >> 32


def _put_back(earlier: Rows, later: Rows) -> None:
    for lane in range(LANES):
        later[lane] += later[lane] >= earlier[lane]


def draw_cards(cards: Rows, chance: Ints, number: int) -> None:
    """Fill so many rows with cards, numbered from 0. It leaves `chance` where it was.

    Each card is first found by its place among those left. Then the earlier cards are put back, last first.
    """
    for drawn in range(number):
        _draw_places(cards[drawn], chance, drawn)
    for earlier in range(number - 2, -1, -1):
        for later in range(earlier + 1, number):
            _put_back(cards[earlier], cards[later])
