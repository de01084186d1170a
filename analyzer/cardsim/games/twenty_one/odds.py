"""The chance that a hand beats the banker's, for deciding on shoot bets."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.twenty_one.round.graph import (
    ASK,
    CARDS,
    CHOSEN,
    MOVE,
    NOWHERE,
    SOFT,
    STAKED,
    STANDING,
    TOTAL,
    banker_graph,
    rules_graph,
)
from cardsim.games.twenty_one.round.settlement import winnings
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.standings import BANKERS_STANDINGS, PONTOON, STANDINGS
from cardsim.games.twenty_one.views import SPLIT, STICK, TWIST

_CHANCES = np.array([1] * 9 + [4]) / 13


def _bankers_endings(rules: TwentyOneRules) -> Floats:
    """[banker's card, or 0 if unknown; standing]: how the banker ends, before any check."""
    nodes, starts, _ = banker_graph(rules)

    @cache
    def endings(node: int) -> Any:
        if nodes[node, MOVE] == STICK:
            return np.eye(BANKERS_STANDINGS)[nodes[node, STANDING]]
        return _CHANCES @ np.array([endings(after) for after in nodes[node, 1:11]])

    return np.array([endings(node) for node in (starts[0, 0], *nodes[starts[0, 0], 1:11])])


@lru_cache(maxsize=16)
def shoot_odds(rules: TwentyOneRules) -> Floats:
    """[banker's card or 0, situation, index]: the chance of winning a shoot bet.

    Situation 0 is a first card and 1 a split card, indexed by its value. Situation `2 + 2 * buying + soft` is
    a hand about to take its fourth card, indexed by its total. These are approximate: the shoe is taken as
    infinite, and the hand as played for the most profit on its stake, without splitting.
    """
    nodes, starts, _ = rules_graph(rules)
    banker = _bankers_endings(rules)
    unchecked = np.ones(len(banker))
    if rules.banker_checks:
        unchecked -= banker[:, PONTOON]
        banker[:, PONTOON] = 0
    banker /= unchecked[:, None]
    profits, wins = winnings(rules) @ banker.T, np.tri(STANDINGS, BANKERS_STANDINGS, k=-1) @ banker.T

    @cache
    def worth(node: int) -> Any:
        """[profit or chance of winning, banker's card]"""
        facts = nodes[node]
        if facts[MOVE] == STICK:
            return np.array([profits[facts[STAKED], facts[STANDING]], wins[facts[STANDING]]])
        if facts[MOVE] != ASK:
            return np.tensordot(_CHANCES, [worth(after) for after in facts[1:11]], 1)
        choices = np.array([worth(after) for after in facts[CHOSEN : CHOSEN + SPLIT] if after != NOWHERE])
        return np.take_along_axis(choices, choices[:, :1].argmax(0, keepdims=True), 0)[0]

    odds = np.ones((11, 6, 22))
    for value in range(1, 11):
        first, split = nodes[starts[0, 0], value], starts[0, value]
        shown = (unchecked * worth(first)[1])[1:] @ _CHANCES
        odds[:, 0, value] = shown if rules.banker_shows else unchecked[0] * worth(first)[1, 0]
        odds[:, 1, value] = worth(split)[1]
    for node in np.flatnonzero((nodes[:, CARDS] == 3) & (nodes[:, MOVE] >= TWIST)):
        # Hands of one total differ in what they may still buy. Take the least of their chances.
        if_hard = 2 if nodes[node, MOVE] == TWIST else 4
        cell = odds[:, if_hard + nodes[node, SOFT], nodes[node, TOTAL]]
        np.minimum(cell, worth(node)[1], out=cell)
    return odds
