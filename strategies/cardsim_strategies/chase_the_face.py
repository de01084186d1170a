"""Swap rules for Chase the Face."""

from typing import Annotated

from cardsim import Between, Rng, strategy
from cardsim.games.chase_the_face import NO_CARD, Turn


@strategy(name="random")
def toss_up(turn: Turn, rng: Rng) -> bool:
    """Swaps half the time, whatever it holds."""
    return rng.integers(2) == 1


@strategy
def threshold(turn: Turn, swap_below: Annotated[int, Between(1, 13)] = 8) -> bool:
    """Swaps, or as dealer cuts, whenever the rank that it holds is below `swap-below` (ace 1, king 13)."""
    return turn.rank < swap_below


@strategy
def shrewd(turn: Turn) -> bool:
    """Never swaps a card that beats the one it was made to give up."""
    return turn.rank < 6 and not NO_CARD < turn.gave_up < turn.card
