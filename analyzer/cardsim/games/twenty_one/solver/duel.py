"""The equilibrium of one part of the game, by regret matching: unsplit hands, or those split from one value.

Each side in turn moves its chances toward what would have done better, and the average of its play converges.
This is predictive CFR+ (Farina, Kroer and Sandholm, 2021).
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import ASK, MOVE, PAIR, STAKED
from cardsim.games.twenty_one.round.signals import Sight
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.banking import holdings_of
from cardsim.games.twenty_one.solver.flow import Flow
from cardsim.games.twenty_one.solver.payoffs import Payoffs, bankers_values, best_twists
from cardsim.games.twenty_one.solver.tree import DRAWS, Bools, grow
from cardsim.games.twenty_one.views import MOVES, SPLIT, STICK, TWIST

_CHECKED_EVERY = 25  # turns
_NEVER = -1e9  # the worth of a move that is not allowed
_RARE = 1e-7  # a chance below this is what is left of the first turns, and is dropped


class Learner:
    """One side's chances for many choices at once. The first axis is the move."""

    def __init__(self, legal: Bools) -> None:
        self._legal, self._even = legal, legal / legal.sum(axis=0)
        self._regrets, self._played = np.zeros((2, *legal.shape))
        self.chances = self._even

    def _shares(self, weights: Floats, otherwise: Floats) -> Floats:
        total = weights.sum(axis=0)
        shares: Floats = np.divide(weights, total, out=otherwise.copy(), where=total > 0)
        return shares

    def learn(self, worth: Floats) -> None:
        """Take in what each move would have been worth, and expect the same again."""
        regret = (worth - (self.chances * worth).sum(axis=0)) * self._legal
        self._regrets = np.maximum(self._regrets + regret, 0)
        self.chances = self._shares(np.maximum(self._regrets + regret, 0), self._even)

    def count(self, reach: Floats) -> None:
        """Add the present chances to the average, where each choice arises this often."""
        self._played += reach * self.chances

    def average(self) -> Floats:
        """The chances that converge."""
        shares = self._shares(self._played, self.chances)
        return self._shares(shares * (shares > _RARE), self._even)


class Settled(NamedTuple):
    """Both sides' play. A level is the lowest first stake, or the highest."""

    staking: Floats  # [level, first card]
    moves: Floats  # [move, level, choice]
    twists: Floats  # [level, signal, handful]
    low: float  # what the punter is sure of, in this part of the game
    high: float  # what the banker holds him to


