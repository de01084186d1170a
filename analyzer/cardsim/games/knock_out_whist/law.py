"""The rules of play, as pure functions that real hands and imagined ones both obey."""

from cardsim.compiler.primitives.bits import count, lowest
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.knock_out_whist.views import Deal, Turn
from cardsim.games.tricks.hands import hand_of
from cardsim.games.tricks.trick import Trick, following, gather, lay, score_of, seat_after, with_turn
from cardsim.model.cards import PACK, Cards, above, holds, of_suit, only, suit_of


def legal_cards(deal: Deal, trick: Trick, hand: int) -> int:
    """The cards of a hand that may be played."""
    return following(hand, trick)


def turn_of(deal: Deal, trick: Trick, world: Ints, history: Ints) -> Turn:
    """What the seat that is to play knows."""
    hand = hand_of(trick, world)
    return Turn(hand, Cards(legal_cards(deal, trick, hand)), trick, deal, history)


def after(deal: Deal, trick: Trick, card: int) -> Trick:
    """Play a card. A higher card of its suit beats it, and so does a trump if it is not one."""
    suit = of_suit(PACK, suit_of(card))
    return lay(trick, card, above(suit, card) | of_suit(~suit, deal.trumps), True)


def take(deal: Deal, trick: Trick) -> Trick:
    """The winner of a full trick counts it. If that is a dog, the next full player is to play."""
    taken = gather(trick, 1)
    if holds(deal.dogs, trick.winner):
        return with_turn(taken, seat_after(trick, trick.winner), taken.waiting)
    return taken


def after_dog(deal: Deal, trick: Trick, seat: int, card: int) -> Trick:
    """A dog plays, between the full players' turns."""
    return after(deal, with_turn(trick, seat, trick.waiting + 1), card)


def is_over(deal: Deal, trick: Trick) -> bool:
    """Whether every trick of the hand has been taken."""
    return count(trick.played ^ trick.cards) >= deal.size * count(trick.seats)


def standings(trick: Trick, dogs: int = 0) -> tuple[int, int]:
    """At the end of a hand: the seats that stay in, and those that took most tricks."""
    seats = trick.seats | dogs
    survivors = best = most = 0
    while seats:
        seat = lowest(seats)
        seats ^= only(seat)
        tricks = score_of(trick, seat)
        survivors |= (tricks > 0) << seat
        best = best * (tricks <= most) | (tricks >= most) << seat
        most = max(most, tricks)
    return survivors, best
