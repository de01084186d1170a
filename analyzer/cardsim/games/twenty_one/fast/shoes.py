"""A lone punter's sittings from a shoe, where all his choices are tables by the count.

It deals the very cards that the plain round would, but a whole shoe ahead. Most rounds then take no branch:
each hand is carried three cards through a graph in which a finished hand stays where it is. Any other round
is played again from its first card, a card at a time.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import HALF_WORD, Ints, mix, step
from cardsim.games.twenty_one.fast.single_round import ENDING_BITS, STANDING_BITS, STANDING_MASK
from cardsim.games.twenty_one.round.counts import note_count
from cardsim.games.twenty_one.round.graph import PAIRED
from cardsim.games.twenty_one.round.measures import (
    BY_HAND,
    HOUSE_EDGE,
    LOSS,
    OUTCOME,
    PUSH,
    WAGERED_EDGE,
    WAS_CHECKED,
    WAS_SPLIT,
    WIN,
)
from cardsim.games.twenty_one.round.setup import Law, Tables
from cardsim.games.twenty_one.round.shoe import Shoe, take_out
from cardsim.games.twenty_one.standings import PONTOON, SURRENDERED
from cardsim.games.twenty_one.views import SPLIT, STICK
from cardsim.model.measure import RESULT
from cardsim.model.table import SQUARES, Table, record_parts
from cardsim.model.tally import VALUE, WEIGHT

# A node is an offset into `Shoes.steps`. It leads on by a card's value or by `PAIRED`, and has these too.
DRAWS, ENDING, MOVE, CHOICE, AWAITS, WIDTH = 0, 12, 13, 14, 15, 16
# The entries of `Shoes.sums`. Each breakdown has two for a row: the total, and how many.
LOSSES, PUSHES, WINS, PROFIT, SQUARED, STAKED, WAGERED, LOW, HIGH, DEALT, CHANCE = range(11)
HAND_ROWS, OUTCOME_ROWS, COUNT_ROWS, SUMS = 16, 80, 144, 176
_AHEAD = 10  # all the cards that a round without a branch can look at

Narrow = NDArray[np.int32]
Bytes = NDArray[np.int8]


class Shoes(NamedTuple):
    """What `play_shoes` is given. A count is numbered from the lowest."""

    law: Law
    tables: Tables
    shoe: Shoe
    overtime: int
    by_true_count: int  # the place of that measure
    steps: Narrow
    starts: Ints  # as in a graph
    bankers_start: int
    openings: Narrow  # the punter's node, at 256 × the banker's first rank + 16 × his own first + his second
    choices: (
        Narrow  # at a node's `CHOICE` + the count: the node that makes the move, or 0 if there is no choice
    )
    stakes: Ints  # [count, first card]
    insures: Ints  # [count, first card, second card]
    tags: Ints  # by rank, as whole numbers
    counts: Bytes  # at `span` × the cards seen + the sum of their tags + `span // 2`
    rows: Bytes  # likewise: the row of the breakdown by true count
    span: int
    ranks: Bytes  # the shoe, as far as it is dealt
    values: Bytes
    running: Narrow  # by position: the place in `counts` when all the cards before it are seen
    sums: Ints
    by_count: Ints


def _at(array: Narrow | Bytes, place: int) -> int:
    """The mask tells the compiler that the index is not negative."""
    return int(array[place & HALF_WORD])


def _deal_to(shoes: Shoes, last: int) -> None:
    sums, size = shoes.sums, shoes.shoe.size
    low, high, running = sums[LOW], sums[HIGH], shoes.running[sums[DEALT]]
    for place in range(sums[DEALT], min(last, size)):
        bits = mix(step(sums[CHANCE], place + 1))
        rank, low, high = take_out(low, high, (bits >> 32 & HALF_WORD) * (size - place) >> 32, 1)
        running += shoes.span + shoes.tags[rank & 15]
        shoes.ranks[place & HALF_WORD], shoes.values[place & HALF_WORD] = rank, min(rank, 10)
        shoes.running[place + 1 & HALF_WORD] = running
    sums[LOW], sums[HIGH], sums[DEALT] = low, high, max(min(last, size), sums[DEALT])


def _rank_at(shoes: Shoes, place: int) -> int:
    if place >= shoes.sums[DEALT]:
        _deal_to(shoes, place + 1)
    return _at(shoes.ranks, place)


def _count(shoes: Shoes, start: int, place: int) -> int:
    """The count when the cards up to a place are dealt, in a round whose banker's are hidden as the
    rules say.
    """
    hidden = _at(shoes.running, start + 4) - _at(shoes.running, start + 3)
    if not shoes.law.banker_shows:
        hidden += _at(shoes.running, start + 2) - _at(shoes.running, start + 1)
    return _at(shoes.counts, _at(shoes.running, place) - hidden)


def _chosen(shoes: Shoes, node: int, count: int) -> int:
    chosen = _at(shoes.choices, _at(shoes.steps, node + CHOICE) + count)
    return chosen if chosen else node


def _add(sums: Ints, rows: int, row: int, amount: int) -> None:
    sums[rows + 2 * row & HALF_WORD] += amount
    sums[rows + 2 * row + 1 & HALF_WORD] += 1


def _settle_hand(shoes: Shoes, stake: int, ending: int, banker: int) -> int:
    """What a hand wins for a unit of first stake."""
    staked, standing = ending >> STANDING_BITS & 15, ending & STANDING_MASK
    won = shoes.tables.winnings[staked, standing, banker & STANDING_MASK]
    if stake:
        _add(shoes.sums, OUTCOME_ROWS, shoes.tables.outcomes[standing, banker & STANDING_MASK], stake * won)
        shoes.sums[WAGERED] += stake * staked
    return int(won)


def _settle_round(shoes: Shoes, start: int, stake: int, won: int, kind: int) -> None:
    sums, profit, seen = shoes.sums, stake * won, _at(shoes.running, start)
    _add(sums, COUNT_ROWS, _at(shoes.rows, seen), won)
    if len(shoes.by_count):
        note_count(shoes.by_count, _at(shoes.counts, seen) & 127, profit)
    if stake:
        _add(sums, HAND_ROWS, shoes.tables.row_of_kind[kind & STANDING_MASK], profit)
        sums[PUSHES + (profit > 0) - (profit < 0) & 3] += 1
        sums[PROFIT] += profit
        sums[SQUARED] += profit * profit
        sums[STAKED] += stake


def _play_hands(shoes: Shoes, start: int, node: int) -> tuple[int, int, int, bool]:
    """The next place, how many hands there are, their endings, and whether any awaits the banker."""
    steps, classes, first = shoes.steps, shoes.tables.pair_classes, _at(shoes.ranks, start)
    split = shoes.starts[_at(shoes.values, start + 1), min(first, 10)]
    place, second, hands, waiting, endings, awaits = start + 4, _at(shoes.ranks, start + 2), 1, 0, 0, False
    while True:
        node = _chosen(shoes, node, _count(shoes, start, place))
        if _at(steps, node + DRAWS):
            node, place = _at(steps, node + min(_rank_at(shoes, place), 10)), place + 1
            continue
        if _at(steps, node + MOVE) == SPLIT:
            hands, waiting = hands + 1, waiting << 4 | second
        else:
            endings, awaits = (
                endings << ENDING_BITS | _at(steps, node + ENDING),
                awaits or _at(steps, node + AWAITS) != 0,
            )
            if not waiting:
                return place, hands, endings, awaits
            first, waiting = waiting & 15, waiting >> 4
        second, place = _rank_at(shoes, place), place + 1
        pairs = classes[first] == classes[second] and hands < shoes.law.most_hands
        node = _at(steps, split + (PAIRED if pairs else min(second, 10)))


def _play_slowly(shoes: Shoes, start: int, stake: int, node: int, banker: int) -> int:
    """Any round, from the nodes of the first two cards. Give the place where the next begins."""
    law, steps, values = shoes.law, shoes.steps, shoes.values
    count, is_natural = (
        _count(shoes, start, start + 4),
        _at(steps, banker + ENDING) & STANDING_MASK == PONTOON,
    )
    if law.banker_checks and is_natural:
        early = _at(steps, _chosen(shoes, node, count) + ENDING)
        endings = early if early & STANDING_MASK == SURRENDERED else _at(steps, node + ENDING)
        place, hands, awaits, kind = start + 4, 1, False, WAS_CHECKED
    else:
        place, hands, endings, awaits = _play_hands(shoes, start, node)
        kind = WAS_SPLIT if hands > 1 else endings & STANDING_MASK
    while awaits and _at(steps, banker + DRAWS):
        banker, place = _at(steps, banker + min(_rank_at(shoes, place), 10)), place + 1
    won = 0
    for hand in range(hands):
        won += _settle_hand(shoes, stake, endings >> ENDING_BITS * hand, _at(steps, banker + ENDING))
    if _at(values, start + 1) == 1 and shoes.insures[count, _at(values, start), _at(values, start + 2)]:
        payout = law.scale if is_natural else -law.scale // 2
        won += payout
        if stake:
            _add(shoes.sums, OUTCOME_ROWS, law.insurance_row, stake * payout)
    _settle_round(shoes, start, stake, won, kind)
    return place


def _three_cards(shoes: Shoes, node: int, place: int, draws: int) -> tuple[int, int]:
    """Where a hand is after up to three cards from a place, and the place after those that it `draws`."""
    after = place
    for card in range(3):
        after += _at(shoes.steps, node + DRAWS)
        node = _at(shoes.steps, node + _at(shoes.values, place + card))
    return node, place + (after - place & -draws)


def _play_round(shoes: Shoes, start: int) -> int:
    steps, ranks, values = shoes.steps, shoes.ranks, shoes.values
    stake = shoes.stakes[_at(shoes.counts, _at(shoes.running, start)) & 127, _at(values, start) & 15]
    opening = _at(shoes.openings, _at(ranks, start + 1) << 8 | _at(ranks, start) << 4 | _at(ranks, start + 2))
    bankers = _at(steps, _at(steps, shoes.bankers_start + _at(values, start + 1)) + _at(values, start + 3))
    count = _count(shoes, start, start + 4)
    node, place = _three_cards(shoes, _chosen(shoes, opening, count), start + 4, 1)
    awaits = _at(steps, node + AWAITS)
    banker, place = _three_cards(shoes, bankers, place, awaits)
    his = _at(steps, banker + ENDING) & STANDING_MASK
    is_insured = (_at(values, start + 1) == 1) & (
        shoes.insures[count & 127, _at(values, start) & 15, _at(values, start + 2) & 15] != 0
    )
    if (_at(steps, node + MOVE) != STICK) | (_at(steps, banker + DRAWS) != 0) | (his == PONTOON) | is_insured:
        return _play_slowly(shoes, start, stake, opening, bankers)
    ending = _at(steps, node + ENDING)
    _settle_round(shoes, start, stake, _settle_hand(shoes, stake, ending, his), ending)
    return place


def _record_rows(table: Table, measure: int, sums: Ints) -> None:
    for row in range(len(sums) // 2):
        if sums[2 * row + 1]:
            record_parts(table, measure, row, sums[2 * row], sums[2 * row + 1])


def _record(shoes: Shoes, table: Table, rounds: int) -> None:
    sums = shoes.sums
    table.cells[RESULT, VALUE] += sums[PROFIT]
    table.cells[RESULT, WEIGHT] += rounds
    table.state[SQUARES] += sums[SQUARED]
    record_parts(table, HOUSE_EDGE, 0, -sums[PROFIT], sums[STAKED])
    record_parts(table, WAGERED_EDGE, 0, -sums[PROFIT], sums[WAGERED])
    for measure, entry in (WIN, WINS), (PUSH, PUSHES), (LOSS, LOSSES):
        record_parts(table, measure, 0, sums[entry], sums[WINS] + sums[PUSHES] + sums[LOSSES])
    _record_rows(table, BY_HAND, sums[HAND_ROWS:OUTCOME_ROWS])
    _record_rows(table, OUTCOME, sums[OUTCOME_ROWS:COUNT_ROWS])
    _record_rows(table, shoes.by_true_count, sums[COUNT_ROWS:])


def play_shoes(shoes: Shoes, table: Table) -> None:
    """A sitting: whole shoes, until it has had its rounds."""
    law, sums, rounds = shoes.law, shoes.sums, 0
    sums[:] = 0
    sums[CHANCE] = table.chance.state[0]
    while rounds < law.rounds:
        sums[LOW], sums[HIGH], sums[DEALT], place = shoes.shoe.low, shoes.shoe.high, 0, 0
        _deal_to(shoes, law.cut + _AHEAD)
        while place < law.cut and rounds < law.rounds + shoes.overtime:
            place, rounds = _play_round(shoes, place), rounds + 1
        sums[CHANCE] = step(sums[CHANCE], place)
    _record(shoes, table, rounds)
