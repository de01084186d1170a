"""The hands on the table: their cards, what has been shown of them, and their shoot bets."""

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one.round import story
from cardsim.games.twenty_one.round.bags import bag_of
from cardsim.games.twenty_one.round.graph import (
    MAX_PRICE,
    MOVE,
    PAIRED,
)
from cardsim.games.twenty_one.round.setup import (
    DRAWS,
    FACE_DOWN,
    HANDS,
    HELD,
    KITTY,
    OPEN_SHOTS,
    RANKS,
    SHOT,
    SIZE,
    Setup,
    Tables,
    at,
    rank_of,
)
from cardsim.games.twenty_one.round.shoe import SEEN, Shoe, put_under, show, value_of
from cardsim.games.twenty_one.round.signals import BOUGHT
from cardsim.games.twenty_one.rules import MOST_SHOT
from cardsim.games.twenty_one.views import BUY, TWIST


def add_card(hands: Ints, hand: int, rank: int) -> None:
    """A card goes to a hand, face down."""
    hands[hand, RANKS + hands[hand, SIZE]] = rank
    hands[hand, SIZE] += 1
    hands[hand, HELD] += bag_of(value_of(rank))
    hands[hand, FACE_DOWN] += bag_of(value_of(rank))


def start_hand(hands: Ints, hand: int, rank: int, face_down: bool) -> None:
    """A hand begins again with one card."""
    hands[hand, RANKS] = rank
    hands[hand, SIZE] = 1
    hands[hand, HELD] = bag_of(value_of(rank))
    hands[hand, FACE_DOWN] = hands[hand, HELD] if face_down else 0
    hands[hand, DRAWS] = 0


def turn_up(shoe: Shoe, hands: Ints, hand: int, cards: int) -> None:
    """Show some of a hand's face-down cards."""
    show(shoe, cards)
    hands[hand, FACE_DOWN] -= cards


def turn_up_all(shoe: Shoe, hands: Ints, hand: int) -> None:
    """Show a whole hand."""
    turn_up(shoe, hands, hand, hands[hand, FACE_DOWN])


def throw_in(shoe: Shoe, hands: Ints, hand: int) -> None:
    """Show a hand, and put it under the pack in the order that it was dealt."""
    turn_up_all(shoe, hands, hand)
    if shoe.may_run_out:
        for card in range(hands[hand, SIZE]):
            put_under(shoe, rank_of(hands, hand, card))


def seen_from(shoe: Shoe, hands: Ints, first: int, hand: int) -> int:
    """The cards outside a hand that its punter has seen: the shown ones, and those of his earlier hands."""
    seen = shoe.state[SEEN] - hands[hand, HELD]
    for own in range(first, hand + 1):
        seen += hands[own, FACE_DOWN]
    return int(seen)


def draw_made(nodes: Ints, node: int, value: int) -> int:
    """What the banker sees of the draw at a node: the card's value if it is twisted, or else its price."""
    move = at(nodes, node, MOVE)
    return value if move == TWIST else BOUGHT + (1 if move == BUY else at(nodes, node, MAX_PRICE))


def room_to_shoot(bank: Ints) -> int:
    """The most that may be shot now."""
    return int(min(bank[KITTY] - bank[OPEN_SHOTS], MOST_SHOT))


def shoot(hands: Ints, bank: Ints, hand: int, units: int) -> None:
    """Place a shoot bet."""
    story.shoots(hands, hand, units)
    hands[hand, SHOT] += units
    bank[OPEN_SHOTS] += units


def is_pair(tables: Tables, rank: int, other: int) -> bool:
    """Whether the rules let these two cards be split."""
    return bool((tables.pair_classes[rank] == tables.pair_classes[other]) & (tables.pair_classes[rank] != 0))


def second_card(setup: Setup, first: int, hand: int) -> int:
    """The column that a hand's second card leads on by."""
    rank, other = rank_of(setup.hands, hand, 0), rank_of(setup.hands, hand, 1)
    has_room = setup.hands[first, HANDS] < setup.law.most_hands
    return PAIRED if is_pair(setup.tables, rank, other) & has_room else value_of(other)
