"""Ways to play a hand."""

import numpy as np
from numpy.typing import NDArray

from cardsim import Rng, strategy
from cardsim.games.blackjack import (
    Action,
    BlackjackRules,
    Hand,
    basic_chart,
    best_move,
    best_play,
    chart_move,
)

Table = NDArray[np.float64]


@strategy(prepare=best_play)
def optimal(hand: Hand, table: Table) -> int:
    """Best play on the exact cards of the hand, solved for the table's rules. It does not count cards."""
    return best_move(table, hand)


@strategy(prepare=basic_chart)
def basic(hand: Hand, table: Table) -> int:
    """Basic strategy: the best chart by totals for the table's rules."""
    return chart_move(table, hand)


def _soft_limit(rules: BlackjackRules) -> list[int]:
    return [17 + rules.h17]


@strategy(prepare=_soft_limit)
def mimic(hand: Hand, table: Table) -> Action:
    """Play as the dealer does."""
    return Action.HIT if hand.can_hit and hand.total < (table[0] if hand.soft else 17) else Action.STAND


@strategy
def never_bust(hand: Hand) -> Action:
    """Stand on any hard 12 or more, and on soft 18."""
    return Action.HIT if hand.can_hit and hand.total < (18 if hand.soft else 12) else Action.STAND


@strategy(name="random")
def random_play(hand: Hand, rng: Rng) -> int:
    """Pick evenly among the legal moves."""
    pick = rng.integers(1 + hand.can_hit + hand.can_double + hand.can_split + hand.can_surrender)
    if hand.can_hit and pick == 1:
        return Action.HIT
    if hand.can_double and pick == 1 + hand.can_hit:
        return Action.DOUBLE
    if hand.can_split and pick == 1 + hand.can_hit + hand.can_double:
        return Action.SPLIT
    return Action.SURRENDER if pick else Action.STAND
