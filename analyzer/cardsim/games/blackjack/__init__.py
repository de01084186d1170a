"""Blackjack, and what a strategy for it needs."""

from cardsim.games.twenty_one.casino.game import casino_game
from cardsim.games.twenty_one.casino.rules import BlackjackRules
from cardsim.games.twenty_one.casino_views import Action, Bet, Hand, Insurance, chart_move
from cardsim.games.twenty_one.round.bags import how_many
from cardsim.games.twenty_one.solved import basic_chart, best_insurance, best_play
from cardsim.games.twenty_one.solver.lookup import best_casino_move as best_move

__all__ = [
    "GAME",
    "Action",
    "Bet",
    "BlackjackRules",
    "Hand",
    "Insurance",
    "basic_chart",
    "best_insurance",
    "best_move",
    "best_play",
    "chart_move",
    "how_many",
]

GAME = casino_game(
    "blackjack",
    BlackjackRules,
    {
        "standard": {},
        "las-vegas": {"h17": True, "surrender": "late", "resplit-aces": True},
        "double-deck": {"decks": 2, "h17": True},
        "single-deck": {"decks": 1, "h17": True, "blackjack-pays": "6:5"},
        "atlantic-city": {"decks": 8, "surrender": "late"},
        "european": {"hole-card": "none", "double": "9-11", "max-hands": 2},
    },
    "Blackjack",
)
