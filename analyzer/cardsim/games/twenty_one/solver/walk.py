"""Back over the tree, from the last card to the first, to value the hands.

A hand's *return* is what comes back to the punter, less what he has yet to add to the stake, times the hand's
chance. A bust returns nothing, so the tree need not hold one. Where the banker's pontoon takes original bets
only, what it gives back of a bust is added as the card is drawn.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import PAIR, STAKED, STANDING
from cardsim.games.twenty_one.round.settlement import beats_a_pontoon, suits, winnings
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.chances import AGAIN, ONCE, Chances
from cardsim.games.twenty_one.solver.flow import Flow
from cardsim.games.twenty_one.solver.splits import KINDS, PAIRING, Ending, endings
from cardsim.games.twenty_one.solver.tree import DRAWS, Bools
from cardsim.games.twenty_one.standings import RESCUED, SIX_SEVEN_EIGHT, STAKES, SURRENDERED
from cardsim.games.twenty_one.views import MOVES, SPLIT, STICK, SURRENDER, TWIST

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


@dataclass(frozen=True)
class Round(Flow):
    """A round, with its chances."""

    rules: TwentyOneRules
    chances: Chances

    @cached_property
    def joint(self) -> Floats:
        """[row, banker, standing]."""
        tree, row, played = self.tree, self.chances.row, self.chances.played
        if not self.again.any() or (self.again == tree.can_resplit).all():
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
    def won(self) -> Floats:
        """[stake, punter's standing, place of the banker's]: the profit on a first stake of one unit."""
        return winnings(self.rules)[:, :, self.chances.standings] / self.rules.scale

    @cached_property
    def split_endings(self) -> dict[Ending, Floats]:
        """[value, banker, standing]: the chance of each pair, and of each way that splitting it can go."""
        chances: dict[Ending, Floats] = {}
        for most_hands, applies in (2, ~self.again), (max(self.rules.most_hands, 2), self.again):
            for ending, term in endings(most_hands).items():
                chance = np.einsum("k,vkbs->vbs", term, self.chances.pairs) * applies[..., None]
                chances[ending] = chances.get(ending, 0) + chance
        return chances

    @cached_property
    def _with_pontoon(self) -> Floats:
        """[hand, banker]: the part of `chance` in which the banker goes on to turn up a pontoon."""
        chance: Floats = self.joint[self.chances.row, :, -1]
        chance[0] = 0
        return chance

    @cached_property
    def _beating_pontoon(self) -> Floats:
        """That chance, for the split hands that have won at once."""
        has_won = beats_a_pontoon(self.rules)[self.tree.fact(STANDING)] * (self.tree.split > 0)
        chance: Floats = self._with_pontoon * has_won[:, None]
        return chance

    def _given_back_if_bust(self, move: int, hands: Ints) -> Floats:
        """Under original bets only: all but a first stake, if the card busts and he has a pontoon."""
        tree, chance = self.tree, self._with_pontoon
        busts = chance[hands] - chance.take(tree.children[move - TWIST].take(hands, axis=1), axis=0).sum(0)
        returned: Floats = busts * (tree.fact(STAKED)[hands] + tree.prices[move, hands] - 1)[:, None]
        return returned

    def _given_back_to_splits(self, moves: Ints) -> Floats:
        """[value, banker], under original bets only.

        Every split hand has been charged a first stake for his pontoon. The split owes only one, and none if
        all its hands win at once. For that last chance the hands are taken as independent.
        """
        tree, winning = self.tree, self._beating_pontoon.copy()
        for layer in reversed(tree.layers):
            for move in DRAWS:
                drawn = winning.take(tree.children[move - TWIST, :, layer], axis=0).sum(axis=0)
                winning[layer] = np.where(moves[layer] == move, drawn, winning[layer])
        pairs = (tree.deals.origin % KINDS == PAIRING)[:, None]
        wins, hands = (
            np.array([self.by_first_card(each[tree.roots] * kind, split=True) for kind in (~pairs, pairs)])
            for each in (winning, self._with_pontoon)
        )
        unpaired, paired = wins / np.where(hands > 0, hands, 1)
        owed = sum(
            chance[..., -1] * (1 - unpaired**ending.unpaired * paired**ending.paired)
            for ending, chance in self.split_endings.items()
        )
        return np.where(hands.any(axis=0), hands.sum(axis=0) - owed, 0)

    @cached_property
    def _sticking(self) -> Floats:
        tree, row = self.chances[:2]
        stake, standing = tree.fact(STAKED), tree.fact(STANDING)
        _, first, place = np.unique(row * STAKES + stake, return_index=True, return_inverse=True)
        back = stake[first, None] + self.won[stake[first], standing[first]]
        returns: Floats = np.einsum("rbs,rs->rb", self.joint[row[first]], back)[place]
        if len(bonuses := np.flatnonzero(standing >= SIX_SEVEN_EIGHT)):
            odds = self.won[1, :, 0]  # they win whatever he holds
            returns[bonuses] = (1 + suits(self.rules) @ odds)[standing[bonuses]] * self.chance[bonuses]
        if self.rules.original_bets_only:
            returns -= self._beating_pontoon  # a charge that `_given_back_to_splits` settles
        returns[0] = 0
        return returns

    @cached_property
    def may_surrender(self) -> Bools:
        """[hand, banker]."""
        is_barred = np.arange(1, self.chance.shape[1] + 1) == self.rules.no_surrender_against
        allowed: Bools = self.tree.legal[SURRENDER, :, None] & ~(
            is_barred & (self.tree.fact(STAKED) == 1)[:, None]
        )
        return allowed

    def _surrendering(self) -> Floats:
        """What a hand returns if it gives up.

        To do that before the banker's check saves on his pontoons too.
        """
        tree, returns = self.tree, np.zeros(self.chance.shape)
        hands = np.flatnonzero(tree.legal[SURRENDER])
        stake = tree.fact(STAKED)[hands]
        back = stake[:, None] + self.won[stake, np.where(stake > 1, RESCUED, SURRENDERED)]
        returns[hands] = np.einsum("rbs,rs->rb", self.joint[self.chances.row[hands]], back)
        first = np.flatnonzero(tree.legal[SURRENDER, tree.roots])
        _, once = np.unique(tree.roots[first], return_index=True)
        returns[tree.roots[first[once]]] += self.chances.checked[first[once]] * (
            self.won[1, SURRENDERED, -1] + 1
        )
        return returns

    def values(self, moves: Ints | None = None, best_splits: Floats | None = None) -> Values:
        """What hands return under these moves, or the best. A split is worth `best_splits`, if given."""
        tree = self.tree
        by_move = np.zeros((MOVES, *self.chance.shape))
        by_move[STICK] = self._sticking
        if surrenders := tree.legal[SURRENDER].any():
            by_move[SURRENDER] = self._surrendering()
        made = np.zeros(self.chance.shape, np.int64) if moves is None else moves
        returns = np.zeros(self.chance.shape)

        def choose(layer: slice, legal: Bools) -> None:
            if moves is None:
                allowed = np.where(legal[:, layer, None], by_move[:, layer], -np.inf)
                if surrenders:
                    allowed[SURRENDER, ~self.may_surrender[layer]] = -np.inf
                best = (allowed >= allowed.max(axis=0) - TIE * np.abs(self.chance[layer])).argmax(axis=0)
                made[layer] = best[tree.likeliest_twin[layer] - layer.start]
            returns[layer] = np.take_along_axis(by_move[:, layer], made[None, layer], axis=0)[0]

        legal = tree.legal.copy()
        legal[SPLIT] = False
        for layer in reversed(tree.layers):
            for move in DRAWS:
                hands = layer.start + np.flatnonzero(legal[move, layer])
                drawn = returns.take(tree.children[move - TWIST].take(hands, axis=1), axis=0).sum(axis=0)
                if self.rules.original_bets_only:
                    drawn += self._given_back_if_bust(move, hands)
                by_move[move, hands] = drawn - tree.prices[move, hands, None] * self.chance[hands]
            choose(layer, legal)
        splits = self.by_first_card(returns[tree.roots] - self.chance[tree.roots], split=True)
        if self.rules.original_bets_only:
            splits += self._given_back_to_splits(made)
        legal[SPLIT] = tree.legal[SPLIT] & (tree.split == 0)
        pairs = np.flatnonzero(legal[SPLIT])
        worth = splits if best_splits is None else best_splits
        by_move[SPLIT, pairs] = worth[tree.fact(PAIR)[pairs]] + self.chance[pairs]
        choose(tree.layers[0], legal)
        return Values(by_move, made, returns, splits)

    def first_cards(self, values: Values) -> Floats:
        """By the first card's value: the profit on a unit, times that card's chance."""
        tree = self.tree
        checked = self.chances.checked * self.won[1, tree.fact(STANDING)[tree.roots], -1:]
        profit = values.returns[tree.roots] - self.chance[tree.roots] + checked
        by_value: Floats = self.by_first_card(profit, split=False).sum(axis=1)
        return by_value
