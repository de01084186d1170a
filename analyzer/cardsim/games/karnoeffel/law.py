"""The rules of play, as pure functions that real deals and imagined ones both obey."""

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.karnoeffel.ranking import DEVIL, beaters
from cardsim.games.karnoeffel.views import Deal, Turn, partner
from cardsim.games.tricks.hands import hand_of
from cardsim.games.tricks.trick import NO_CARD, Trick, following, gather, lay, score_of
from cardsim.model.cards import Cards, make_card, only

TRICKS_TO_WIN = 3


def legal_cards(deal: Deal, trick: Trick, hand: int) -> int:
    """The cards of a hand that may be played."""
    if not (deal.devil_opens or trick.played):
        return hand & ~only(make_card(DEVIL, deal.chosen))
    return following(hand, trick) if deal.follow_suit else hand


def turn_of(deal: Deal, trick: Trick, world: Ints, history: Ints) -> Turn:
    """What the seat that is to play knows."""
    hand = hand_of(trick, world)
    return Turn(hand, Cards(legal_cards(deal, trick, hand)), trick, deal, history)


def after(deal: Deal, trick: Trick, card: int) -> Trick:
    """Play a card."""
    led = card if trick.led == NO_CARD else trick.led
    return lay(trick, card, beaters(deal.chosen, led, card), deal.follow_suit)


def take(deal: Deal, trick: Trick) -> Trick:
    """The winner of a full trick counts it."""
    return gather(trick, 1)


def tricks_of_side(trick: Trick, seat: int) -> int:
    """The tricks that a seat and its partner have taken."""
    return score_of(trick, seat) + score_of(trick, partner(seat))


def is_over(deal: Deal, trick: Trick) -> bool:
    """Whether a side has taken the pot."""
    return tricks_of_side(trick, trick.winner) == TRICKS_TO_WIN


def profit(trick: Trick, seat: int) -> int:
    """What a seat makes from a deal that is over."""
    return 2 * (tricks_of_side(trick, seat) == TRICKS_TO_WIN) - 1
