"""Putting a punter's decisions to his strategy, with a view of just what he knows."""

from typing import NamedTuple

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one import casino_views as casino
from cardsim.games.twenty_one.decisions import BET, CASINO_PLAY, PLAY, STAKE
from cardsim.games.twenty_one.round.counts import MOST, count_of
from cardsim.games.twenty_one.round.graph import (
    ASK,
    BY_COUNT,
    CAN_STICK,
    CAN_SURRENDER,
    CAN_TWIST,
    CARDS,
    CHOSEN,
    MAX_PRICE,
    MOVE,
    PAIR,
    SOFT,
    STAKED,
    TOTAL,
)
from cardsim.games.twenty_one.round.holding import seen_from
from cardsim.games.twenty_one.round.setup import (
    ALL_ROUNDS,
    DRAWS,
    FIRST_STAKE,
    HANDS,
    HELD,
    LAST_ROUND,
    SEAT,
    SHOT,
    SHOWN_CARD,
    Law,
    Setup,
    at,
    rank_of,
)
from cardsim.games.twenty_one.round.shoe import value_of
from cardsim.games.twenty_one.views import Hand, Stake
from cardsim.model.table import Table


class Known(NamedTuple):
    """What a punter knows of a hand, beside what its node says."""

    banker: int
    packs: int
    split: int
    held: int
    seen: int
    shot: int
    first_stake: int
    draws: int
    true_count: int


def hand_view(nodes: Ints, node: int, known: Known) -> Hand:
    """The hand at a node, in Pontoon's words."""
    total, soft, cards = at(nodes, node, TOTAL), at(nodes, node, SOFT) != 0, at(nodes, node, CARDS)
    pair, price = at(nodes, node, PAIR), at(nodes, node, MAX_PRICE)
    can_stick = at(nodes, node, CAN_STICK) != 0
    banker, packs, split, held, seen, shot, first_stake, draws, count = known
    return Hand(
        total,
        soft,
        cards,
        pair,
        at(nodes, node, STAKED),
        banker,
        can_stick,
        price != 0,
        pair != 0,
        price,
        packs,
        split,
        held,
        seen,
        shot,
        first_stake,
        draws,
        count,
    )


def _casino_view(law: Law, nodes: Ints, node: int, known: Known) -> casino.Hand:
    total, soft, cards = at(nodes, node, TOTAL), at(nodes, node, SOFT) != 0, at(nodes, node, CARDS)
    pair, bets = at(nodes, node, PAIR), at(nodes, node, STAKED)
    can_hit, can_double = at(nodes, node, CAN_TWIST) != 0, at(nodes, node, MAX_PRICE) != 0
    can_surrender = at(nodes, node, CAN_SURRENDER) != 0 and (
        bets > 1 or known.banker != law.no_surrender_against
    )
    return casino.Hand(
        total,
        soft,
        cards,
        pair,
        known.banker,
        bets,
        can_hit,
        can_double,
        pair != 0,
        can_surrender,
        known.split,
        known.packs,
        known.held,
        known.seen,
        known.true_count,
    )


def after_asking(law: Law, nodes: Ints, table: Table, seat: int, node: int, known: Known) -> int:
    """Ask a punter for his move, and give the node that makes it."""
    if law.is_casino:
        return at(nodes, node, CHOSEN + CASINO_PLAY.ask(table, seat, _casino_view(law, nodes, node, known)))
    return at(nodes, node, CHOSEN + PLAY.ask(table, seat, hand_view(nodes, node, known)))


def ask_stake(
    law: Law, table: Table, seat: int, card: int, packs: int, seen: int, count: int, profits: Ints
) -> int:
    """Ask a punter for his first stake. `profits` is his row of `Setup.profits`."""
    last, profit = profits[LAST_ROUND] / law.scale, profits[ALL_ROUNDS] / law.scale
    if law.is_casino:
        return BET.ask(table, seat, casino.Bet(law.max_stake, packs, seen, last, profit, count))
    least = 0 if law.allows_sitting_out and not card else law.min_stake
    return STAKE.ask(table, seat, Stake(card, law.max_stake, packs, seen, last, profit, count, least))


def count_for(setup: Setup, table: Table, seat: int, cards: int) -> int:
    """A seat's count of some cards, by its own system."""
    return count_of(setup.tables.counters[side_of(setup.law, table, seat)], cards) if setup.law.cut else 0


def known_of(setup: Setup, table: Table, first: int, hand: int) -> Known:
    """What the punter whose hands begin at `first` knows of one of them."""
    shoe, hands = setup.shoe, setup.hands
    split = value_of(rank_of(hands, hand, 0)) if hands[first, HANDS] > 1 else 0
    seen = seen_from(shoe, hands, first, hand)
    held, shot, draws = hands[hand, HELD], hands[hand, SHOT], hands[hand, DRAWS]
    count = count_for(setup, table, hands[first, SEAT], seen + held)
    return Known(
        setup.bank[SHOWN_CARD], shoe.packs, split, held, seen, shot, hands[first, FIRST_STAKE], draws, count
    )


def place_of(law: Law, table: Table, seat: int) -> int:
    """How far a seat is to the left of the strategy under study."""
    seats = law.players + 1 if law.bank_passes else law.players
    return seat - table.you if seat >= table.you else seat - table.you + seats


def start_of(setup: Setup, table: Table, first: int, split: int) -> int:
    """Where a punter's hand begins, or one that he split. If he sits out, it is his stand-in's."""
    law, tables, hands, bank = setup.law, setup.tables, setup.hands, setup.bank
    if hands[first, FIRST_STAKE]:
        return int(tables.starts[side_of(law, table, hands[first, SEAT]), bank[SHOWN_CARD], split])
    return int(tables.stand_ins.starts[place_of(law, table, hands[first, SEAT]), bank[SHOWN_CARD], split])


def after_choosing(setup: Setup, table: Table, first: int, hand: int, node: int) -> int:
    """The node that makes a hand's next move, which may have to be asked for or looked up by the count."""
    law, tables, seat = setup.law, setup.tables, setup.hands[first, SEAT]
    move = at(tables.nodes, node, MOVE)
    if move == ASK:
        return after_asking(law, tables.nodes, table, seat, node, known_of(setup, table, first, hand))
    if move <= BY_COUNT:
        count = known_of(setup, table, first, hand).true_count
        move = tables.stand_ins.moves[place_of(law, table, seat), BY_COUNT - move, MOST + count]
        return at(tables.nodes, node, CHOSEN + move)
    return node


def side_of(law: Law, table: Table, seat: int) -> int:
    """1 for a seat of the strategy under study, and 0 for any other."""
    if law.spots == 1:
        return int(seat == table.you)
    return int(seat < law.players and (seat - table.you) % law.players < law.spots)
