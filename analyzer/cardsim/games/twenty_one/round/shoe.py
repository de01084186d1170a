"""The shoe: shuffled lazily, a card at a time, with the used cards queued under it.

Cards are ranks, from 1 for an ace to 13. A draw picks a place among the shuffled cards that are left, in
order of rank, so the same random number gives nearly the same card from six packs as from eight.
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import HALF_WORD, Ints, Rng, mix, step
from cardsim.games.twenty_one.round.bags import bag_of
from cardsim.games.twenty_one.rules import NEVER, TwentyOneRules
from cardsim.games.twenty_one.vocabulary import vocabulary
from cardsim.model.story import announce

RESERVED = 5  # cards set aside in a single round for the punter under study, and as many for the banker

# The entries of `Shoe.state`.
(
    ANYONE,  # no cards are ever reserved here
    HERO,  # the ranks reserved for the punter under study, four bits each, the next one lowest
    BANKER,
    LOW,  # the shuffled cards of rank 1, of ranks 1 to 2, ... 1 to 6, in ten bits each
    HIGH,  # likewise up to rank 7, ... up to rank 12
    SHUFFLED,  # how many they are in all
    IN_ORDER,  # how many of the queue come before the pack has gone round again
    FRONT,  # of the queue
    BACK,
    DEALT,  # since the whole shoe was shuffled
    SEEN,  # the bag of cards shown since the shuffle, or since the pack last came round
    FACE_UP,  # those of them that are still on the table
) = range(12)

_MOST_PIPS = 30  # in one hand: it draws on hard 20 at most, or one pip more if it is the banker's
_QUEUE = 512  # a power of two, and room for eight packs
_ONES = sum(1 << 10 * field for field in range(6))
_GUARDS = _ONES << 9


class Shoe(NamedTuple):
    """The cards that are not on the table."""

    packs: int  # 0 for an infinite shoe
    keeps_order: bool  # whether used cards come round again unshuffled
    may_run_out: bool
    is_casino: bool  # for the words in which it is told
    low: int  # `LOW`, `HIGH`, `SHUFFLED` and `SEEN` after a shuffle
    high: int
    size: int
    removed: int
    state: Ints
    queue: Ints


def new_shoe(rules: TwentyOneRules, may_run_out: bool) -> Shoe:
    """A shoe, still to be shuffled."""
    up_to = list(accumulate(rules.shoe))
    low, high = (sum(count << 10 * field for field, count in enumerate(up_to[at : at + 6])) for at in (0, 6))
    missing = enumerate(zip(rules.whole_shoe, rules.shoe, strict=True), 1)
    removed = sum((whole - left) * bag_of(value_of(rank)) for rank, (whole, left) in missing)
    state, queue = np.zeros(FACE_UP + 1, np.int64), np.zeros(_QUEUE, np.int64)
    return Shoe(
        rules.packs,
        rules.cut == NEVER,
        may_run_out,
        rules.IS_CASINO,
        low,
        high,
        up_to[-1],
        removed,
        state,
        queue,
    )


def may_run_out(packs: int, cards: int, hands: int) -> bool:
    """Whether so many hands could want more than so many cards, were they the lowest in the shoe."""
    each = 4 * packs
    pips = sum(value_of(rank + 1) * min(max(cards - rank * each, 0), each) for rank in range(13))
    return packs > 0 and pips <= hands * _MOST_PIPS


def value_of(rank: int) -> int:
    """1 for an ace, up to 10 for a ten or a court card."""
    return min(rank, 10)


def shuffle(shoe: Shoe) -> None:
    """Gather every card and shuffle."""
    state = shoe.state
    state[LOW], state[HIGH], state[SHUFFLED] = shoe.low, shoe.high, shoe.size
    state[IN_ORDER] = state[FRONT] = state[BACK] = state[DEALT] = 0
    state[SEEN] = state[FACE_UP] = shoe.removed


def _take_out(low: int, high: int, place: int, removes: int) -> tuple[int, int, int]:
    """The rank at a place, and the counts without it. A guard bit survives in each count above the place."""
    probe = _GUARDS - (place + 1) * _ONES
    low_above, high_above = (low + probe) >> 9 & _ONES, (high + probe) >> 9 & _ONES
    rank = 13 - count(low_above + 2 * high_above)
    return rank, low - (low_above & -removes), high - (high_above & -removes)


def two_places(deal: Rng, pair: int, size: int, next_size: int) -> tuple[int, int]:
    """Two places from one random word. The state of a new stream is itself a random word, so it is first."""
    bits = deal.state[0]
    if pair:
        deal.state[0] = bits = step(bits, 1)
        bits = mix(bits)
    return (bits >> 32 & HALF_WORD) * size >> 32, (bits & HALF_WORD) * next_size >> 32


def _reserve(state: Ints, deal: Rng, removes: int) -> None:
    low, high, size, own, bankers = state[LOW], state[HIGH], state[SHUFFLED], 0, 0
    for pair in range(RESERVED):
        place, next_place = two_places(deal, pair, size, size - removes)
        rank, low, high = _take_out(low, high, place, removes)
        own |= rank << 4 * pair
        rank, low, high = _take_out(low, high, next_place, removes)
        bankers |= rank << 4 * pair
        size -= 2 * removes
    state[LOW], state[HIGH], state[SHUFFLED], state[HERO], state[BANKER] = low, high, size, own, bankers


def reserve(shoe: Shoe, deal: Rng) -> None:
    """Set cards aside for the punter under study and the banker, so that neither's play moves the other's."""
    if shoe.packs:  # two calls, so that each is compiled for its constant
        _reserve(shoe.state, deal, 1)
    else:
        _reserve(shoe.state, deal, 0)


def is_empty(shoe: Shoe) -> bool:
    """Whether every card is on the table."""
    state = shoe.state
    return not (state[SHUFFLED] or state[HERO] or state[BANKER] or state[BACK] > state[FRONT])


def _next_in_queue(shoe: Shoe) -> int:
    shoe.state[FRONT] += 1
    return int(shoe.queue[shoe.state[FRONT] - 1 & _QUEUE - 1])


@narrator
def _tell_run_out(shoe: Shoe) -> None:
    announce("The {} has run out, so the used cards are shuffled.", vocabulary(shoe.is_casino).pack)


def _come_round(shoe: Shoe) -> None:
    """Start on the used cards. Of those seen, only the ones on the table can no longer be dealt."""
    state = shoe.state
    state[SEEN] = state[FACE_UP]
    if shoe.keeps_order:
        announce("The pack has come round, unshuffled.")
        state[IN_ORDER] = state[BACK] - state[FRONT]
        return
    _tell_run_out(shoe)
    while state[FRONT] < state[BACK]:
        below = 10 * (_next_in_queue(shoe) - 1)
        state[LOW] += _ONES & -1 << min(below, 60)
        state[HIGH] += _ONES & -1 << max(below - 60, 0)
        state[SHUFFLED] += 1


def draw_shuffled(shoe: Shoe, deal: Rng) -> int:
    """One of the shuffled cards that are not reserved."""
    state = shoe.state
    removes = int(shoe.packs > 0)
    rank, state[LOW], state[HIGH] = _take_out(
        state[LOW], state[HIGH], deal.integers(state[SHUFFLED]), removes
    )
    state[SHUFFLED] -= removes
    return rank


def draw(shoe: Shoe, deal: Rng, taker: int) -> int:
    """The next card for `HERO`, `BANKER` or `ANYONE`, from a shoe that is not empty."""
    state = shoe.state
    state[DEALT] += 1
    if not (state[SHUFFLED] or state[IN_ORDER] or state[taker]):
        # Reserved cards are still part of the pack, so they go before any used card does.
        taker = HERO if state[HERO] else BANKER
        if not state[taker]:
            _come_round(shoe)
    reserved = state[taker]
    if reserved:
        state[taker] = reserved >> 4
        return int(reserved & 15)
    if state[IN_ORDER]:
        state[IN_ORDER] -= 1
        return _next_in_queue(shoe)
    return draw_shuffled(shoe, deal)


def show(shoe: Shoe, cards: int) -> None:
    """Turn a bag of cards face up."""
    shoe.state[SEEN] += cards
    shoe.state[FACE_UP] += cards


def put_under(shoe: Shoe, rank: int) -> None:
    """Take a card that has been shown off the table."""
    state = shoe.state
    shoe.queue[state[BACK] & _QUEUE - 1] = rank
    state[BACK] += 1
    state[FACE_UP] -= bag_of(value_of(rank))
