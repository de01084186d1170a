"""The general kernel's short form, for a lone punter and a fresh shuffle.

With nobody else at the table the pack cannot run out and no card need be put away, so the whole round fits in
a few numbers. It deals, asks and scores just as `play.play_round` does, in under half the time.
"""

from typing import NamedTuple

from cardsim.core.rng import Ints, Rng
from cardsim.core.table import Table, ask, record, score
from cardsim.games.pontoon.bags import bag_of
from cardsim.games.pontoon.graph import ASK, CHOSEN, MOVE, PAIRED, STAKED, STANDING
from cardsim.games.pontoon.hands import PONTOON
from cardsim.games.pontoon.measures import OUTCOME, WAS_SPLIT, record_round
from cardsim.games.pontoon.play import hand_view, is_pair
from cardsim.games.pontoon.setup import Law, Tables
from cardsim.games.pontoon.shoe import (
    BANKER,
    HERO,
    RESERVED,
    Shoe,
    draw_shuffled,
    reserve,
    shuffle,
    value_of,
)
from cardsim.games.pontoon.views import PLAY, SPLIT, STAKE, STICK, Stake

ENDING_BITS, STANDING_BITS = 8, 5  # an ending is a hand's stake, in first stakes, and then its standing
STANDING_MASK = (1 << STANDING_BITS) - 1


class Alone(NamedTuple):
    """What `play_alone` is given."""

    law: Law
    tables: Tables
    shoe: Shoe
    counts: Ints  # [first stake less 1, ending, banker's standing]: the unsplit rounds, to be recorded later


def _play_hands(alone: Alone, table: Table, shown: int, checked: bool) -> tuple[int, int]:
    """How many hands the punter ends with, and their endings, the last one lowest."""
    law, tables, shoe, _ = alone
    nodes, reserved = tables.nodes, shoe.state[HERO]
    first = last = reserved & 15  # ranks in the hand being played
    card = value_of(first)
    node, held, cards = nodes[tables.starts[1, shown, 0], card], bag_of(card), 1
    known = held + (bag_of(shown) if shown else 0)
    hands, waiting, endings = 1, 0, 0
    while True:
        move = STICK if checked and cards == 2 else nodes[node, MOVE]
        if move == ASK:
            view = hand_view(nodes, node, shown, shoe.packs, card * (hands > 1), held, known - held, 0)
            move = ask(table, 0, PLAY, view)
            node = nodes[node, CHOSEN + move]
        if move == STICK:
            endings = endings << ENDING_BITS | nodes[node, STAKED] << STANDING_BITS | nodes[node, STANDING]
            if not waiting:
                return hands, endings
            first, waiting = waiting & 15, waiting >> 4
        elif move == SPLIT:
            hands, waiting = hands + 1, waiting << 4 | last
        else:
            reserved >>= 4
            last = reserved & 15 if reserved else draw_shuffled(shoe, table.deal)
            pairs = cards == 1 and is_pair(tables, first, last) & (hands < law.most_hands)
            node, cards = nodes[node, PAIRED if pairs else value_of(last)], cards + 1
            held, known = held + bag_of(value_of(last)), known + bag_of(value_of(last))
            continue
        node, held, cards = tables.starts[1, shown, card], bag_of(card), 1


def _bankers_standing(alone: Alone, deal: Rng, node: int) -> int:
    nodes = alone.tables.nodes
    while nodes[node, MOVE] != STICK:
        node = nodes[node, value_of(draw_shuffled(alone.shoe, deal))]
    return int(nodes[node, STANDING])


def _settle_split(tables: Tables, table: Table, stake: int, hands: int, endings: int, banker: int) -> None:
    profit = wagered = 0
    for hand in range(hands):
        ending = endings >> ENDING_BITS * hand & (1 << ENDING_BITS) - 1
        staked, standing = stake * (ending >> STANDING_BITS), ending & STANDING_MASK
        payout = staked * tables.settlement[standing, banker]
        record(table, OUTCOME, tables.outcomes[standing, banker], payout)
        profit, wagered = profit + payout, wagered + staked
    record_round(table, stake, wagered, profit, tables.row_of_kind[WAS_SPLIT])


def play_alone(alone: Alone, table: Table) -> None:
    """One round. A hand that has ended stays where it is in the graph, so the banker takes all five cards."""
    law, tables, shoe, counts = alone
    shuffle(shoe)
    reserve(shoe, table.deal)
    bankers, node = shoe.state[BANKER], tables.bankers_start
    for slot in range(RESERVED):
        node = tables.nodes[node, value_of(bankers >> 4 * slot & 15)]
    card = value_of(shoe.state[HERO] & 15)
    stake = tables.stakes[1, card] or ask(table, 0, STAKE, Stake(card, law.max_stake, shoe.packs, 0))
    checked = law.banker_checks and tables.nodes[node, STANDING] == PONTOON
    hands, endings = _play_hands(alone, table, value_of(bankers & 15) * law.banker_shows, checked)
    banker = _bankers_standing(alone, table.deal, node)
    if hands > 1:
        _settle_split(tables, table, stake, hands, endings, banker)
    else:
        score(table, stake * (endings >> STANDING_BITS) * tables.settlement[endings & STANDING_MASK, banker])
        counts[stake - 1, endings, banker] += 1
