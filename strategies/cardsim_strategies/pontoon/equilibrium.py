"""Both sides of the equilibrium: the play that no opponent can take advantage of."""

import numpy as np
from numpy.typing import NDArray

from cardsim import Rng, strategy
from cardsim.games.pontoon import (
    Action,
    Bank,
    Hand,
    Stake,
    check_hidden,
    equilibrium_bank,
    equilibrium_play,
    equilibrium_stakes,
    mixed_move,
    mixed_stake,
    twist_chance,
)

Table = NDArray[np.float64]
_TOSSES = 1 << 30


@strategy(name="equilibrium", prepare=equilibrium_play, check=check_hidden)
def disguised_play(hand: Hand, table: Table, rng: Rng) -> int:
    """The punter's side of the equilibrium, which now and then disguises a hand."""
    return mixed_move(table, hand, rng)


@strategy(name="equilibrium", prepare=equilibrium_stakes, check=check_hidden)
def disguised_stake(view: Stake, table: Table, rng: Rng) -> int:
    """Stakes the least or the most, and now and then bluffs."""
    return mixed_stake(table, view, rng)


@strategy(name="equilibrium", prepare=equilibrium_bank, check=check_hidden, memory=1)
def unexploitable_bank(bank: Bank, table: Table, rng: Rng, memory: NDArray[np.int64]) -> Action:
    """The banker's side of the equilibrium. He need not know how the punter plays."""
    if bank.cards == 2:
        memory[0] = rng.integers(_TOSSES)
    return Action.TWIST if rng.random() < twist_chance(table, bank, memory[0] / _TOSSES) else Action.STICK
