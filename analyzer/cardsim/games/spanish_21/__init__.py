"""Spanish 21, and what a strategy for it needs. Its views are blackjack's, so one strategy plays both."""

from cardsim.games.spanish_21.rules import PRESETS, Spanish21Rules
from cardsim.games.twenty_one.casino.game import casino_game
from cardsim.games.twenty_one.casino_views import Action, Bet, Hand, Insurance, chart_move
from cardsim.games.twenty_one.round.bags import how_many
from cardsim.games.twenty_one.solved import basic_chart, best_insurance, best_play
from cardsim.games.twenty_one.solver.lookup import best_casino_move as best_move

__all__ = [
    "GAME",
    "Action",
    "Bet",
    "Hand",
    "Insurance",
    "Spanish21Rules",
    "basic_chart",
    "best_insurance",
    "best_move",
    "best_play",
    "chart_move",
    "how_many",
]

GAME = casino_game("spanish-21", Spanish21Rules, PRESETS, "Spanish 21")
