"""What a player of Knock Out Whist knows."""

from typing import NamedTuple

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.tricks.trick import Trick
from cardsim.model.cards import Card, Cards


class Deal(NamedTuple):
    """What is settled for this hand."""

    size: int  # the cards dealt to each
    trumps: int  # a suit
    turned: Card  # the card turned up, or NO_CARD if trumps were named
    dogs: int = 0  # the seats that have just one card, as a set. `Trick.seats` and `waiting` leave them out


class Naming(NamedTuple):
    """Which suit do you name as trumps? You will lead."""

    hand: Cards
    seat: int
    seats: int  # those who are still in, as a set


class Turn(NamedTuple):
    """Which card do you play? Answer with one of `legal`."""

    hand: Cards
    legal: Cards
    trick: Trick
    deal: Deal
    history: Ints


class Dog(NamedTuple):
    """Do you play your one card to this trick? Answer True to play it, or False to knock."""

    card: Card
    seat: int
    tricks_left: int  # after this one. You are not asked at the last
    trick: Trick
    deal: Deal
