"""What is approximated, and by how much. docs/games/pontoon-solver.md says how each bound was measured."""

from cardsim.games.pontoon.rules import PontoonRules


def of_a_value(rules: PontoonRules, splits: bool) -> str:
    return ""


def of_best_play(rules: PontoonRules) -> str:
    return ""
