"""The banker's best play against several hands at once, taking the pack to be infinite."""

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.twenty_one.standings import BUST, TRICK


def twisting_pays(owed: Floats, hard: int, soft: bool, cards: int, trick_cards: int) -> bool:
    """Whether he pays less by twisting. `owed` is what he would pay from each standing.

    `trick_cards` is 0 where there are no tricks, and then the number of his cards is of no account.
    """
    layers = max(trick_cards - cards, 1)
    least = np.empty((22, 2, layers))  # [hard total, soft, cards drawn]: what he pays from there on
    twisting = 0.0
    for total in range(21, hard - 1, -1):
        for has_ace in range(2 if total <= 11 else 1):
            for drawn in range(min(layers, total - hard + 1)):
                twisting, after = 0.0, drawn + (trick_cards > 0)
                for value in range(1, 11):
                    if total + value > 21 or after == layers:
                        pays = owed[BUST if total + value > 21 else TRICK]
                    else:
                        pays = least[
                            total + value, int((has_ace or value == 1) and total + value <= 11), after
                        ]
                    twisting += pays * (4 if value == 10 else 1) / 13
                if total == hard and has_ace == soft:
                    return bool(twisting < owed[total + 10 * has_ace] - 1e-12)
                least[total, has_ace, drawn] = min(twisting, owed[total + 10 * has_ace])
    return False
