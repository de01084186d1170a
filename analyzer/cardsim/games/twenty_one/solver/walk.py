"""Walks over the tree: back from the last card to value the hands, and forward to see which a play reaches.

A hand's *return* is what comes back to the punter, less what he has yet to add to the stake, times the hand's
chance. A bust returns nothing, so the tree need not hold one.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import PAIR, PAIRED, STAKED, STANDING
from cardsim.games.twenty_one.round.settlement import settlement
from cardsim.games.twenty_one.rules import PontoonRules
from cardsim.games.twenty_one.solver.banker import banker_standings
from cardsim.games.twenty_one.solver.chances import AGAIN, ONCE, Chances
from cardsim.games.twenty_one.solver.splits import KINDS, PAIRING
from cardsim.games.twenty_one.solver.tree import DRAWS, Bools
from cardsim.games.twenty_one.views import SPLIT, STICK, TWIST

MOVES = 5
TIE = 1e-12  # moves that differ by less are equal but for rounding, and the plainest is made


class Play(NamedTuple):
    """A way to play every hand."""

    moves: Ints  # [hand, banker]
    stakes: Ints  # by the first card's value


class Values(NamedTuple):
    """What hands return."""

    by_move: Floats  # [move, hand, banker], with 0 for a move that is not legal
    moves: Ints  # [hand, banker]: the moves made
    returns: Floats  # [hand, banker], of those moves
    splits: Floats  # [value, banker]: the profit of splitting that pair, times its chance


def resplits(chances: Chances, moves: Ints) -> Bools:
    """[value, banker]: whether these moves split a pair again."""
    tree, again = chances.tree, np.zeros((11, moves.shape[1]), bool)
    with_room = (tree.deals.origin > 0) & (tree.deals.second == PAIRED)
    again[tree.deals.first[with_room]] = moves[tree.roots[with_room]] == SPLIT
    return again & chances.can_resplit


@dataclass(frozen=True)
class Round:
    """A round in which it is settled which pairs are split again, since that changes what is gone."""

    rules: PontoonRules
    chances: Chances
    again: Bools  # [value, banker]

    @cached_property
    def joint(self) -> Floats:
        """[row, banker, standing]."""
        tree, row, played = self.chances[:3]
        if not self.again.any() or (self.again == self.chances.can_resplit).all():
            return np.asarray(played[AGAIN if self.again.any() else ONCE])
        split = np.zeros(played.shape[1], np.int64)
        split[row] = tree.split
        mixed: Floats = np.where(self.again[split, :, None], played[AGAIN], played[ONCE])
        return mixed

    @cached_property
    def chance(self) -> Floats:
        """[hand, banker]."""
        by_row: Floats = np.einsum("rbs->rb", self.joint)
        return by_row.take(self.chances.row, axis=0)

    @cached_property
    def odds(self) -> Floats:
        """[punter's standing, place of the banker's]: the profit on a unit."""
        return settlement(self.rules)[:, banker_standings(self.rules)] / self.rules.scale

    @cached_property
    def _sticking(self) -> Floats:
        tree, row = self.chances[:2]
        standing = np.zeros(len(self.joint), np.int64)
        standing[row] = tree.fact(STANDING)
        returns: Floats = np.einsum("rbs,rs->rb", self.joint, 1 + self.odds[standing])[row]
        returns[0] = 0
        return returns * tree.fact(STAKED)[:, None]

    @cached_property
    def dealt(self) -> Floats:
        """[deal, banker]: how much each counts. A split hand that pairs is played only if it is not split."""
        deals = self.chances.tree.deals
        has_room = ~self.again[deals.first] & (self.rules.most_hands > 2)
        is_played = (deals.origin % KINDS != PAIRING)[:, None] | (
            has_room == (deals.second == PAIRED)[:, None]
        )
        return np.where(is_played, deals.share[:, None], 0)

    def by_first_card(self, amounts: Floats, split: bool) -> Floats:
        """[value, banker]: the total of amounts by deal, over split hands or over the others."""
        deals = self.chances.tree.deals
        belongs = (deals.first == np.arange(11)[:, None]) & ((deals.origin > 0) == split)
        total: Floats = belongs @ (self.dealt * amounts)
        return total

    def values(self, moves: Ints | None = None, best_splits: Floats | None = None) -> Values:
        """What hands return under these moves, or the best. A split is worth `best_splits`, if given."""
        tree = self.chances.tree
        by_move = np.zeros((MOVES, *self.chance.shape))
        by_move[STICK] = self._sticking
        made = np.zeros(self.chance.shape, np.int64) if moves is None else moves
        returns = np.zeros(self.chance.shape)

        def choose(layer: slice, legal: Bools) -> None:
            if moves is None:
                allowed = np.where(legal[:, layer, None], by_move[:, layer], -np.inf)
                best = (allowed >= allowed.max(axis=0) - TIE * np.abs(self.chance[layer])).argmax(axis=0)
                made[layer] = best[tree.likeliest_twin[layer] - layer.start]
            returns[layer] = np.take_along_axis(by_move[:, layer], made[None, layer], axis=0)[0]

        legal = tree.legal.copy()
        legal[SPLIT] = False
        for layer in reversed(tree.layers):
            for move in DRAWS:
                hands = layer.start + np.flatnonzero(legal[move, layer])
                drawn = returns.take(tree.children[move - TWIST].take(hands, axis=1), axis=0).sum(axis=0)
                by_move[move, hands] = drawn - tree.prices[move, hands, None] * self.chance[hands]
            choose(layer, legal)
        splits = self.by_first_card(returns[tree.roots] - self.chance[tree.roots], split=True)
        legal[SPLIT] = tree.legal[SPLIT] & (tree.split == 0)
        pairs = np.flatnonzero(legal[SPLIT])
        worth = splits if best_splits is None else best_splits
        by_move[SPLIT, pairs] = worth[tree.fact(PAIR)[pairs]] + self.chance[pairs]
        choose(tree.layers[0], legal)
        return Values(by_move, made, returns, splits)

    def first_cards(self, values: Values) -> Floats:
        """By the first card's value: the profit on a unit, times that card's chance."""
        tree = self.chances.tree
        checked = self.chances.checked * self.odds[tree.fact(STANDING)[tree.roots], -1:]
        profit = values.returns[tree.roots] - self.chance[tree.roots] + checked
        by_value: Floats = self.by_first_card(profit, split=False).sum(axis=1)
        return by_value

    def starts(self, moves: Ints, stakes: Floats | Ints) -> Floats:
        """[deal, banker]: `dealt`, times the stake, for the deals that these moves lead to."""
        tree = self.chances.tree
        splitting = self.by_first_card(1.0 * (moves[tree.roots] == SPLIT), split=False)[tree.deals.first]
        starts: Floats = self.dealt * np.where(tree.deals.origin[:, None] > 0, splitting, 1)
        return starts * stakes[tree.deals.first, None]

    def reach(self, moves: Ints, stakes: Floats | Ints) -> Floats:
        """[hand, banker]: the orders of cards by which these moves reach each hand, each times its stake."""
        tree, bankers = self.chances.tree, moves.shape[1]
        reach = np.zeros(moves.shape)
        np.add.at(reach, tree.roots, self.starts(moves, stakes))
        for layer in tree.layers[:-1]:
            hand, banker = np.nonzero((reach[layer] > 0) & (moves[layer] != STICK) & (moves[layer] != SPLIT))
            hand += layer.start
            children = tree.children[moves[hand, banker] - TWIST, :, hand]
            places = (children * bankers + banker[:, None]).ravel()
            np.add.at(reach.reshape(-1), places, reach[hand, banker].repeat(10))
        reach[0] = 0
        return reach
