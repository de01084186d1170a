"""The rules of play, as pure functions that real deals and imagined ones both obey."""

from cardsim.compiler.primitives.bits import lowest
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.black_maria.views import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Deal, Turn, penalty, receiver
from cardsim.games.tricks.hands import HAND, PASSED, RECEIVED, hand_of
from cardsim.games.tricks.trick import (
    NO_CARD,
    Trick,
    first_trick,
    following,
    gather,
    lay,
    one_has_all,
    prefer,
    score_of,
    seat_to_play,
)
from cardsim.model.cards import CLUBS, HEARTS, PACK, Cards, above, holds, of_suit, only, suit_of

ALL_HEARTS = of_suit(PACK, HEARTS)
BREAKS_HEARTS = ALL_HEARTS | only(QUEEN_OF_SPADES)


def exchange(deal: Deal, world: Ints) -> None:
    """Hand over the cards that every seat has chosen to pass."""
    for seat in range(deal.players):
        cards = world[PASSED + seat]
        world[HAND + seat] ^= cards
        world[HAND + receiver(deal, seat)] ^= cards
        world[RECEIVED + receiver(deal, seat)] = cards


def lowest_club(deal: Deal) -> int:
    """The lowest club in play."""
    return lowest(of_suit(deal.pack, CLUBS))


def opening(deal: Deal, world: Ints) -> Trick:
    """The first trick, before its lead."""
    leader = deal.eldest
    if deal.lowest_club_opens:
        leader = 0
        for seat in range(deal.players):
            leader += seat * holds(world[HAND + seat], lowest_club(deal))
    return first_trick(only(deal.players) - 1, leader)


def legal_cards(deal: Deal, trick: Trick, hand: int) -> int:
    """The cards of a hand that may be played."""
    cards = following(hand, trick)
    if not trick.earlier:
        if deal.lowest_club_opens:
            cards = prefer(cards, only(lowest_club(deal)))
        if deal.clean_first_trick:
            cards = prefer(cards, ~deal.penalties)
    if deal.break_hearts and trick.led == NO_CARD and not trick.earlier & BREAKS_HEARTS:
        cards = prefer(cards, ~ALL_HEARTS)
    return cards


def turn_of(deal: Deal, trick: Trick, world: Ints, history: Ints) -> Turn:
    """What the seat that is to play knows."""
    seat, hand = seat_to_play(trick), hand_of(trick, world)
    legal = Cards(legal_cards(deal, trick, hand))
    return Turn(hand, legal, trick, Cards(world[PASSED + seat]), Cards(world[RECEIVED + seat]), deal, history)


def after(deal: Deal, trick: Trick, card: int) -> Trick:
    """Play a card. Only a higher card of its suit beats it."""
    return lay(trick, card, above(of_suit(PACK, suit_of(card)), card), True)


def take(deal: Deal, trick: Trick) -> Trick:
    """The winner of a full trick takes its penalties."""
    return gather(trick, penalty(deal, trick.cards), holds(trick.cards, JACK_OF_DIAMONDS))


def is_decided(deal: Deal, trick: Trick) -> bool:
    """Whether every card that counts has been taken, so that the tricks to come change nothing."""
    counting = deal.pack if deal.no_tricks else deal.penalties | (deal.jack != 0) << JACK_OF_DIAMONDS
    return not counting & ~(trick.played ^ trick.cards)


def final_penalty(deal: Deal, trick: Trick, seat: int) -> int:
    """A seat's score at the end."""
    bonus = deal.jack * (trick.prized >> seat & 1) + deal.no_tricks * (~trick.takers >> seat & 1)
    if deal.moon and one_has_all(trick):
        return penalty(deal, deal.pack) - score_of(trick, seat) + bonus
    return score_of(trick, seat) + bonus
