"""Brag, and what a strategy for it needs."""

from cardsim.games.brag import parts  # noqa: F401 (it attaches itself to the game)
from cardsim.games.brag.coarse import worst_hands
from cardsim.games.brag.game import GAME, RETIRE, SEE, Blind, BragRules, Opening, Turn
from cardsim.games.brag.hands import HandClass
from cardsim.games.brag.solver.equilibrium import check_solvable
from cardsim.games.brag.solver.playing import equilibrium_move, equilibrium_table

__all__ = [
    "GAME",
    "RETIRE",
    "SEE",
    "Blind",
    "BragRules",
    "HandClass",
    "Opening",
    "Turn",
    "check_solvable",
    "equilibrium_move",
    "equilibrium_table",
    "worst_hands",
]
