"""Forward over the tree: which hands a way to play reaches, and how often."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import PAIRED
from cardsim.games.twenty_one.solver.splits import KINDS, PAIRING
from cardsim.games.twenty_one.solver.tree import Bools, Tree
from cardsim.games.twenty_one.views import BUY_MAX, SPLIT, TWIST

Moves = Ints | Floats  # [hand, banker]: the move made; or [move, hand, banker]: the chance of each


class Made(NamedTuple):
    """Moves that are made, with the orders of cards that lead to each."""

    move: Ints
    hand: Ints
    banker: Ints
    orders: Floats


def chance_of(moves: Moves, move: int, hands: Ints | slice) -> Floats:
    """[hand, banker]: the chance that some hands make a move."""
    return np.asarray(moves[move, hands] if moves.ndim == 3 else moves[hands] == move, np.float64)


def made(moves: Moves, reach: Floats, hands: slice) -> Made:
    """The moves of those of some hands that are reached."""
    if moves.ndim == 3:
        move, hand, banker = np.nonzero(reach[hands] * moves[:, hands])
        hand += hands.start
        return Made(move, hand, banker, reach[hand, banker] * moves[move, hand, banker])
    hand, banker = np.nonzero(reach[hands])
    hand += hands.start
    return Made(moves[hand, banker].astype(np.int64), hand, banker, reach[hand, banker])


def resplits(tree: Tree, moves: Moves) -> Bools:
    """[value, banker]: whether these moves split a pair again."""
    again = np.zeros((11, moves.shape[-1]), bool)
    with_room = (tree.deals.origin > 0) & (tree.deals.second == PAIRED)
    again[tree.deals.first[with_room]] = chance_of(moves, SPLIT, tree.roots[with_room]) > 0
    return again & tree.can_resplit


@dataclass(frozen=True)
class Flow:
    """A tree in which it is settled which pairs are split again, since that changes what is gone."""

    tree: Tree
    again: Bools  # [value, banker]

    @cached_property
    def dealt(self) -> Floats:
        """[deal, banker]: how much each counts. A split hand that pairs is played only if it is not split."""
        deals = self.tree.deals
        has_room = ~self.again[deals.first] & (self.tree.most_hands > 2)
        is_played = (deals.origin % KINDS != PAIRING)[:, None] | (
            has_room == (deals.second == PAIRED)[:, None]
        )
        return np.where(is_played, deals.share[:, None], 0)

    def by_first_card(self, amounts: Floats, split: bool) -> Floats:
        """[value, banker]: the total of amounts by deal, over split hands or over the others."""
        deals = self.tree.deals
        belongs = (deals.first == np.arange(11)[:, None]) & ((deals.origin > 0) == split)
        total: Floats = belongs @ (self.dealt * amounts)
        return total

    def starts(self, moves: Moves, stakes: Floats | Ints) -> Floats:
        """[deal, banker]: `dealt`, times the stake, for the deals that these moves lead to."""
        tree = self.tree
        splitting = self.by_first_card(chance_of(moves, SPLIT, tree.roots), split=False)[tree.deals.first]
        starts: Floats = self.dealt * np.where(tree.deals.origin[:, None] > 0, splitting, 1)
        return starts * stakes[tree.deals.first, None]

    def reach(self, moves: Moves, stakes: Floats | Ints) -> Floats:
        """[hand, banker]: the orders of cards by which these moves reach each hand, each times its stake."""
        reach = np.zeros(moves.shape[-2:])
        np.add.at(reach, self.tree.roots, self.starts(moves, stakes))
        return self.onward(reach, moves)

    def onward(self, reach: Floats, moves: Moves) -> Floats:
        """Carry some orders of cards forward, to every hand that these moves lead to."""
        tree, bankers = self.tree, moves.shape[-1]
        for layer in tree.layers[:-1]:
            move, hand, banker, orders = made(moves, reach, layer)
            draws = (move >= TWIST) & (move <= BUY_MAX)
            places = tree.children[move[draws] - TWIST, :, hand[draws]] * bankers + banker[draws, None]
            np.add.at(reach.reshape(-1), places.ravel(), orders[draws].repeat(10))
        reach[0] = 0
        return reach
