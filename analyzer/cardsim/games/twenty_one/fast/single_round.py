"""The plain round's short form, for a lone punter, a fixed banker and a fresh shuffle.

With nobody else at the table the pack cannot run out and no card need be put away, so the whole round fits in
a few numbers. It deals, asks and scores just as `play.play_round` does, in under half the time.
"""

from typing import NamedTuple

from cardsim.compiler.primitives.rng import HALF_WORD, Ints, Rng
from cardsim.games.twenty_one.round.asking import Known, after_asking, ask_stake
from cardsim.games.twenty_one.round.bags import bag_of
from cardsim.games.twenty_one.round.graph import ASK, MOVE, PAIRED, STAKED, STANDING
from cardsim.games.twenty_one.round.holding import draw_made, is_pair
from cardsim.games.twenty_one.round.measures import OUTCOME, WAS_CHECKED, WAS_SPLIT, record_round
from cardsim.games.twenty_one.round.setup import Law, Tables, at
from cardsim.games.twenty_one.round.shoe import (
    BANKER,
    HERO,
    RESERVED,
    SHUFFLED,
    Shoe,
    draw_shuffled,
    reserve,
    shuffle,
    value_of,
)
from cardsim.games.twenty_one.round.signals import with_draw
from cardsim.games.twenty_one.standings import PONTOON
from cardsim.games.twenty_one.views import SPLIT, STICK
from cardsim.model.table import TRIAL, Table, add_result, record_parts

ENDING_BITS = 10  # an ending is a hand's stake, in first stakes, and then its standing
STANDING_BITS = 6
STANDING_MASK = (1 << STANDING_BITS) - 1


class SingleRound(NamedTuple):
    """What `play_single_round` is given."""

    law: Law
    tables: Tables
    shoe: Shoe
    start: int  # the first of the trials that are in `dealt`
    dealt: Ints  # from `deal_lanes`, or empty
    counts: Ints  # [first stake less 1, ending, banker's standing]: unsplit rounds, to be recorded later
    profits: Ints  # zeros, since no round comes before this one

    @property
    def passing_fields(self) -> tuple[str, ...]:
        """The fields that are new for each chunk of trials."""
        return "start", "dealt"


def _draw_unreserved(shoe: Shoe, deal: Rng) -> int:
    """Few rounds need this, so one that was dealt ahead makes its shoe only now."""
    if not shoe.state[SHUFFLED]:
        shuffle(shoe)
        reserve(shoe, deal)
    return draw_shuffled(shoe, deal)


def _reserved(single: SingleRound, table: Table) -> tuple[int, int]:
    """The punter's reserved cards, and the banker's."""
    shoe = single.shoe
    if len(single.dealt):
        shoe.state[SHUFFLED] = 0
        ranks = single.dealt[table.state[TRIAL] - single.start]
        return ranks & HALF_WORD, ranks >> 32
    shuffle(shoe)
    reserve(shoe, table.chance)
    return shoe.state[HERO], shoe.state[BANKER]


def _next_card(shoe: Shoe, deal: Rng, reserved: int) -> tuple[int, int]:
    """The card after the lowest of the reserved ones, and those that are reserved from it on."""
    reserved >>= 4
    return reserved & 15 if reserved else _draw_unreserved(shoe, deal), reserved


