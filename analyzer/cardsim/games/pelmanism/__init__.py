"""Pelmanism: turn up pairs from memory."""

from cardsim.games.pelmanism import parts  # noqa: F401 (it attaches itself to the game)
from cardsim.games.pelmanism.game import GAME, MOST_CARDS, STALL, Layout, PelmanismRules
from cardsim.games.pelmanism.sightings import NOWHERE, TAKEN, UNSEEN
from cardsim.games.pelmanism.solver.tactics import best_play, pays_to_waste

__all__ = [
    "GAME",
    "MOST_CARDS",
    "NOWHERE",
    "STALL",
    "TAKEN",
    "UNSEEN",
    "Layout",
    "PelmanismRules",
    "best_play",
    "pays_to_waste",
]
