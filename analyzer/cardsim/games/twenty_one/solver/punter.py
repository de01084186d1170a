"""A punter's strategy in a form that can be laid over any tree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import MOVE, NOWHERE, PAIRED, STANDING, Graph
from cardsim.games.twenty_one.round.signals import BLIND, Sight, joined
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.banking import Banker
from cardsim.games.twenty_one.solver.best import best_against
from cardsim.games.twenty_one.solver.chances import Problem, tree_of
from cardsim.games.twenty_one.solver.flow import Moves
from cardsim.games.twenty_one.solver.tree import Tree, counterparts
from cardsim.games.twenty_one.solver.walk import Play
from cardsim.games.twenty_one.standings import RESCUED, SURRENDERED
from cardsim.games.twenty_one.views import BUY, BUY_MAX, STICK, SURRENDER, TWIST


@dataclass(frozen=True, eq=False)
class Punter:
    """`moves(tree, first stake)` needs a tree that sees at least `sight`."""

    staking: Mapping[int, Floats]  # by first stake: its chance on each first card
    moves: Callable[[Tree, int], Moves]
    sight: Sight = BLIND
    insures: Ints | None = None  # [first card, second card]


def staking_of(stakes: Ints) -> dict[int, Floats]:
    """`Punter.staking`, from the stake on each first card."""
    return {stake: 1.0 * (stakes == stake) for stake in sorted(set(stakes[1:].tolist()))}


def follow(plan: Graph, bankers: range, tree: Tree) -> Ints:
    """The moves of a tabulated strategy. A hand that it never reaches sticks."""
    at = np.full((len(tree.state), len(bankers)), NOWHERE)
    at[tree.roots] = np.transpose([tree.deals.places(plan, banker) for banker in bankers])
    moves = np.zeros_like(at)
    for layer in tree.layers:
        made, standing = plan.nodes[at[layer], MOVE].clip(STICK), plan.nodes[at[layer], STANDING]
        made[(standing == SURRENDERED) | (standing == RESCUED)] = SURRENDER
        moves[layer] = made = np.where((made == BUY_MAX) & ~tree.legal[BUY_MAX, layer, None], BUY, made)
        hand, banker = np.nonzero((made >= TWIST) & (made <= BUY_MAX))
        hand += layer.start
        children = tree.children[moves[hand, banker] - TWIST, :, hand]
        at[children, banker[:, None]] = plan.nodes[at[hand, banker], 1:PAIRED]
    return moves


def _moved(
    solved: Sequence[tuple[Tree, Moves]], level: Callable[[int], int], tree: Tree, stake: int
) -> Moves:
    own, moves = solved[level(stake)]
    return moves if own is tree else moves.take(counterparts(tree, own), axis=-2)


def solved_punter(
    solved: Sequence[tuple[Tree, Moves]],
    level: Callable[[int], int],
    staking: Mapping[int, Floats],
    sight: Sight,
) -> Punter:
    """One whose moves were worked out on trees of their own. `level(first stake)` says which to play."""
    return Punter(staking, partial(_moved, solved, level), sight)


def best_punter(rules: TwentyOneRules, banker: Banker) -> Punter:
    """The best reply to a banker."""
    bests, stakes = best_against(rules, banker)
    sight = joined(*(banking.sight for banking in banker.bankings if banking))
    return solved_punter(
        [(best.tree, best.play.moves) for best in bests], banker.level, staking_of(stakes), sight
    )


def punter_by(problem: Problem, play: Play) -> Punter:
    """One who plays by a table over a problem's tree."""
    sight = joined(problem.sight, problem.banking.sight) if problem.banking else problem.sight
    return solved_punter(
        [(tree_of(problem.rules, sight), play.moves)], lambda stake: 0, staking_of(play.stakes), sight
    )
