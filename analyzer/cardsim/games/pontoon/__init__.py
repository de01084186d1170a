"""Pontoon, and what a strategy for it needs."""

from cardsim.games.pontoon import parts  # noqa: F401 (they attach themselves to the game)
from cardsim.games.pontoon.game import GAME
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.twenty_one.counting.plays import count_move
from cardsim.games.twenty_one.counting.tables import check_count, count_bets, count_plays
from cardsim.games.twenty_one.odds import shoot_odds
from cardsim.games.twenty_one.round.bags import HI_LO, how_many, true_count
from cardsim.games.twenty_one.solved import (
    best_bank,
    best_play,
    best_stakes,
    check_hidden,
    equilibrium_bank,
    equilibrium_play,
    equilibrium_stakes,
)
from cardsim.games.twenty_one.solved.lookup import best_move, mixed_move, mixed_stake, twist_chance
from cardsim.games.twenty_one.views import (
    Action,
    Bank,
    FirstShoot,
    FourthShoot,
    Hand,
    Kitty,
    Shown,
    SplitShoot,
    Stake,
    draw_of,
    shown_hand,
)

__all__ = [
    "GAME",
    "HI_LO",
    "Action",
    "Bank",
    "FirstShoot",
    "FourthShoot",
    "Hand",
    "Kitty",
    "PontoonRules",
    "Shown",
    "SplitShoot",
    "Stake",
    "best_bank",
    "best_move",
    "best_play",
    "best_stakes",
    "check_count",
    "check_hidden",
    "count_bets",
    "count_move",
    "count_plays",
    "draw_of",
    "equilibrium_bank",
    "equilibrium_play",
    "equilibrium_stakes",
    "how_many",
    "mixed_move",
    "mixed_stake",
    "shoot_odds",
    "shown_hand",
    "true_count",
    "twist_chance",
]
