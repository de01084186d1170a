"""Pontoon, and what a strategy for it needs."""

from cardsim.games.pontoon import parts  # noqa: F401 (they attach themselves to the game)
from cardsim.games.twenty_one.game import GAME
from cardsim.games.twenty_one.odds import shoot_odds
from cardsim.games.twenty_one.round.bags import HI_LO, how_many, true_count
from cardsim.games.twenty_one.rules import PontoonRules
from cardsim.games.twenty_one.solver.lookup import best_move, best_play, best_stakes
from cardsim.games.twenty_one.views import Action, FirstShoot, FourthShoot, Hand, SplitShoot, Stake

__all__ = [
    "GAME",
    "HI_LO",
    "Action",
    "FirstShoot",
    "FourthShoot",
    "Hand",
    "PontoonRules",
    "SplitShoot",
    "Stake",
    "best_move",
    "best_play",
    "best_stakes",
    "how_many",
    "shoot_odds",
    "true_count",
]
