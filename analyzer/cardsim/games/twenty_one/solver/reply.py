"""The banker's best reply to a punter, and how much a banker who saw more could add to it.

Against an unsplit hand he goes by its whole signal, with the order of its first few draws. In a round that is
split he goes by the pair alone, which keeps the round exactly calculable.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import STAKED, STANDING
from cardsim.games.twenty_one.round.settlement import winnings
from cardsim.games.twenty_one.round.signals import (
    DRAWN,
    EVERYTHING,
    LAST,
    ORDER,
    PAID,
    PAIR_SPLIT,
    Sight,
    joined,
    sight_of,
)
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.chances import (
    AT_ONCE,
    PAIR_BAGS,
    Banker,
    Banking,
    Holdings,
    banking_of,
    fixed_twists,
    holdings_of,
    split_weights,
)
from cardsim.games.twenty_one.solver.hands import (
    EMPTY,
    KINDS,
    Bools,
    NextCards,
    Tree,
    card_chances,
    counts_of,
    shoe_of,
    tree_of,
)
from cardsim.games.twenty_one.solver.play import TIE, Punter, chance_of, reach_of, resplits
from cardsim.games.twenty_one.standings import BANKERS_STANDINGS, BUST, PONTOON, VALUES
from cardsim.games.twenty_one.views import SPLIT, STICK

# What each of the banker's final hands pays to each of the punter's, times the chance of their cards
#
# Amounts are counted from what he pays when he is bust, so that his bust hands need not be listed.


class _Block(NamedTuple):
    """Hands of one size.

    Each is a cell of a table that has a line for each group, and a column for each row.
    """

    hands: Ints  # by their places among those given
    groups: Ints
    cells: Ints
    terms: list[tuple[Floats, Floats]]  # a factor for each hand, and [row, banker's handful]


def joint_chances(rules: TwentyOneRules, tree: Tree, hands: Ints, again: Bools) -> Floats:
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
        self._standings = holdings_of(rules).standings
        self._shape = int(groups.max()) + 1, len(self._standings)
        won = winnings(rules) / rules.scale
        stake, standing = tree.fact(STAKED)[hands], tree.fact(STANDING)[hands]
        self.chance = np.zeros(len(hands))  # in rounds that are played out
        self.checked = np.zeros(len(hands))  # the profit from those that are not, times their chance
        self._when_bust = won[stake, standing, BUST]
        self._blocks = []
        for size in np.unique(tree.draws[hands]):
            some = np.flatnonzero(tree.draws[hands] == size)
            keys = tree.origin[hands[some]] * len(tree.bags) + tree.handful[hands[some]]
            _, first, row = np.unique(keys, return_index=True, return_inverse=True)
            joint = joint_chances(rules, tree, hands[some[first]], again)
            shown = (self._standings == PONTOON) & rules.banker_checks
            checked = 2 * joint[:, shown].sum(axis=1)[row]  # his two cards may come in either order
            self.chance[some] = joint[row, EMPTY] - checked
            self.checked[some] = checked * won[1, standing[some], PONTOON]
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
    must_twist = holdings.twists(np.zeros(len(holdings.choices)))
    may_twist = holdings.twists(np.ones(len(holdings.choices)))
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
    return holdings.twists(1.0 * (gain > TIE * scale)), onward


# His reply

SHALLOW = 2  # draws whose order is remembered where time or memory is short
_DEEP = 3
BY_PAIR = sight_of(lambda draws: PAIR_SPLIT, VALUES)


def _trick_draws(rules: TwentyOneRules) -> int:
    return max(rules.hand.trick_cards - 2, 0)


def watchful_sight(
    rules: TwentyOneRules, depth: int, splits: tuple[int, ...] = (0,), sums: bool = False
) -> Sight:
    """Every draw in order up to a depth, and then the stake and the last draw, perhaps with the `sums`.

    Of a trick only the stake matters, since nothing but a trick will do against it.
    """

    def mask(draws: int) -> int:
        if draws == _trick_draws(rules) > 0:
            return PAIR_SPLIT | DRAWN | PAID
        if draws <= depth:
            return EVERYTHING
        if sums:
            return EVERYTHING & ~ORDER | LAST
        summary = PAIR_SPLIT | PAID | LAST
        return summary | DRAWN if _trick_draws(rules) else summary

    return sight_of(mask, splits)


class Sticking(NamedTuple):
    """The hands that a punter sticks on, for one first stake."""

    tree: Tree
    again: Bools  # by value: whether it is split again
    orders: Floats  # [banker, hand]


class Reply(NamedTuple):
    """A banker, with what is needed to play him at a full table."""

    banker: Banker
    owed: list[dict[int, Floats]]  # for each banking, by signal: what such a hand wins from each standing
    shortfall: float  # the most that any banker could take from the punter besides, in units a round


def sticking(punter: Punter, tree: Tree, stake: int) -> Sticking:
    """Where a punter's rounds end, on a tree that sees at least what he does."""
    moves = punter.moves(tree, stake)
    orders = reach_of(tree, moves, punter.staking[stake]) * chance_of(moves, STICK, slice(None))
    return Sticking(tree, np.asarray(resplits(tree, moves).any(axis=1)), orders.T)


