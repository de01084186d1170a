"""Spanish 21, and what a strategy for it needs. Its views are blackjack's, so one strategy plays both."""

from cardsim.games.spanish_21.rules import PRESETS, Spanish21Rules, heading
from cardsim.games.twenty_one.casino.game import casino_game
from cardsim.games.twenty_one.casino_views import Action, Bet, Hand, Insurance, chart_move
from cardsim.games.twenty_one.counting.plays import casino_count_move as count_move
from cardsim.games.twenty_one.counting.tables import check_count, count_bets, count_insurance, count_plays
from cardsim.games.twenty_one.round.bags import HI_LO, how_many, true_count
from cardsim.games.twenty_one.solved import basic_chart, best_insurance, best_play
from cardsim.games.twenty_one.solved.lookup import best_casino_move as best_move

__all__ = [
    "GAME",
    "HI_LO",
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
    "check_count",
    "count_bets",
    "count_insurance",
    "count_move",
    "count_plays",
    "how_many",
    "true_count",
]

GAME = casino_game("spanish-21", Spanish21Rules, PRESETS, "Spanish 21")
GAME.words = GAME.words._replace(heading=heading)
