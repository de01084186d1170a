"""Strategies for Black Maria. Join one for passing to one for play, as in `high-cards+duck`."""

from cardsim_strategies.black_maria.counting import counter
from cardsim_strategies.black_maria.defending import defender
from cardsim_strategies.black_maria.house_rules import jack_chaser, keep_the_catchers, match_player
from cardsim_strategies.black_maria.passing import (
    danger,
    high_cards,
    high_hearts,
    random_pass,
    top_spades,
    void_suit,
)
from cardsim_strategies.black_maria.playing import duck, lowest_card, random_card
from cardsim_strategies.black_maria.searching import search_card, search_pass

__all__ = [
    "counter",
    "danger",
    "defender",
    "duck",
    "high_cards",
    "high_hearts",
    "jack_chaser",
    "keep_the_catchers",
    "lowest_card",
    "match_player",
    "random_card",
    "random_pass",
    "search_card",
    "search_pass",
    "top_spades",
    "void_suit",
]
