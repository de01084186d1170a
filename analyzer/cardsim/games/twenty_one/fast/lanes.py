"""The vector kernel: hundreds of single rounds at a time, in loops that compile to vector instructions.

It deals the same ten reserved cards as the plain round, finds how each hand ends with two look-ups, and
counts the endings. The casts keep the numbers narrow, so that a register holds as many rounds as it can, and
the rows of `work` are at fixed offsets, so that the compiler can see that they do not overlap.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.rng import HALF_WORD, Ints, stream_key, word
from cardsim.engine.playing.lanes import LANES, new_rows
from cardsim.games.twenty_one.round.shoe import RESERVED

SLOTS = 2 * RESERVED  # the punter's cards are the even ones, and the banker's the odd
CODE_BITS = 16
ROW = 64  # a row of replies is a whole number of these long
NO_REPLY = 255
SECONDS = 11  # a second card is one of ten values, or of the first card's very rank

# The rows of `work`: each card's place among those left, its rank from 0, and what is looked up.
_PLACE = 0
_RANK = SLOTS * LANES
_OPENING, _CLOSING, _BANKERS_OPENING, _BANKERS_CLOSING, _WORK = (
    LANES * (2 * SLOTS + row) for row in range(5)
)

Shorts = NDArray[np.int16]
Codes = NDArray[np.uint32]


class Endings(NamedTuple):
    """A hand's ending is `closing[opening[first three cards] + last two cards]`."""

    opening: Codes
    closing: Codes


class Lanes(NamedTuple):
    """What the kernel plays. The two endings add up to a round's code, which is `unfinished` or more if
    the ten cards do not settle it.

    Against a banker who watches there are `replies`. The punter's ending then has the place of a row of those
    above `CODE_BITS`, and the banker's "ending" is a column: what is found there is added in its stead.
    """

    packs: int
    size: int  # of the shoe, whose ranks are all alike but for any that are missing among the ten-cards
    banker_shows: bool
    punter: Endings
    banker: Endings
    unfinished: int
    replies: NDArray[np.uint8]


