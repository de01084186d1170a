"""Moving the cards of a round, and finding who loses it. The kernel and the solvers share these rules.

`cards` holds a card for each place, from 0 on the dealer's left, and then the card that the dealer would
cut. So cutting is just swapping with the next place. A set of places is an integer with a bit for each.
"""

from typing import NamedTuple

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.chase_the_face.rules import ChaseRules
from cardsim.games.chase_the_face.views import NO_CARD
from cardsim.model.cards import KING, holds, only, rank_of


class Showdown(NamedTuple):
    """The rules that settle a round, in a form that compiles."""

    suits_count: bool
    all_who_tie_lose: bool
    cut_king_is_void: bool
    cut_king_loses: bool


def showdown_of(rules: ChaseRules) -> Showdown:
    """How these rules settle a round."""
    return Showdown(
        rules.ties == "suit", rules.ties == "all", rules.cut_king == "void", rules.cut_king == "loses"
    )


def kings_shown(cards: Ints, players: int) -> int:
    """The places that were dealt a king."""
    kings = 0
    for place in range(players):
        kings |= (rank_of(cards[place]) == KING) << place
    return kings


def may_swap(kings: int, place: int) -> bool:
    """A king stays where it is, so neither its holder nor the player before has a choice."""
    return not holds(kings | kings >> 1, place)


def is_safe(showdown: Showdown, card: int, gave_up: int) -> bool:
    """Whether a card beats the one given up for it, which stays with the player before."""
    if showdown.suits_count:
        return (gave_up != NO_CARD) & (card > gave_up)
    return (gave_up != NO_CARD) & (rank_of(card) >= rank_of(gave_up) + showdown.all_who_tie_lose)


def exchange(cards: Ints, place: int, swaps: int) -> None:
    """Swap with the next place if `swaps` is 1. No branch, for the processor could not predict it."""
    change = (cards[place] ^ cards[place + 1]) * swaps
    cards[place] ^= change
    cards[place + 1] ^= change


def losers(showdown: Showdown, cards: Ints, players: int, swapped: int) -> int:
    """The places that lose a round, once all have had their turn."""
    dealer = players - 1
    if holds(swapped, dealer) & (rank_of(cards[dealer]) == KING):
        if showdown.cut_king_loses:
            return only(dealer)
        exchange(cards, dealer, showdown.cut_king_is_void)

    lowest = cards[0]
    for place in range(1, players):
        lowest = min(lowest, cards[place])
    highest_to_lose = lowest if showdown.suits_count else lowest | 3  # the spade of its rank
    lost = 0
    for place in range(players):
        lost |= (cards[place] <= highest_to_lose) << place
    return lost if showdown.all_who_tie_lose else lost & -lost  # the lowest bit is the first place