def _play_hands(
    single: SingleRound, table: Table, reserved: int, shown: int, checked: bool, stake: int
) -> tuple[int, int]:
    """How many hands the punter ends with, and their endings, the last one lowest."""
    law, tables, shoe, nodes = single.law, single.tables, single.shoe, single.tables.nodes
    first = reserved & 15  # the rank that the hand being played began with
    card = value_of(first)
    start = at(nodes, tables.starts[1, shown, 0], card)
    known = shoe.removed + bag_of(card) + (bag_of(shown) if shown else 0)
    hands, waiting, endings = 1, 0, 0
    while True:
        second, reserved = _next_card(shoe, table.chance, reserved)
        pairs = is_pair(tables, first, second) & (hands < law.most_hands)
        node = at(nodes, start, PAIRED if pairs else value_of(second))
        held, known = bag_of(card) + bag_of(value_of(second)), known + bag_of(value_of(second))
        move, draws = STICK, 0
        while not checked:
            move = at(nodes, node, MOVE)
            if move == ASK:
                split = card if hands > 1 else 0
                facts = Known(shown, shoe.packs, split, held, known - held, 0, stake, draws, 0)
                node = after_asking(law, nodes, table, 0, node, facts)
                move = at(nodes, node, MOVE)
            if (move == STICK) | (move == SPLIT):
                break
            rank, reserved = _next_card(shoe, table.chance, reserved)
            draws = with_draw(draws, draw_made(nodes, node, value_of(rank)))
            node = at(nodes, node, value_of(rank))
            held, known = held + bag_of(value_of(rank)), known + bag_of(value_of(rank))
        if move == SPLIT:
            hands, waiting = hands + 1, waiting << 4 | second
        else:
            endings = (
                endings << ENDING_BITS | at(nodes, node, STAKED) << STANDING_BITS | at(nodes, node, STANDING)
            )
            if not waiting:
                return hands, endings
            first, waiting = waiting & 15, waiting >> 4
        start = tables.starts[1, shown, card]


def _bankers_standing(single: SingleRound, deal: Rng, node: int) -> int:
    nodes = single.tables.nodes
    while at(nodes, node, MOVE) != STICK:
        node = at(nodes, node, value_of(_draw_unreserved(single.shoe, deal)))
    return at(nodes, node, STANDING)


def _settle(
    single: SingleRound, table: Table, stake: int, hands: int, endings: int, banker: int, kind: int
) -> None:
    tables, profit, wagered, has_paid = single.tables, 0, 0, False
    for hand in range(hands):
        ending = endings >> ENDING_BITS * hand & (1 << ENDING_BITS) - 1
        staked, standing = ending >> STANDING_BITS, ending & STANDING_MASK
        payout = stake * tables.winnings[staked, standing, banker]
        if tables.outcomes[standing, banker] == single.law.line_paid_once:
            payout, has_paid = 0 if has_paid else payout, True
        record_parts(table, OUTCOME, tables.outcomes[standing, banker], payout, 1)
        profit, wagered = profit + payout, wagered + stake * staked
    add_result(table, profit)
    record_round(table, stake, wagered, profit, tables.row_of_kind[kind])


def play_single_round(single: SingleRound, table: Table) -> None:
    """One round. A hand that has ended stays where it is in the graph, so the banker takes all five cards."""
    law, tables, shoe, counts = single.law, single.tables, single.shoe, single.counts
    (own, bankers), node = _reserved(single, table), tables.bankers_starts[1]
    for slot in range(RESERVED):
        node = at(tables.nodes, node, value_of(bankers >> 4 * slot & 15))
    card = 0 if law.stake_first else value_of(own & 15)
    stake = tables.stakes[1, card]
    if stake == ASK:
        stake = ask_stake(law, table, 0, card, shoe.packs, shoe.removed, 0, single.profits)
    if not stake:  # nobody else needs the cards, so no stand-in plays them
        add_result(table, 0)
        return
    checked = law.banker_checks and at(tables.nodes, node, STANDING) == PONTOON
    shown = value_of(bankers & 15) if law.banker_shows else 0
    hands, endings = _play_hands(single, table, own, shown, checked, stake)
    banker = _bankers_standing(single, table.chance, node)
    if hands > 1 or stake > len(counts):
        kind = WAS_CHECKED if checked else WAS_SPLIT if hands > 1 else endings & STANDING_MASK
        _settle(single, table, stake, hands, endings, banker, kind)
    else:
        add_result(table, stake * tables.winnings[endings >> STANDING_BITS, endings & STANDING_MASK, banker])
        counts[stake - 1, endings, banker] += 1