def new_work() -> Shorts:
    """Working space."""
    return new_rows(_WORK // LANES).ravel()


def _draw_two(work: Shorts, slot: int, lane: int, bits: int, size: int, removes: int) -> None:
    left = size - slot * removes
    work[_PLACE + slot * LANES + lane] = (bits >> 32 & HALF_WORD) * (left & 511) >> 32
    work[_PLACE + (slot + 1) * LANES + lane] = (bits & HALF_WORD) * (left - removes & 511) >> 32


def _draw_places(work: Shorts, key: int, trial: int, size: int, removes: int) -> None:
    """As `shoe.two_places` does. The pairs are written out, since a loop within would not be vectorised."""
    for lane in range(LANES):
        first = word(key, trial + lane)
        _draw_two(work, 0, lane, first, size, removes)
        _draw_two(work, 2, lane, word(first, 1), size, removes)
        _draw_two(work, 4, lane, word(first, 2), size, removes)
        _draw_two(work, 6, lane, word(first, 3), size, removes)
        _draw_two(work, 8, lane, word(first, 4), size, removes)


def _decode(work: Shorts, packs: int, removes: int) -> None:
    """Deal without replacement by comparing and adding: the places are a Lehmer code.

    A truth value is added, with no branch, so that the loop over the lanes becomes vector instructions.
    """
    reciprocal = np.int16(4095 // packs + 1)  # divides by the packs exactly, within 16 bits
    for lane in range(LANES):
        for slot in range(SLOTS):
            place = work[_PLACE + slot * LANES + lane]
            for earlier in range(SLOTS - 1, -1, -1):
                if earlier < slot and removes:
                    place = np.int16(place + (place >= work[_PLACE + earlier * LANES + lane]))
            work[_RANK + slot * LANES + lane] = np.uint16((place >> 2) * reciprocal) >> 12


def _deal(work: Shorts, packs: int, size: int, key: int, trial: int) -> None:
    """The ranks of the reserved cards, for a trial in each lane from this one on."""
    _draw_places(work, key, trial, size, int(packs > 0))
    if packs:  # two calls, so that each is compiled for its constant
        _decode(work, packs, 1)
    else:
        _decode(work, 1, 0)


def _value(work: Shorts, slot: int, lane: int) -> np.int16:
    return min(work[_RANK + slot * LANES + lane], np.int16(9))


def _index(work: Shorts, shows: int) -> None:
    for lane in range(LANES):
        twins = work[_RANK + lane] == work[_RANK + 2 * LANES + lane]
        second = np.int16(10) if twins else _value(work, 2, lane)
        shown = _value(work, 1, lane) * (shows & 1)
        work[_OPENING + lane] = ((shown * 10 + _value(work, 0, lane)) * SECONDS + second) * 10 + _value(
            work, 4, lane
        )
        work[_CLOSING + lane] = _value(work, 6, lane) * 10 + _value(work, 8, lane)
        work[_BANKERS_OPENING + lane] = (_value(work, 1, lane) * 10 + _value(work, 3, lane)) * 10 + _value(
            work, 5, lane
        )
        work[_BANKERS_CLOSING + lane] = _value(work, 7, lane) * 10 + _value(work, 9, lane)


def _ending(endings: Endings, opening: np.int16, closing: np.int16) -> np.uint32:
    code: np.uint32 = endings.closing[endings.opening[np.uint16(opening)] + np.uint16(closing)]
    return code


def _code(lanes: Lanes, work: Shorts, lane: int, watches: bool) -> np.uint32:
    punter = _ending(lanes.punter, work[_OPENING + lane], work[_CLOSING + lane])
    banker = _ending(lanes.banker, work[_BANKERS_OPENING + lane], work[_BANKERS_CLOSING + lane])
    if not watches:
        return punter + banker
    reply = lanes.replies[np.uint64((punter >> CODE_BITS) * ROW + banker)]
    return np.uint32(lanes.unfinished if reply == NO_REPLY else (punter & (1 << CODE_BITS) - 1) + reply)


def _count(
    lanes: Lanes, work: Shorts, trial: int, played: int, counts: Ints, codes: Codes, left: Ints, watches: bool
) -> int:
    listed = 0
    if len(left) == 0:
        for lane in range(played):
            counts[_code(lanes, work, lane, watches)] += 1
    else:
        for lane in range(played):
            code = _code(lanes, work, lane, watches)
            counts[code] += 1
            left[np.uint64(listed)] = trial + lane
            listed += int(np.int64(code) >= lanes.unfinished)
    for lane in range(played if len(codes) else 0):
        codes[lane] = _code(lanes, work, lane, watches)
    return listed


@partial(Kernel, wide=True)
def play_lanes(
    lanes: Lanes, key: int, start: int, stop: int, work: Shorts, counts: Ints, codes: Codes, left: Ints
) -> int:
    """Count the codes of these trials, and keep them in `codes` if it has room. List the unfinished trials in
    `left`, and say how many they are. If `left` is empty, there must be none."""
    listed = 0
    for trial in range(start, stop, LANES):
        _deal(work, lanes.packs, lanes.size, key, trial)
        _index(work, lanes.banker_shows)
        played, kept, rest = min(LANES, stop - trial), codes[trial - start :], left[listed:]
        if len(lanes.replies):  # two calls, so that each is compiled for its constant
            listed += _count(lanes, work, trial, played, counts, kept, rest, True)
        else:
            listed += _count(lanes, work, trial, played, counts, kept, rest, False)
    return listed


def count_lanes(lanes: Lanes, seed: int, trials: range, counts: Ints, codes: Codes) -> Ints:
    """As a `Folded` plays."""
    key, may_leave = stream_key(seed, "deal"), len(counts) > lanes.unfinished
    left = np.empty(len(trials) if may_leave else 0, np.int64)
    return left[: play_lanes(lanes, key, trials.start, trials.stop, new_work(), counts, codes, left)]


@partial(Kernel, wide=True)
def deal_lanes(packs: int, size: int, key: int, start: int, work: Shorts, dealt: Ints) -> None:
    """Deal ahead for the plain round: the punter's reserved ranks, and then from bit 32 the banker's."""
    for low in range(0, len(dealt), LANES):
        _deal(work, packs, size, key, start + low)
        for lane in range(min(LANES, len(dealt) - low)):
            ranks = 0
            for slot in range(SLOTS):
                ranks |= work[_RANK + slot * LANES + lane] + 1 << 4 * (slot >> 1) + 32 * (slot & 1)
            dealt[np.uint64(low + lane)] = ranks
