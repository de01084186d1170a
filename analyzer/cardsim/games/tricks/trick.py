"""Following suit and taking tricks. A `Trick` is a value: laying a card on one makes the next."""

from typing import NamedTuple

from cardsim.compiler.primitives.bits import count, lowest
from cardsim.compiler.primitives.pointers import natural
from cardsim.compiler.primitives.rng import Ints
from cardsim.model.cards import PACK, Card, Cards, of_suit, only, suit_of

NO_CARD = NO_SUIT = -1
MOST_SEATS = 8
_SCORE_BITS = 9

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
    return _unled(seats, leader, 0, (0, 0, 0, 0))


def _unled(seats: int, leader: int, played: int, past: tuple[int, int, int, int]) -> Trick:
    blank, (voids, scores, takers, prized) = Card(NO_CARD), past
    return Trick(
        seats,
        leader,
        count(seats),
        blank,
        blank,
        leader,
        Cards(PACK),
        Cards(0),
        Cards(played),
        voids,
        scores,
        takers,
        prized,
        played,
    )


def seat_to_play(trick: Trick) -> int:
    """`trick.seat`, as an index: the mask spares compiled code a test for a negative one."""
    return trick.seat & (MOST_SEATS - 1)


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


def one_has_all(trick: Trick) -> bool:
    """Whether just one seat has scored."""
    first = lowest(trick.scores | 1 << 62) // _SCORE_BITS
    return trick.scores >> _SCORE_BITS * first < 1 << _SCORE_BITS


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
        trick.seats,
        seat_after(trick, trick.seat),
        trick.waiting - 1,
        Card(led),
        Card(trick.best ^ (wins & (trick.best ^ card))),
        trick.winner ^ (wins & (trick.winner ^ trick.seat)),
        trick.beaters & (beaters | ~wins),
        trick.cards | only(card),
        trick.played | only(card),
        trick.voids | shows_void << (4 * trick.seat + suit_of(led)),
        trick.scores,
        trick.takers,
        trick.prized,
        trick.earlier,
    )


def play_card(trick: Trick, card: int, trumps: int = NO_SUIT) -> Trick:
    """The trick with one more card, by the usual rule: the top trump wins, or else the top of the suit led.

    >>> from cardsim.cards import HEARTS, make_card
    >>> trick = first_trick(0b11, 0)  # seats 0 and 1 play, and 0 leads
    >>> trick = play_card(play_card(trick, make_card(14, 0), HEARTS), make_card(2, HEARTS), HEARTS)
    >>> score_of(gather(trick, 1), 1)
    1
    """
    higher = of_suit(PACK, suit_of(card)) & -(2 << card)
    return lay(
        trick, card, higher if trumps in (NO_SUIT, suit_of(card)) else higher | of_suit(PACK, trumps), True
    )


def gather(trick: Trick, worth: int, has_prize: bool = False) -> Trick:
    """Score a full trick for its winner, who leads to the next."""
    scores = trick.scores + (worth << _SCORE_BITS * trick.winner)
    takers, prized = trick.takers | only(trick.winner), trick.prized | has_prize << trick.winner
    return _unled(trick.seats, trick.winner, trick.played, (trick.voids, scores, takers, prized))


def with_turn(trick: Trick, seat: int, waiting: int) -> Trick:
    """The same trick, when it is another seat's turn."""
    seats, _, _, led, best, winner, beaters, cards, played, voids, scores, takers, prized, earlier = trick
    return Trick(
        seats,
        seat,
        waiting,
        led,
        best,
        winner,
        beaters,
        cards,
        played,
        voids,
        scores,
        takers,
        prized,
        earlier,
    )


def move_of(seat: int, card: int) -> int:
    """An entry of a history."""
    return seat << 6 | card


def seat_at(history: Ints, index: int) -> int:
    """Who played the card at this place in a history."""
    return int(history[index] >> 6)


def card_at(history: Ints, index: int) -> int:
    """The card at this place in a history."""
    return int(history[index] & 63)
