"""Pelmanism: turn up pairs from memory."""

from cardsim.games.pelmanism import parts, play  # noqa: F401 (they attach themselves to the game)
from cardsim.games.pelmanism.game import GAME
from cardsim.games.pelmanism.rules import MOST_CARDS, PelmanismRules
from cardsim.games.pelmanism.solver.tactics import best_play, pays_to_waste
from cardsim.games.pelmanism.views import NOWHERE, STALL, TAKEN, UNSEEN, Layout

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
