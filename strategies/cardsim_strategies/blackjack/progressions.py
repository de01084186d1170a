"""Betting systems that go by the last result. None changes the edge; each changes how an evening feels."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, ForbiddenError, strategy
from cardsim.games.blackjack import Bet, BlackjackRules

Memory = NDArray[np.int64]  # its one entry is the last bet, or 0 before the first


def _needs_a_sitting(rules: BlackjackRules) -> None:
    if not rules.in_sittings:
        raise ForbiddenError("A progression needs rounds that follow one another. Add --set sitting=100.")


@strategy(check=_needs_a_sitting, memory=1)
def martingale(view: Bet, memory: Memory) -> int:
    """Double the bet after a loss, up to the table's limit, and go back to 1 after a win."""
    bet = 1 if view.last > 0 else 2 * memory[0] if view.last < 0 else max(memory[0], 1)
    memory[0] = min(bet, view.max_bet)
    return int(memory[0])


@strategy(check=_needs_a_sitting, memory=1)
def paroli(view: Bet, memory: Memory, wins: Annotated[int, Between(2, 9)] = 3) -> int:
    """Double the bet after a win, and go back to 1 after a loss or after so many `wins` in a row."""
    bet = 2 * memory[0] if view.last > 0 else 1 if view.last < 0 else max(memory[0], 1)
    memory[0] = bet if bet < 2**wins and bet <= view.max_bet else 1
    return int(memory[0])


@strategy(check=_needs_a_sitting, memory=1)
def dalembert(view: Bet, memory: Memory) -> int:
    """Bet one more after a loss, and one less after a win."""
    change = 1 if view.last < 0 else -1 if view.last > 0 else 0
    memory[0] = min(max(memory[0] + change, 1), view.max_bet)
    return int(memory[0])
