"""Best play, and any other tabulated play, laid over the tree."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.engine.planning.plugins import installed
from cardsim.errors import CardsimError
from cardsim.games.twenty_one.game import GAME, PLAY, STAKE
from cardsim.games.twenty_one.round.graph import MOVE, NOWHERE, PAIR, PAIRED, Graph
from cardsim.games.twenty_one.round.hands import VALUES
from cardsim.games.twenty_one.rules import PontoonRules
from cardsim.games.twenty_one.solver.chances import Chances, chances_of
from cardsim.games.twenty_one.solver.tree import Tree
from cardsim.games.twenty_one.solver.walk import Play, Round, Values, resplits
from cardsim.games.twenty_one.tabulate import tabulate_play, tabulate_stake
from cardsim.games.twenty_one.views import BUY, BUY_MAX, SPLIT, STICK, TWIST
from cardsim.model.player import Player


class Best(NamedTuple):
    """Best play, with what it makes of each pair and of each first card."""

    play: Play
    splits: Floats
    first_cards: Floats


def round_of(rules: PontoonRules, moves: Ints) -> Round:
    """The round as these moves make it."""
    chances = chances_of(rules)
    return Round(rules, chances, resplits(chances, moves))


def best_values(rules: PontoonRules, chances: Chances) -> tuple[Round, Values]:
    """The best moves, having tried each pair split once and split as often as the rules allow."""
    never = np.zeros((11, chances.played.shape[2]), bool)
    played = Round(rules, chances, never)
    values = played.values()
    if chances.can_resplit.any():
        once = values.splits
        played = Round(rules, chances, never | chances.can_resplit)
        values = played.values()
        played = Round(rules, chances, played.again & (values.splits > once))
        values = played.values()
    tree = chances.tree
    with_room = np.flatnonzero((tree.split > 0) & (tree.fact(PAIR) > 0))
    values.moves[with_room] = np.where(played.again[tree.split[with_room]], SPLIT, values.moves[with_room])
    return played, values


def stakes_for(rules: PontoonRules, first_cards: Floats) -> Ints:
    """By first card: the most where it wins on average. A stake that comes first must do for every card."""
    worth = np.full_like(first_cards, first_cards.sum()) if rules.stake_first else first_cards
    return np.where(worth > 0, rules.max_stake, 1)


@lru_cache(maxsize=4)
def best_of(rules: PontoonRules) -> Best:
    """Best play on the exact cards of the hand."""
    played, values = best_values(rules, chances_of(rules))
    first_cards = played.first_cards(values)
    return Best(Play(values.moves, stakes_for(rules, first_cards)), values.splits, first_cards)


def _follow(tree: Tree, plan: Graph, bankers: range) -> Ints:
    """The moves of a tabulated strategy. A hand that it never reaches sticks."""
    at = np.full((len(tree.state), len(bankers)), NOWHERE)
    at[tree.roots] = np.transpose([tree.deals.places(plan, banker) for banker in bankers])
    moves = np.zeros_like(at)
    for layer in tree.layers:
        made = plan.nodes[at[layer], MOVE]
        moves[layer] = made = np.where((made == BUY_MAX) & ~tree.legal[BUY_MAX, layer, None], BUY, made)
        hand, banker = np.nonzero((made != STICK) & (made != SPLIT))
        hand += layer.start
        children = tree.children[moves[hand, banker] - TWIST, :, hand]
        at[children, banker[:, None]] = plan.nodes[at[hand, banker], 1:PAIRED]
    return moves


def play_of(rules: PontoonRules, player: Player) -> Play:
    """How a strategy plays, if it can be tabulated."""
    answer = player.answers[PLAY]
    stakes = tabulate_stake(player.answers[STAKE], rules)
    # Asking `optimal` about every hand would take longer than solving, to learn the same moves.
    is_best = answer.strategy in installed(GAME)[
        "optimal"
    ] and answer.strategy.function.__module__.startswith("cardsim_")
    if is_best and stakes is not None:
        return Play(best_of(rules).play.moves, stakes)
    plan = tabulate_play(answer, rules)
    if plan is None or stakes is None:
        raise CardsimError(
            f"Strategy '{player.text}' cannot be calculated exactly: it uses chance, memory or the cards of"
            " other hands, so it has no fixed table of moves. It can only be simulated."
        )
    return Play(_follow(chances_of(rules).tree, plan, VALUES if rules.banker_shows else range(1)), stakes)
