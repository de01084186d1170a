"""Best play, as the solver finds it for the rules in use."""

import numpy as np
from numpy.typing import NDArray

from cardsim import strategy
from cardsim.games.pontoon import Hand, Stake, best_move, best_play, best_stakes


@strategy(prepare=best_play)
def optimal(hand: Hand, table: NDArray[np.float64]) -> int:
    """Best play on the exact cards of the hand, solved for the rules and the banker.

    It does not count cards.
    """
    return best_move(table, hand)


@strategy(name="optimal", prepare=best_stakes)
def optimal_stake(view: Stake, table: NDArray[np.float64]) -> int:
    """Stakes the most on a first card that wins on average, and the least on any other."""
    return int(table[view.card])
