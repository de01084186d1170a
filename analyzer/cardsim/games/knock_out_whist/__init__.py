"""Knock Out Whist, and what its strategies may use."""

from cardsim.games.knock_out_whist import advice, words  # noqa: F401 (they attach themselves to the game)
from cardsim.games.knock_out_whist.game import GAME, Deal, Dog, Naming, Turn
from cardsim.games.knock_out_whist.worlds import (
    dog_playout,
    imagine,
    imagine_dog,
    imagine_naming,
    naming_playout,
    playout,
)

__all__ = [
    "GAME",
    "Deal",
    "Dog",
    "Naming",
    "Turn",
    "dog_playout",
    "imagine",
    "imagine_dog",
    "imagine_naming",
    "naming_playout",
    "playout",
]
