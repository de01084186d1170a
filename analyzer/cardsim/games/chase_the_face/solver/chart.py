"""The form of best play: a chance of swapping for each place, situation and card.

A *situation* is the little that matters in what a player has seen. Above all, has a chase *stopped*: does
an earlier player still hold a card that was passed to them? Then a low card is surely behind.
"""

from functools import cache

import numpy as np

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Floats
from cardsim.games.chase_the_face.rules import ChaseRules
from cardsim.games.chase_the_face.views import Turn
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


@cache
def best_chart(rules: ChaseRules) -> Floats:
    """The chance of swapping by [place, situation, card], in a round at a full table."""
    from cardsim.games.chase_the_face.solver import duel, sampled

    if rules.lives > 1:
        return best_chart(rules.changed({"lives": 1}))  # a round is solved without regard to lives
    return duel.equilibrium(rules).astype(float) if rules.players == 2 else sampled.equilibrium(rules)


def best_play(rules: ChaseRules) -> Floats:
    """Best play for a round with any number still in, as a table for `chance_of_swapping`."""
    table = np.zeros((rules.players + 1, rules.players, SITUATIONS, CARDS))
    for living in range(2, rules.players + 1):
        table[living, :living] = best_chart(rules.changed({"players": living}))
    return table


def chance_of_swapping(table: Floats, turn: Turn) -> float:
    """How often best play swaps at this turn."""
    seen = situation(turn.players, turn.place, turn.kings, turn.swapped)
    return 0.0 if turn.safe else float(table[turn.players, turn.place, seen, turn.card])
