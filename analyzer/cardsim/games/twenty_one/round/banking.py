"""The banker's turn in the plain round: what he can see, and his draws."""

from cardsim.games.twenty_one.decisions import BANK
from cardsim.games.twenty_one.round.graph import ASK, CARDS, CHOSEN, MOVE, SOFT, STAKED, STANDING, TOTAL
from cardsim.games.twenty_one.round.holding import add_card
from cardsim.games.twenty_one.round.setup import (
    BANKERS_HAND,
    DRAWS,
    FACE_DOWN,
    FIRST_STAKE,
    HANDS,
    HELD,
    HOLDER,
    MOST_HANDS,
    NODE,
    SHOWN_CARD,
    SIZE,
    Setup,
    at,
    rank_of,
)
from cardsim.games.twenty_one.round.shoe import BANKER, SEEN, draw, is_empty, value_of
from cardsim.games.twenty_one.round.signals import BUYS, TWISTED, field, last_twist, signal_of
from cardsim.games.twenty_one.standings import BUST, PONTOON, TRICK
from cardsim.games.twenty_one.views import SHOWN_FIELDS, STICK, Bank, Shown, shown_hand
from cardsim.model.table import Table


def _shown(setup: Setup, first: int, hand: int) -> Shown:
    nodes, hands = setup.tables.nodes, setup.hands
    node, signal = hands[hand, NODE], signal_of(hands[hand, DRAWS], 0)
    return Shown(
        hands[hand, SIZE],
        at(nodes, node, STANDING) == TRICK,
        hands[first, FIRST_STAKE],
        at(nodes, node, STAKED),
        field(signal, BUYS),
        field(signal, TWISTED),
        last_twist(signal),
        value_of(rank_of(hands, hand, 0)) if hands[first, HANDS] > 1 else 0,
        hands[hand, DRAWS],
    )


def _list_hands(setup: Setup) -> tuple[int, int]:
    """List the hands to beat in `setup.shown`. Give their number, and the first with the most at stake."""
    count = heaviest = most = 0
    for first in range(0, setup.law.players * MOST_HANDS, MOST_HANDS):
        for hand in range(first, first + setup.hands[first, HANDS]):
            if BUST < at(setup.tables.nodes, setup.hands[hand, NODE], STANDING) < PONTOON:
                seen, facts = _shown(setup, first, hand), setup.shown[SHOWN_FIELDS * count :]
                facts[0], facts[1], facts[2], facts[3] = seen.cards, seen.trick, seen.first_stake, seen.stake
                facts[4], facts[5], facts[6] = seen.bought, seen.twisted, seen.last_twist
                facts[7], facts[8] = seen.split, seen.draws
                if seen.first_stake * seen.stake > most:
                    heaviest, most = count, seen.first_stake * seen.stake
                count += 1
    return count, heaviest


def _view(setup: Setup, node: int, count: int, heaviest: int) -> Bank:
    nodes, rival = setup.tables.nodes, shown_hand(setup.shown, heaviest)
    held, face_down = setup.hands[BANKERS_HAND, HELD], setup.hands[BANKERS_HAND, FACE_DOWN]
    return Bank(
        at(nodes, node, TOTAL),
        at(nodes, node, SOFT) != 0,
        at(nodes, node, CARDS),
        held,
        setup.bank[SHOWN_CARD],
        rival.cards,
        rival.trick,
        rival.first_stake,
        rival.stake,
        rival.bought,
        rival.twisted,
        rival.last_twist,
        rival.split,
        rival.draws,
        count,
        setup.shown[: SHOWN_FIELDS * count],
        setup.shoe.packs,
        setup.shoe.state[SEEN] - held + face_down,
    )


def play_banker(setup: Setup, table: Table, node: int) -> int:
    """Play the banker's hand from a node, and give the node where it ends."""
    nodes, count, heaviest = setup.tables.nodes, 0, 0
    while True:
        if at(nodes, node, MOVE) == ASK:
            if not count:
                count, heaviest = _list_hands(setup)
            move = BANK.ask(table, setup.bank[HOLDER], _view(setup, node, count, heaviest))
            node = at(nodes, node, CHOSEN + move)
        if at(nodes, node, MOVE) == STICK or is_empty(setup.shoe):
            return node
        rank = draw(setup.shoe, table.chance, BANKER)
        add_card(setup.hands, BANKERS_HAND, rank)
        node = at(nodes, node, value_of(rank))
