"""Following suit and taking tricks. A `Trick` is a value: laying a card on one makes the next."""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.bits import count, lowest
from cardsim.compiler.primitives.pointers import natural
from cardsim.compiler.primitives.rng import Ints
from cardsim.model.cards import PACK, Card, Cards, above, of_suit, only, suit_of

NO_CARD = -1
NO_SUIT = -1
MOST_SEATS = 8
_SCORE_BITS = 9  # for each seat, in `Trick.scores`

History = Ints  # every card played so far, in order, each entered by `move_of`


class Trick(NamedTuple):
    """The trick being played, and what the earlier ones showed. Everybody at the table knows all of it."""

    seats: int  # the seats that are playing, as a set
    seat: int  # whose turn it is
    waiting: int  # how many have yet to play to it, this seat included
    led: Card  # the card led, or NO_CARD
    best: Card  # the card that is winning, or NO_CARD
    winner: int  # the seat that played it
    beaters: Cards  # the cards that would beat it
    cards: Cards  # the cards in this trick
    played: Cards  # the cards in this trick and all the earlier ones
    voids: int  # read by `void_suits`
    scores: int  # read by `score_of`
    takers: int = 0  # the seats that have taken a trick, as a set
    prized: int = 0  # those that have taken a card with a bonus, such as the J♦ of Hearts
    # The cards of the earlier tricks. A follower's choices then wait for no card but the lead, so the
    # processor can work on several at once.
    earlier: int = 0


def first_trick(seats: int, leader: int) -> Trick:
    """An empty trick at the start of play. `seats` has a bit for each seat that plays, of the first eight."""
    return _unled(seats, leader, 0, 0, 0, 0, 0)


def _unled(seats: int, leader: int, played: int, voids: int, scores: int, takers: int, prized: int) -> Trick:
    return Trick(
        seats=seats,
        seat=leader,
        waiting=count(seats),
        led=Card(NO_CARD),
        best=Card(NO_CARD),
        winner=leader,
        beaters=Cards(PACK),
        cards=Cards(0),
        played=Cards(played),
        voids=voids,
        scores=scores,
        takers=takers,
        prized=prized,
        earlier=played,
    )


def seat_after(trick: Trick, seat: int) -> int:
    """The next seat to the left that is playing."""
    twice_round = trick.seats | trick.seats << MOST_SEATS
    return natural(lowest(twice_round & -(2 << seat))) & (MOST_SEATS - 1)


def void_suits(trick: Trick, seat: int) -> int:
    """The suits, as a set, that a seat has shown it lacks by not following."""
    return (trick.voids >> 4 * seat) & 15


def score_of(trick: Trick, seat: int) -> int:
    """What a seat has taken so far: penalty points in Black Maria, and tricks in the other games."""
    return (trick.scores >> _SCORE_BITS * seat) & ((1 << _SCORE_BITS) - 1)


def prefer(cards: int, wanted: int) -> int:
    """Those of the cards that are wanted, or all of them if none is."""
    both = cards & wanted
    return both if both else cards


def following(hand: int, trick: Trick) -> int:
    """The cards that may be played by one who must follow suit."""
    return hand if trick.led == NO_CARD else prefer(hand, of_suit(PACK, suit_of(trick.led)))


def lay(trick: Trick, card: int, beaters: int, must_follow: bool) -> Trick:
    """The trick with one more card. `beaters` are the cards that would beat this one, if it is winning."""
    led = natural(card) if trick.led == NO_CARD else trick.led
    wins = -((trick.beaters >> card) & 1)  # a mask, because a branch here is a coin toss to the processor
    shows_void = must_follow & (suit_of(card) != suit_of(led))
    return Trick(
        seats=trick.seats,
        seat=seat_after(trick, trick.seat),
        waiting=trick.waiting - 1,
        led=Card(led),
        best=Card(_either(wins, card, trick.best)),
        winner=_either(wins, trick.seat, trick.winner),
        beaters=trick.beaters & (beaters | ~wins),
        cards=trick.cards | only(card),
        played=trick.played | only(card),
        voids=trick.voids | shows_void << (4 * trick.seat + suit_of(led)),
        scores=trick.scores,
        takers=trick.takers,
        prized=trick.prized,
        earlier=trick.earlier,
    )


def _either(mask: int, if_set: int, if_clear: int) -> int:
    """One number or the other, by a mask of all ones or all zeros."""
    return if_clear ^ (mask & (if_clear ^ if_set))


def play_card(trick: Trick, card: int, trumps: int = NO_SUIT) -> Trick:
    """The trick with one more card, by the usual rule: the top trump wins, or else the top of the suit led.

    >>> from cardsim.cards import HEARTS, make_card
    >>> trick = first_trick(0b11, 0)  # seats 0 and 1 play, and 0 leads
    >>> trick = play_card(play_card(trick, make_card(14, 0), HEARTS), make_card(2, HEARTS), HEARTS)
    >>> score_of(gather(trick, 1), 1)
    1
    """
    suit = of_suit(PACK, suit_of(card))
    ruffs = 0 if trumps == NO_SUIT else of_suit(PACK & ~suit, trumps)
    return lay(trick, card, above(suit, card) | ruffs, True)


def gather(trick: Trick, worth: int, has_prize: bool = False) -> Trick:
    """Score a full trick for its winner, who leads to the next."""
    scores = trick.scores + (worth << _SCORE_BITS * trick.winner)
    takers = trick.takers | only(trick.winner)
    prized = trick.prized | only(trick.winner) if has_prize else trick.prized
    return _unled(trick.seats, trick.winner, trick.played, trick.voids, scores, takers, prized)


def with_turn(trick: Trick, seat: int, waiting: int) -> Trick:
    """The same trick, when it is another seat's turn."""
    return Trick(
        seats=trick.seats,
        seat=seat,
        waiting=waiting,
        led=trick.led,
        best=trick.best,
        winner=trick.winner,
        beaters=trick.beaters,
        cards=trick.cards,
        played=trick.played,
        voids=trick.voids,
        scores=trick.scores,
        takers=trick.takers,
        prized=trick.prized,
        earlier=trick.earlier,
    )


def new_history() -> History:
    """Room for the cards of one deal. No set of cards can count past its end, so no index needs testing."""
    return np.empty(65, np.int64)


def move_of(seat: int, card: int) -> int:
    """An entry of a history."""
    return seat << 6 | card


def seat_at(history: History, index: int) -> int:
    """Who played the card at this place in a history."""
    return int(history[index] >> 6)


def card_at(history: History, index: int) -> int:
    """The card at this place in a history."""
    return int(history[index] & 63)
