"""A lone punter's sittings from a shoe, where all his choices are tables by the count.

Many sittings are played side by side, in short loops over them all, so that the processor can overlap them.
Most rounds take no branch: each hand is carried three cards through a graph in which a finished hand stays
where it is. Any other round is played again from its first card, a card at a time.
In the loops over lanes, truth values are added and masked on purpose: a branch on the cards would be
mispredicted.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.rng import HALF_WORD, Ints, step, word
from cardsim.games.twenty_one.fast.shoe_dealing import LANES, Dealt, Shorts, deal_to, shuffle
from cardsim.games.twenty_one.round.counts import note_count
from cardsim.games.twenty_one.round.measures import (
    BY_HAND,
    HOUSE_EDGE,
    LOSS,
    OUTCOME,
    PUSH,
    WAGERED_EDGE,
    WIN,
)
from cardsim.games.twenty_one.round.setup import Law
from cardsim.games.twenty_one.standings import PONTOON, SURRENDERED
from cardsim.games.twenty_one.views import SPLIT
from cardsim.model.measure import RESULT
from cardsim.model.table import SQUARES, TRIAL, Table, record_parts
from cardsim.model.tally import VALUE, WEIGHT

# A node is an offset into `Shoes.steps`. It leads on by a card's rank, or by `PAIRED`, and has these too.
PAIRED, DRAWS, ENDING, MOVE, CHOICE, AWAITS, IS_UNUSUAL, WIDTH = range(14, 22)
# An ending is a stake, a standing, and room for the banker's.
ENDING_BITS = 15
STANDING_BITS = 5  # the room for his
STANDING_MASK = 63
STAKE_SHIFT = 11

# The entries of a sitting's sums. A row of a breakdown has its total above `COUNT_BITS`, and how many below.
LOSSES, PUSHES, WINS, SQUARED, STAKED, WAGERED, ROUNDS = range(7)
COUNT_ROWS = 7  # where each breakdown begins
HAND_ROWS = 20
OUTCOME_ROWS = 36
SUMS = 56
COUNT_BITS = 20
# The rows of `Shoes.work`, each with an entry for every lane. Places are those of `Dealt.cards`.
_START, _NEXT, _SEEN, _STAKE, _IS_INSURED, _OPENING, _NODE, _BANKERS_OPENING, _BANKER, _OVER, _SLOW, WORK = (
    range(0, 12 * LANES, LANES)
)
_AHEAD = 10  # all the cards that a round without a branch can look at

Narrow = NDArray[np.int32]
Bytes = NDArray[np.int8]


class Shoes(NamedTuple):
    """What `play_shoes` is given. A count is numbered from the lowest."""

    law: Law
    overtime: int
    steps: Narrow
    splits: Narrow  # the node of a split card, at 16 × the banker's first rank + its own
    bankers_start: int
    pair_classes: Ints
    openings: Narrow  # the punter's node, at 256 × the banker's first rank + 16 × his own first + his second
    choices: Narrow  # at a node's `CHOICE` + the count: the node that makes the move, or 0 for no choice
    stakes: Narrow  # at 16 × the count + the first rank
    insures: Bytes  # at 256 × the count + 16 × the first rank + the second
    # At an ending + the banker's standing: 65536 × the win + 256 × the hand's row + the outcome's.
    settled: Narrow
    checked_row: int
    split_row: int
    counts: Bytes  # at `span` × the cards seen + the sum of their tags + `span // 2`
    rows: Bytes  # likewise: the row of the breakdown by true count
    span: int
    dealt: Dealt
    work: Narrow
    by_count: Ints


def _at(array: NDArray[np.integer], place: int) -> int:
    """The mask tells the compiler that the index is not negative."""
    return int(array[place & HALF_WORD])


def _rank(shoes: Shoes, place: int) -> int:
    return _at(shoes.dealt.cards, place) & 15


def _tags_before(shoes: Shoes, place: int) -> int:
    return _at(shoes.dealt.cards, place) >> 4


def _seen(shoes: Shoes, place: int) -> int:
    """The place in `counts` when all the cards before this one have been seen."""
    return (place & HALF_WORD) // LANES * shoes.span + (shoes.span >> 1) + _tags_before(shoes, place)


def _count(shoes: Shoes, start: int, place: int) -> int:
    """The count when the cards before a place are dealt, in a round whose banker's are hidden as the
    rules say.
    """
    hidden = shoes.span + _tags_before(shoes, start + 4 * LANES) - _tags_before(shoes, start + 3 * LANES)
    if not shoes.law.banker_shows:
        hidden += shoes.span + _tags_before(shoes, start + 2 * LANES) - _tags_before(shoes, start + LANES)
    return _at(shoes.counts, _seen(shoes, place) - hidden)


def _chosen(shoes: Shoes, node: int, count: int) -> int:
    chosen = _at(shoes.choices, _at(shoes.steps, node + CHOICE) + count)
    return chosen if chosen else node


def _add(sums: Ints, row: int, amount: int) -> None:
    sums[row & HALF_WORD] += (amount << COUNT_BITS) + 1


def _settle_hand(shoes: Shoes, sums: Ints, stake: int, ending: int, banker: int, has_paid: bool) -> int:
    """A hand's entry in `settled`. `has_paid` is whether its split has had the line that is paid once."""
    settled = _at(shoes.settled, ending + banker)
    if has_paid and settled & 255 == shoes.law.line_paid_once:
        settled &= 0xFFFF
    if stake:
        _add(sums, OUTCOME_ROWS + (settled & 255), stake * (settled >> 16))
        sums[WAGERED] += stake * (ending >> STAKE_SHIFT)
    return settled


