"""What a player of Karnoeffel knows."""

from typing import NamedTuple

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.tricks.trick import Trick
from cardsim.model.cards import ACE, PACK, Cards, of_rank

SEATS, CARDS_EACH = 4, 5
ALL_CARDS = PACK ^ of_rank(PACK, ACE)


class Deal(NamedTuple):
    """The rules, and what the face-up cards have settled."""

    chosen: int  # a suit
    shown: int  # read by `face_up`
    follow_suit: bool
    devil_opens: bool


class Turn(NamedTuple):
    """Which card do you play? Answer with one of `legal`."""

    hand: Cards
    legal: Cards
    trick: Trick
    deal: Deal
    history: Ints


def show(seat: int, card: int) -> int:
    """A seat's part of `Deal.shown`."""
    return card << 8 * seat


def face_up(deal: Deal, seat: int) -> int:
    """The card that was dealt face up to a seat. It may have been played since."""
    return (deal.shown >> 8 * seat) & 63


def partner(seat: int) -> int:
    """The seat opposite."""
    return seat ^ 2
