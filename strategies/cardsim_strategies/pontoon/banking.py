"""Ways to play the bank."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, Rng, strategy
from cardsim.games.pontoon import Action, Bank, best_bank, twist_chance
from cardsim_strategies.pontoon.playing import bankers_limits

Total = Annotated[int, Between(12, 21)]
Table = NDArray[np.float64]


@strategy(prepare=bankers_limits)
def rule(bank: Bank, table: Table) -> Action:
    """Stick on the total that the rules fix, whatever the punters have done."""
    return Action.STICK if bank.total >= table[int(bank.soft)] else Action.TWIST


@strategy
def watchful(
    bank: Bank, usual: Total = 17, low: Total = 16, high: Total = 18, soft: Annotated[int, Between(0, 9)] = 2
) -> Action:
    """Stick on `usual`; on `low` if the hand's last card was a twisted 4 or less, and on `high` if 6 or more.
    A soft total needs `soft` more. Twist against a trick, and on four cards that are soft.
    Against several hands, take no notice of what they did.
    """
    needed = usual
    if not bank.split and bank.hands == 1:
        if bank.trick:
            return Action.TWIST
        if bank.last_twist:
            needed = low if bank.last_twist <= 4 else high if bank.last_twist >= 6 else usual
    if bank.soft:
        needed = 22 if bank.cards == 4 else min(needed + soft, 21)
    return Action.STICK if bank.total >= needed else Action.TWIST


@strategy(prepare=best_bank)
def best_reply(bank: Bank, table: Table) -> Action:
    """The best reply to the punter's strategy, which he is taken to know."""
    return Action.TWIST if twist_chance(table, bank) else Action.STICK


@strategy(name="random")
def random_bank(bank: Bank, rng: Rng) -> int:
    """Toss a coin."""
    return rng.integers(2)