def _verdict(profit: int) -> int:
    """`LOSSES`, `PUSHES` or `WINS`, without a branch. The mask tells the compiler that it is not negative."""
    return PUSHES + (profit > 0) - (profit < 0) & 3


def _settle_round(shoes: Shoes, sums: Ints, seen: int, stake: int, won: int, row: int) -> None:
    profit = stake * won
    _add(sums, COUNT_ROWS + _at(shoes.rows, seen), won)
    if len(shoes.by_count):
        note_count(shoes.by_count, _at(shoes.counts, seen) & 127, profit)
    if stake:
        _add(sums, HAND_ROWS + row, profit)
        sums[_verdict(profit)] += 1
        sums[SQUARED] += profit * profit
        sums[STAKED] += stake


def _next_rank(shoes: Shoes, place: int) -> int:
    """For a round that may run on past the cards that were dealt ahead."""
    if place // LANES + 2 > shoes.dealt.depth[0]:
        deal_to(shoes.dealt, place // LANES + 2)
    return _rank(shoes, place)


def _play_hands(shoes: Shoes, start: int, node: int) -> tuple[int, int, int, bool]:
    """The next place, how many hands there are, their endings, and whether any awaits the banker."""
    steps, classes = shoes.steps, shoes.pair_classes
    first, second = _rank(shoes, start), _rank(shoes, start + 2 * LANES)
    split = _at(shoes.splits, _rank(shoes, start + LANES) << 4 | first)
    place, hands, waiting, endings, awaits = start + 4 * LANES, 1, 0, 0, False
    while True:
        node, rank = _chosen(shoes, node, _count(shoes, start, place)), _next_rank(shoes, place)
        if _at(steps, node + DRAWS):
            node, place = _at(steps, node + rank), place + LANES
            continue
        if _at(steps, node + MOVE) == SPLIT:
            hands, waiting = hands + 1, waiting << 4 | second
        else:
            endings = endings << ENDING_BITS | _at(steps, node + ENDING)
            awaits = awaits or _at(steps, node + AWAITS) != 0
            if not waiting:
                return place, hands, endings, awaits
            first, waiting = waiting & 15, waiting >> 4
        second, place = rank, place + LANES
        may_split = classes[first] == classes[second] and hands < shoes.law.most_hands
        node = _at(steps, split + (PAIRED if may_split else second))


def _standing(shoes: Shoes, node: int) -> int:
    return _at(shoes.steps, node + ENDING) >> STANDING_BITS & STANDING_MASK


def _play_slowly(
    shoes: Shoes, sums: Ints, start: int, stake: int, node: int, banker: int, is_insured: bool
) -> int:
    """Any round, from the nodes of the first two cards. Give the place where the next begins."""
    law, steps, is_natural = shoes.law, shoes.steps, _standing(shoes, banker) == PONTOON
    is_checked = law.banker_checks and is_natural
    if is_checked:
        early = _chosen(shoes, node, _count(shoes, start, start + 4 * LANES))
        endings = _at(steps, (early if _standing(shoes, early) == SURRENDERED else node) + ENDING)
        place, hands, awaits = start + 4 * LANES, 1, False
    else:
        place, hands, endings, awaits = _play_hands(shoes, start, node)
    while awaits and _at(steps, banker + DRAWS):
        banker, place = _at(steps, banker + _next_rank(shoes, place)), place + LANES
    won, settled, has_paid = 0, 0, False
    for hand in range(hands):
        ending = endings >> ENDING_BITS * hand & (1 << ENDING_BITS) - 1
        settled = _settle_hand(shoes, sums, stake, ending, _standing(shoes, banker), has_paid)
        won += settled >> 16
        has_paid |= settled & 255 == law.line_paid_once
    if is_insured:
        payout = law.scale if is_natural else -law.scale // 2
        won += payout
        if stake:
            _add(sums, OUTCOME_ROWS + law.insurance_row, stake * payout)
    row = shoes.checked_row if is_checked else shoes.split_row if hands > 1 else settled >> 8 & 255
    _settle_round(shoes, sums, _seen(shoes, start), stake, won, row)
    return place


def _open(shoes: Shoes, work: Narrow) -> None:
    """Stake, deal, and make the first choice."""
    for lane in range(LANES):
        start = work[_START + lane]
        first, shown, seen = _rank(shoes, start), _rank(shoes, start + LANES), _seen(shoes, start)
        cards, count = first << 4 | _rank(shoes, start + 2 * LANES), _count(shoes, start, start + 4 * LANES)
        work[_SEEN + lane] = seen
        work[_STAKE + lane] = _at(shoes.stakes, _at(shoes.counts, seen) << 4 | first)
        work[_IS_INSURED + lane] = (shown == 1) & _at(shoes.insures, count << 8 | cards)
        work[_OPENING + lane] = _at(shoes.openings, shown << 8 | cards)
        work[_NODE + lane] = _chosen(shoes, work[_OPENING + lane], count)


def _three_cards(steps: Narrow, cards: Shorts, node: int, place: int) -> tuple[int, int]:
    """Where a hand is after up to three cards from a place, and how far on those take the place."""
    taken = 0
    for card in range(3):
        taken += _at(steps, node + DRAWS)
        node = _at(steps, node + (_at(cards, place + card * LANES) & 15))
    return node, taken


def _play_punters(steps: Narrow, cards: Shorts, work: Narrow) -> None:
    for lane in range(LANES):
        place = work[_START + lane] + 4 * LANES
        work[_NODE + lane], taken = _three_cards(steps, cards, work[_NODE + lane], place)
        work[_NEXT + lane] = place + taken


def _play_bankers(steps: Narrow, cards: Shorts, work: Narrow, bankers_start: int) -> None:
    for lane in range(LANES):
        start = work[_START + lane]
        node = _at(steps, bankers_start + (_at(cards, start + LANES) & 15))
        work[_BANKERS_OPENING + lane] = node = _at(steps, node + (_at(cards, start + 3 * LANES) & 15))
        work[_BANKER + lane], taken = _three_cards(steps, cards, node, work[_NEXT + lane])
        work[_NEXT + lane] += taken * _at(steps, work[_NODE + lane] + AWAITS)


def _sort(shoes: Shoes, work: Narrow, sittings: Ints) -> tuple[int, int]:
    """List the lanes whose round is over, and those whose round must be played slowly.

    Give how many of each.
    """
    over = slow = 0
    for lane in range(len(sittings)):
        is_on = (work[_START + lane] < shoes.law.cut * LANES) & (
            sittings[lane, ROUNDS] < shoes.law.rounds + shoes.overtime
        )
        is_plain = (
            _at(shoes.steps, work[_NODE + lane] + MOVE)
            | _at(shoes.steps, work[_BANKER + lane] + IS_UNUSUAL)
            | work[_IS_INSURED + lane]
            == 0
        )
        work[_OVER + over & HALF_WORD] = work[_SLOW + slow & HALF_WORD] = lane
        over, slow = over + (is_on & is_plain), slow + (is_on & (not is_plain))
        sittings[lane, ROUNDS] += is_on
    return over, slow


def _play_rounds(shoes: Shoes, sittings: Ints) -> bool:
    """A round in each lane whose shoe is not finished. Say whether there was any."""
    work, steps, cards = shoes.work, shoes.steps, shoes.dealt.cards
    _open(shoes, work)
    _play_punters(steps, cards, work)
    _play_bankers(steps, cards, work, shoes.bankers_start)
    over, slow = _sort(shoes, work, sittings)
    for number in range(over):
        lane = work[_OVER + number] & LANES - 1
        sums, stake, ending = sittings[lane], work[_STAKE + lane], _at(steps, work[_NODE + lane] + ENDING)
        settled = _settle_hand(shoes, sums, stake, ending, _standing(shoes, work[_BANKER + lane]), False)
        _settle_round(shoes, sums, work[_SEEN + lane], stake, settled >> 16, settled >> 8 & 255)
        work[_START + lane] = work[_NEXT + lane]
    for number in range(slow):
        lane = work[_SLOW + number] & LANES - 1
        start, stake, is_insured = work[_START + lane], work[_STAKE + lane], work[_IS_INSURED + lane] != 0
        node, banker = work[_OPENING + lane], work[_BANKERS_OPENING + lane]
        work[_START + lane] = _play_slowly(shoes, sittings[lane], start, stake, node, banker, is_insured)
    return over + slow > 0


def _play_shoe(shoes: Shoes, sittings: Ints) -> bool:
    """One more shoe for each of some sittings that has not had its rounds. Say whether any had not."""
    law, starts, is_busy = shoes.law, shoes.work[_START:], False
    for lane in range(len(sittings)):
        starts[lane] = lane if sittings[lane, ROUNDS] < law.rounds else law.cut * LANES
        is_busy |= starts[lane] == lane
    if is_busy:
        shuffle(shoes.dealt)
        deal_to(shoes.dealt, law.cut + _AHEAD)
        while _play_rounds(shoes, sittings):
            pass
        for lane in range(len(sittings)):
            shoes.dealt.keys[lane] = step(shoes.dealt.keys[lane], starts[lane] // LANES)
    return is_busy


@Kernel
def play_shoes(shoes: Shoes, key: int, trials: Ints, sittings: Ints) -> None:
    """Play these trials, and put the sums of each in its row of `sittings`."""
    for first in range(0, len(trials), LANES):
        for lane in range(min(LANES, len(trials) - first)):
            shoes.dealt.keys[lane] = word(key, trials[first + lane])
        while _play_shoe(shoes, sittings[first : first + LANES]):
            pass


class Played(NamedTuple):
    """Sittings that were played ahead, for the engine to record one by one."""

    sittings: Ints
    trials: Ints
    by_true_count: int  # the place of that measure

    @property
    def passing_fields(self) -> tuple[str, ...]:
        """The fields that are new for each chunk of trials."""
        return "sittings", "trials"


def _record_rows(table: Table, measure: int, rows: Ints) -> int:
    """Record a breakdown, and give its total."""
    total = 0
    for row in range(len(rows)):
        if rows[row]:
            record_parts(table, measure, row, rows[row] >> COUNT_BITS, rows[row] & (1 << COUNT_BITS) - 1)
            total += rows[row] >> COUNT_BITS
    return total


def record_sitting(played: Played, table: Table) -> None:
    """Record a trial just as the plain round would have."""
    sums = played.sittings[np.searchsorted(played.trials, table.state[TRIAL])]
    profit = _record_rows(table, BY_HAND, sums[HAND_ROWS:OUTCOME_ROWS])
    _record_rows(table, OUTCOME, sums[OUTCOME_ROWS:])
    _record_rows(table, played.by_true_count, sums[COUNT_ROWS:HAND_ROWS])
    table.cells[RESULT, VALUE] += profit
    table.cells[RESULT, WEIGHT] += sums[ROUNDS]
    table.state[SQUARES] += sums[SQUARED]
    record_parts(table, HOUSE_EDGE, 0, -profit, sums[STAKED])
    record_parts(table, WAGERED_EDGE, 0, -profit, sums[WAGERED])
    for measure, entry in (WIN, WINS), (PUSH, PUSHES), (LOSS, LOSSES):
        record_parts(table, measure, 0, sums[entry], sums[WINS] + sums[PUSHES] + sums[LOSSES])
