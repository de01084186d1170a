"""Deal the shoes of many sittings side by side, in loops that compile to vector instructions.

They are the very cards that the plain round would draw. Card `k` of a lane is at `k * LANES + lane`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import HALF_WORD, Ints, mix, step

LANES = 32
_RANKS = 13
_MOST_CARDS = 8 * 52 + 40  # eight packs, and what is dealt ahead

# The rows of `work`: for each rank the cards left up to it, a card's place among those left, and its rank.
_UP_TO = 0
_PLACE = _RANKS * LANES
_RANK = _PLACE + LANES
_TAGS = _RANK + LANES
WORK = _TAGS + LANES

Shorts = NDArray[np.int16]


class Dealt(NamedTuple):
    """The shoes, as far as they are dealt."""

    whole: Shorts  # by rank from 0: the cards up to it after a shuffle
    steps: Shorts  # by rank from 0: its tag less that of the next rank; the last is its own tag
    keys: Ints  # by lane: the state of its chance at the shuffle
    work: Shorts
    cards: Shorts  # the rank, and 16 × the sum of the tags of the cards before it
    depth: Ints  # its one entry is how many cards each lane has


def new_dealt(by_rank: tuple[int, ...], tags: Ints) -> Dealt:
    """For a shoe with so many of each rank, and these whole tags."""
    whole, steps = np.cumsum(by_rank).astype(np.int16), (tags - np.append(tags[1:], 0)).astype(np.int16)
    work, cards = np.zeros(WORK, np.int16), np.ones(_MOST_CARDS * LANES, np.int16)
    return Dealt(whole, steps, np.zeros(LANES, np.int64), work, cards, np.zeros(1, np.int64))


def shuffle(dealt: Dealt) -> None:
    """Every lane begins a new shoe."""
    for rank in range(_RANKS):
        dealt.work[_UP_TO + rank * LANES : _UP_TO + (rank + 1) * LANES] = dealt.whole[rank]
    dealt.work[_TAGS : _TAGS + LANES] = 0
    dealt.depth[0] = 0


def _draw_places(work: Shorts, keys: Ints, depth: int, left: int) -> None:
    """As `Rng.integers` does."""
    for lane in range(LANES):
        work[_PLACE + lane] = (mix(step(keys[lane], depth + 1)) >> 32 & HALF_WORD) * (left & 511) >> 32


def _take_out(work: Shorts, steps: Shorts) -> None:
    """The rank at each place. Every count above the place loses the card."""
    for lane in range(LANES):
        place, rank, tags = work[_PLACE + lane], np.int16(_RANKS + 1), work[_TAGS + lane]
        before = np.int16(tags << 4)
        for each in range(_RANKS):
            up_to = work[_UP_TO + each * LANES + lane]
            is_above = np.int16(-np.int16(up_to > place))
            work[_UP_TO + each * LANES + lane] = up_to + is_above
            rank, tags = np.int16(rank + is_above), np.int16(tags + (steps[each] & is_above))
        work[_RANK + lane], work[_TAGS + lane] = before + rank, tags


def deal_to(dealt: Dealt, depth: int) -> None:
    """Deal until each lane has so many cards. Any past the end of a shoe are never given to a hand."""
    for card in range(dealt.depth[0], depth):
        _draw_places(dealt.work, dealt.keys, card, max(dealt.whole[_RANKS - 1] - card, 0))
        _take_out(dealt.work, dealt.steps)
        row = dealt.cards[card * LANES :]
        for lane in range(LANES):
            row[lane] = dealt.work[_RANK + lane]
    dealt.depth[0] = max(dealt.depth[0], depth)
