"""What each of the banker's final hands pays to each of the punter's, times the chance of their cards.

Amounts are counted from what he pays when he is bust, so that his bust hands need not be listed.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import STAKED, STANDING
from cardsim.games.twenty_one.round.settlement import winnings
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.banker import AT_ONCE
from cardsim.games.twenty_one.solver.banking import Holdings, holdings_of, standings_of
from cardsim.games.twenty_one.solver.chances import PAIR_BAGS, split_weights
from cardsim.games.twenty_one.solver.pack import EMPTY, NextCards, counts_of, shoe_of
from cardsim.games.twenty_one.solver.splits import KINDS
from cardsim.games.twenty_one.solver.tree import Bools, Tree
from cardsim.games.twenty_one.standings import BUST, PONTOON

_TIE = 1e-12


class _Block(NamedTuple):
    """Hands of one size.

    Each is a cell of a table that has a line for each group, and a column for each row.
    """

    hands: Ints  # by their places among those given
    groups: Ints
    cells: Ints
    terms: list[tuple[Floats, Floats]]  # a factor for each hand, and [row, banker's handful]


def _joint(rules: TwentyOneRules, tree: Tree, hands: Ints, again: Bools) -> Floats:
    """[hand, banker's handful]: the chance of both, each in one given order."""
    shoe, among = shoe_of(rules), holdings_of(rules).handfuls
    origin, next_cards = tree.origin[hands], NextCards(shoe, among, np.arange(len(among.bags)))
    weights = split_weights(rules, tree)[again[origin // KINDS].astype(int), origin]
    hand, more = np.nonzero(weights)
    bags, places = np.unique(
        tree.bags[tree.handful[hands[hand]]] + more * PAIR_BAGS[origin[hand] // KINDS], return_inverse=True
    )
    gone = counts_of(bags)
    by_bag = np.vstack([next_cards.after(gone[at : at + AT_ONCE]).T for at in range(0, len(gone), AT_ONCE)])
    by_bag *= shoe.chance(gone)[:, None]
    joint = np.zeros((len(hands), len(among.bags)))
    for each in np.unique(more):
        some = more == each
        joint[hand[some]] += weights[hand[some], each, None] * by_bag[places[some]]
    return joint


class Payoffs:
    """For some hands, in groups that the banker cannot tell apart. `again[value]` is whether to resplit."""

    def __init__(self, rules: TwentyOneRules, tree: Tree, hands: Ints, groups: Ints, again: Bools) -> None:
        self._standings = standings_of(holdings_of(rules))
        self._shape = int(groups.max()) + 1, len(self._standings)
        won, stake, standing = (
            winnings(rules) / rules.scale,
            tree.fact(STAKED)[hands],
            tree.fact(STANDING)[hands],
        )
        self.chance = np.zeros(len(hands))  # in rounds that are played out
        self.checked = np.zeros(len(hands))  # the profit from those that are not, times their chance
        self._when_bust = won[stake, standing, BUST]
        self._blocks = []
        for size in np.unique(tree.draws[hands]):
            some = np.flatnonzero(tree.draws[hands] == size)
            keys = tree.origin[hands[some]] * len(tree.bags) + tree.handful[hands[some]]
            _, first, row = np.unique(keys, return_index=True, return_inverse=True)
            joint = _joint(rules, tree, hands[some[first]], again)
            shown = (self._standings == PONTOON) & rules.banker_checks
            checked = 2 * joint[:, shown].sum(axis=1)[row]  # his two cards may come in either order
            self.chance[some], self.checked[some] = (
                joint[row, EMPTY] - checked,
                checked * won[1, standing[some], PONTOON],
            )
            joint[:, shown] = 0
            odds = won[1, standing[some[first]]]
            terms = [
                (stake[some].astype(np.float64), joint * (odds[:, self._standings] - odds[:, BUST, None]))
            ]
            if (unpaid := stake[some] * odds[row, BUST] - self._when_bust[some]).any():
                terms.append((unpaid, joint))
            distinct, group = np.unique(groups[some], return_inverse=True)
            self._blocks.append(_Block(some, distinct, group * len(first) + row, terms))

    def to_banker(self, sticking: Floats) -> Floats:
        """[column, group, handful]: what he pays if he stops there, when `sticking[column, hand]` stick."""
        pays = np.zeros((len(sticking), *self._shape))
        for hands, groups, cells, terms in self._blocks:
            for factor, matrix in terms:
                for column, orders in enumerate(sticking):
                    table = np.bincount(cells, orders[hands] * factor, len(groups) * len(matrix))
                    pays[column, groups] += table.reshape(len(groups), -1) @ matrix
        return pays

    def to_punter(self, stops: Floats) -> Floats:
        """[column, hand]: its profit times its chance, against `stops[column, group, handful]`."""
        profit = np.tile(self.chance * self._when_bust, (len(stops), 1))
        for hands, groups, cells, terms in self._blocks:
            for factor, matrix in terms:
                for column, orders in enumerate(stops):
                    profit[column, hands] += factor * (orders[groups] @ matrix.T).ravel()[cells]
        return profit


def bankers_values(holdings: Holdings, pays: Floats, twists: Floats | None = None) -> tuple[Floats, Floats]:
    """[..., handful]: what he pays if he twists there, and from there on: by `twists`, or else at best."""
    sizes, steps = holdings.handfuls.sizes, holdings.handfuls.steps
    twisting, onward = np.zeros(pays.shape), pays.copy()
    must_twist, may_twist = (
        holdings.twists(np.zeros(len(holdings.choices))),
        holdings.twists(np.ones(len(holdings.choices))),
    )
    for size, larger, step in reversed(list(zip(sizes, sizes[1:], steps, strict=False))):
        twisting[..., size] = onward[..., larger] @ step.T
        if twists is None:
            chance = np.where(twisting[..., size] < pays[..., size], may_twist[size], must_twist[size])
        else:
            chance = twists[..., size]
        onward[..., size] += chance * (twisting[..., size] - pays[..., size])
    return twisting, onward


def best_twists(holdings: Holdings, pays: Floats) -> tuple[Floats, Floats]:
    """His best twists, and what he pays from each handful on. Where it makes no difference, he sticks."""
    twisting, onward = bankers_values(holdings, pays)
    choices = holdings.choices
    gain, scale = (pays - twisting)[..., choices], np.abs(pays[..., choices])
    return holdings.twists(1.0 * (gain > _TIE * scale)), onward