def _splits(rules: TwentyOneRules, punter: Punter) -> tuple[int, ...]:
    tree, made = tree_of(rules, punter.sight), set()
    for stake in punter.staking:
        splitting = chance_of(punter.moves(tree, stake), SPLIT, tree.roots).any(axis=1)
        made |= set(tree.deals.first[splitting & (tree.deals.origin == 0)].tolist())
    return tuple(sorted(made))


def pays_by(rules: TwentyOneRules, stuck: Sticking, hands: Ints, keys: Ints) -> tuple[Ints, Floats]:
    """The distinct keys of some hands, and [key, column, handful]: what he pays them if he stops there."""
    distinct, groups = np.unique(keys, return_inverse=True)
    pays = Payoffs(rules, stuck.tree, hands, groups, stuck.again).to_banker(stuck.orders[:, hands])
    return distinct, pays.swapaxes(0, 1)


def _best(rules: TwentyOneRules, stuck: Sticking, hands: Ints, keys: Ints) -> tuple[Ints, Floats, float]:
    """The distinct keys, his best twists against each, and what he then pays."""
    holdings = holdings_of(rules)
    distinct, pays = pays_by(rules, stuck, hands, keys)
    twists, onward = best_twists(holdings, pays)
    firsts = holdings.handfuls.plus[EMPTY]
    paid = onward[:, np.arange(10) % holdings.columns, firsts][:, firsts > 0]
    return distinct, twists, float(paid.sum())


def owed_by_signal(rules: TwentyOneRules, stuck: Sticking, sight: Sight) -> dict[int, Floats]:
    """What an unsplit hand wins from each standing of the banker's, on average, given its signal."""
    tree = stuck.tree
    hands = np.flatnonzero(stuck.orders.any(axis=0) & (tree.split == 0) & (tree.fact(STANDING) != PONTOON))
    often = stuck.orders[:, hands].sum(axis=0) * card_chances(rules, tree)[hands]
    signals, groups = np.unique(
        tree.signal[hands] & np.array(sight[0])[tree.draws[hands]], return_inverse=True
    )
    won = winnings(rules)[tree.fact(STAKED)[hands], tree.fact(STANDING)[hands]] / rules.scale
    totals = np.array([np.bincount(groups, often * won[:, end]) for end in range(BUST, BANKERS_STANDINGS)])
    chances = np.bincount(groups, often)  # 0 for a signal that needs cards which were removed
    return dict(zip(signals.tolist(), (totals / np.where(chances > 0, chances, 1)).T, strict=True))


def _reply_to(
    rules: TwentyOneRules, stuck: Sticking, sight: Sight, depths: tuple[int, int]
) -> tuple[Banking, float]:
    """His best banking with this sight, and its shortfall."""
    tree, signals, twists, shortfall = stuck.tree, [], [fixed_twists(rules)[None]], 0.0
    is_reached = stuck.orders.any(axis=0)
    for split in np.unique(tree.split[is_reached]).tolist():
        hands = np.flatnonzero(is_reached & (tree.split == split))
        draws, signal = tree.draws[hands], tree.signal[hands]
        seen, chosen, paid = _best(rules, stuck, hands, signal & np.array(sight[split])[draws])
        signals.append(seen)
        twists.append(chosen)
        # No banker does better than one who plays each hand apart, and is shown any whose draws
        # are summed up.
        is_summed = (draws > depths[split > 0]) & (draws != _trick_draws(rules))
        if split or is_summed.any():
            shown = -1 - (tree.handful[hands] * len(tree.states) + tree.fact(STAKED)[hands])
            shortfall += paid - _best(rules, stuck, hands, np.where(is_summed, shown, signal))[2]
    return banking_of(sight, np.concatenate(signals), np.concatenate(twists)), shortfall


@lru_cache(maxsize=4)
def best_reply(rules: TwentyOneRules, punter: Punter) -> Reply:
    """The best reply to each first stake that the punter makes. Any other is met as the nearest is."""
    depth = SHALLOW if rules.banker_shows else _DEEP
    sight = joined(watchful_sight(rules, depth, sums=True), BY_PAIR)
    tree = tree_of(rules, joined(sight, punter.sight, watchful_sight(rules, SHALLOW, _splits(rules, punter))))
    bankings, owed, shortfall = [], [], 0.0
    for stake in punter.staking:
        stuck = sticking(punter, tree, stake)
        banking, short = _reply_to(rules, stuck, sight, (depth, SHALLOW))
        bankings.append(banking)
        owed.append(owed_by_signal(rules, stuck, sight))
        shortfall += stake * short
    nearest = np.abs(np.arange(rules.max_stake + 1)[:, None] - list(punter.staking)).argmin(axis=1)
    levels = np.eye(len(bankings))[nearest] if len(bankings) > 1 else None
    return Reply(Banker(tuple(bankings), levels), owed, max(shortfall, 0.0))
