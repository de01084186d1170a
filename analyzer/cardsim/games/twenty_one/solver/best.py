"""Best play against one way of banking, and against a banker who goes by the first stake too."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import PAIR
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.banking import Banker
from cardsim.games.twenty_one.solver.chances import Chances, Problem, chances_of
from cardsim.games.twenty_one.solver.flow import Moves, resplits
from cardsim.games.twenty_one.solver.tree import Tree
from cardsim.games.twenty_one.solver.walk import Play, Round, Values
from cardsim.games.twenty_one.views import SPLIT


class Best(NamedTuple):
    """Best play, with what it makes of each pair and of each first card."""

    tree: Tree
    play: Play
    splits: Floats
    first_cards: Floats


def round_of(problem: Problem, moves: Moves) -> Round:
    """The round as these moves make it."""
    chances = chances_of(problem)
    return Round(chances.tree, resplits(chances.tree, moves), problem.rules, chances)


def best_values(rules: TwentyOneRules, chances: Chances) -> tuple[Round, Values]:
    """The best moves, having tried each pair split once and split as often as the rules allow."""
    tree, never = chances.tree, np.zeros((11, chances.played.shape[2]), bool)
    played = Round(tree, never, rules, chances)
    values = played.values()
    if tree.can_resplit.any():
        once = values.splits
        played = Round(tree, never | tree.can_resplit, rules, chances)
        values = played.values()
        played = Round(tree, played.again & (values.splits > once), rules, chances)
        values = played.values()
    with_room = np.flatnonzero((tree.split > 0) & (tree.fact(PAIR) > 0))
    values.moves[with_room] = np.where(played.again[tree.split[with_room]], SPLIT, values.moves[with_room])
    return played, values


def stakes_for(rules: TwentyOneRules, first_cards: Floats) -> Ints:
    """By first card: the most where it wins on average. A stake that comes first must do for every card."""
    worth = np.full_like(first_cards, first_cards.sum()) if rules.stake_first else first_cards
    # A casino's edge is quoted for a flat bet, even where the player has it.
    return np.where((worth > 0) & (not rules.IS_CASINO), rules.max_stake, 1)


@lru_cache(maxsize=4)
def best_of(problem: Problem) -> Best:
    """Best play on the exact cards of the hand."""
    played, values = best_values(problem.rules, chances_of(problem))
    first_cards = played.first_cards(values)
    return Best(
        played.tree, Play(values.moves, stakes_for(problem.rules, first_cards)), values.splits, first_cards
    )


def best_against(rules: TwentyOneRules, banker: Banker) -> tuple[list[Best], Ints]:
    """Best play against each of a banker's bankings, and the best stake by first card."""
    bests = [best_of(Problem(rules, banking)) for banking in banker.bankings]
    if banker.levels is None:
        return bests, bests[0].play.stakes
    stakes = np.arange(1, rules.max_stake + 1)
    worth = stakes[:, None] * banker.levels[1:] @ np.array([best.first_cards for best in bests])
    if rules.stake_first:
        worth = worth.sum(axis=1, keepdims=True).repeat(11, axis=1)
    # A stake that he meets at random is never better than one of those between which he tosses.
    return bests, stakes[
        np.where(banker.levels[1:].max(axis=1, keepdims=True) == 1, worth, -np.inf).argmax(axis=0)
    ]
