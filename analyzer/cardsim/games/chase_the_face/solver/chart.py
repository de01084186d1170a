"""The form of best play: a chance of swapping for each place, situation and card.

A *situation* is the little that matters in what a player has seen. Above all, has a chase *stopped*: does
an earlier player still hold a card that was passed to them? Then a low card is surely behind.
"""

from cardsim.compiler.primitives.bits import count
from cardsim.model.cards import KING, holds, make_card

CARDS = make_card(KING, 0)  # every card that has a choice is below this
SITUATIONS = 4
OWN, PASSED, STOPPED, AMONG_KINGS = range(SITUATIONS)


def situation(players: int, place: int, kings: int, swapped: int) -> int:
    """The situation of the player at a place."""
    if count(kings) == players - 1:
        return AMONG_KINGS
    passed = holds(swapped << 1, place)
    chases = count(swapped & ~(swapped >> 1))  # each run of swaps carries one card along
    return STOPPED if chases > passed else PASSED if passed else OWN


def situations_at(place: int) -> range:
    """The situations that can arise at a place, but for AMONG_KINGS. Each needs one more player behind."""
    return range(min(place, STOPPED) + 1)
