"""Pontoon, as a game of the twenty-one family."""

from cardsim.games.pontoon.rules import PRESETS, PontoonRules
from cardsim.games.twenty_one.decisions import PONTOON_DECISIONS
from cardsim.games.twenty_one.family import family_game

GAME = family_game("pontoon", PontoonRules, PRESETS, PONTOON_DECISIONS)
