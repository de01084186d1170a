"""Best play as a table that a strategy can look a turn up in. Importing this solves nothing."""

from functools import cache

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.chase_the_face.game import ChaseRules, Turn
from cardsim.games.chase_the_face.solver.chart import CARDS, SITUATIONS, situation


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