class Duel:
    """One part of the game. `split_worth[value]` is the profit of splitting a pair, times its chance."""

    def __init__(self, rules: TwentyOneRules, sight: Sight, split: int, stakes: Sequence[int] = (1,)) -> None:
        self.tree = tree = grow(rules, sight, split)
        self._holdings, self._stakes = holdings_of(rules), np.array(stakes, np.float64)[:, None]
        self._sticks = np.flatnonzero(tree.legal[STICK])[1:]
        self.signals, groups = np.unique(tree.signal[self._sticks], return_inverse=True)
        # A pair that is worth splitting is split again whenever it may be.
        hands, self.choices = np.arange(1, len(tree.state)), np.flatnonzero(tree.fact(MOVE) == ASK)
        every_group = np.zeros(len(hands), np.int64)
        every_group[self._sticks - 1] = groups
        self._payoffs = Payoffs(rules, tree, hands, every_group, tree.can_resplit[:, 0])
        self._chance, self._checked = (
            np.r_[0, each] for each in (self._payoffs.chance, self._payoffs.checked)
        )
        self._staked = tree.fact(STAKED) * self._chance
        firsts = tree.deals.first == np.arange(11)[:, None]
        self._dealt = firsts * Flow(tree, tree.can_resplit).dealt[:, 0]  # [first card, deal]
        self._twins = np.searchsorted(self.choices, tree.likeliest_twin[self.choices])
        self._layers = [
            slice(*np.searchsorted(self.choices, (each.start, each.stop))) for each in tree.layers
        ]
        self._draws = [[self._drawing(layer, move) for move in DRAWS] for layer in self._layers]
        self.forbid_splits()

    def forbid_splits(self) -> None:
        """Allow no pair to be split, until it is given a `split_worth`."""
        self.split_worth = np.full(11, _NEVER)

    def _drawing(self, layer: slice, move: int) -> tuple[int, Ints, Ints, Floats]:
        """A move, the choices of a layer that allow it, what they lead to, and what it costs them."""
        places = layer.start + np.flatnonzero(self.tree.legal[move, self.choices[layer]])
        hands = self.choices[places]
        cost = self.tree.prices[move, hands] * self._chance[hands]
        return move, places, self.tree.children[move - TWIST][:, hands].astype(np.intp), cost

    def _legal(self) -> Bools:
        legal: Bools = self.tree.legal[:, self.choices]
        legal[SPLIT] &= self.split_worth[self.tree.fact(PAIR)[self.choices]] > _NEVER
        return legal

    def punters_values(self, twists: Floats, moves: Floats | None) -> tuple[Floats, Floats]:
        """What each move returns, and [level, first card]: the profit by these moves, or else at best."""
        stops = self._holdings.stops(twists[..., None, :])[..., 0, :]
        returns = np.pad(self._payoffs.to_punter(stops), ((0, 0), (1, 0))) + self._staked
        worth, legal = np.zeros((MOVES, len(twists), len(self.choices))), self._legal()[:, None]
        worth[STICK] = returns[:, self.choices]
        worth[SPLIT] = legal[SPLIT] * (self.split_worth[self.tree.fact(PAIR)] + self._chance)[self.choices]
        for layer, draws in zip(reversed(self._layers), reversed(self._draws), strict=True):
            for move, places, children, cost in draws:
                worth[move][:, places] = returns.take(children, axis=1).sum(axis=1) - cost
            if moves is None:
                returns[:, self.choices[layer]] = np.where(legal[..., layer], worth[..., layer], _NEVER).max(
                    axis=0
                )
            else:
                returns[:, self.choices[layer]] = (moves[..., layer] * worth[..., layer]).sum(axis=0)
        profit = (returns - self._chance + self._checked)[:, self.tree.roots] @ self._dealt.T
        return worth, self._stakes * profit

    def _reach(self, staking: Floats, moves: Floats) -> Floats:
        """[level, hand]: the orders of cards that lead there."""
        reach = np.zeros((len(staking), len(self._chance)))
        for level, cards in enumerate(staking):
            reach[level] = np.bincount(self.tree.roots, cards @ self._dealt, reach.shape[1])
            for draws in self._draws:
                for move, places, children, _ in draws:
                    orders = reach[level, self.choices[places]] * moves[move, level, places]
                    np.add.at(reach[level], children.ravel(), np.tile(orders, 10))
        return reach

    def _pays(self, reach: Floats, moves: Floats) -> Floats:
        stuck = reach.copy()
        stuck[:, self.choices] *= moves[STICK]
        return self._payoffs.to_banker(stuck[:, 1:])

    def _settled(self, staker: Learner, punter: Learner, banker: Learner) -> Settled:
        staking, moves = staker.average(), punter.average()[..., self._twins]
        twists = self._holdings.twists(banker.average()[TWIST])
        best, _ = best_twists(self._holdings, self._pays(self._reach(staking, moves), moves))
        low = (staking * self.punters_values(best, moves)[1]).sum()
        return Settled(staking, moves, twists, low, self.punters_values(twists, None)[1].max(axis=0).sum())

    def settle(self, gap: float, turns: int, progress: Callable[[float], None]) -> Settled:
        """Play until the two sides' guarantees are within `gap`, or for so many turns."""
        holdings, levels = self._holdings, len(self._stakes)
        staker = Learner(np.ones((levels, 11), bool))
        punter = Learner(self._legal()[:, None].repeat(levels, axis=1))
        banker = Learner(np.ones((2, levels, len(self.signals), len(holdings.choices)), bool))
        twists = holdings.twists(banker.chances[TWIST])
        for turn in range(1, turns + 1):
            worth, first_cards = self.punters_values(twists, punter.chances[..., self._twins])
            punter.learn(worth)
            staker.learn(first_cards)
            moves = punter.chances[..., self._twins]
            reach = self._reach(staker.chances, moves)
            pays = self._pays(reach, moves)
            twisting, _ = bankers_values(holdings, pays, twists)
            banker.learn(-np.stack([pays[..., holdings.choices], twisting[..., holdings.choices]]))
            twists = holdings.twists(banker.chances[TWIST])
            weight = float(turn**2)
            staker.count(np.array(weight))
            punter.count(weight * reach[:, self.choices])
            banker.count(weight * holdings.orders(twists[..., None, :])[..., 0, holdings.choices])
            if turn % _CHECKED_EVERY == 0:
                progress(turn / turns)
                if (found := self._settled(staker, punter, banker)).high - found.low < gap:
                    break
        return self._settled(staker, punter, banker)
