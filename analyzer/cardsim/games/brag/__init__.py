"""Brag, and what a strategy for it needs."""

from cardsim.games.brag import parts, play  # noqa: F401 (they attach themselves to the game)
from cardsim.games.brag.game import GAME
from cardsim.games.brag.hands import HandClass
from cardsim.games.brag.rules import BragRules
from cardsim.games.brag.solver.equilibrium import check_solvable
from cardsim.games.brag.solver.playing import equilibrium_move, equilibrium_table
from cardsim.games.brag.views import RETIRE, SEE, Blind, Turn

__all__ = [
    "GAME",
    "RETIRE",
    "SEE",
    "Blind",
    "BragRules",
    "HandClass",
    "Turn",
    "check_solvable",
    "equilibrium_move",
    "equilibrium_table",
]
