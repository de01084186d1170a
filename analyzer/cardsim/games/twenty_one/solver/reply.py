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
from cardsim.games.twenty_one.solver.banking import Banker, Banking, banking_of, fixed_twists, holdings_of
from cardsim.games.twenty_one.solver.chances import tree_of
from cardsim.games.twenty_one.solver.flow import Flow, chance_of, resplits
from cardsim.games.twenty_one.solver.pack import EMPTY, counts_of, shoe_of
from cardsim.games.twenty_one.solver.payoffs import Payoffs, best_twists
from cardsim.games.twenty_one.solver.punter import Punter
from cardsim.games.twenty_one.solver.tree import Bools, Tree
from cardsim.games.twenty_one.standings import BANKERS_STANDINGS, BUST, PONTOON, VALUES
from cardsim.games.twenty_one.views import SPLIT, STICK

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
        return (
            EVERYTHING & ~ORDER | LAST
            if sums
            else PAIR_SPLIT | PAID | LAST | DRAWN * (_trick_draws(rules) > 0)
        )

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
    flow = Flow(tree, resplits(tree, moves))
    orders = flow.reach(moves, punter.staking[stake]) * chance_of(moves, STICK, slice(None))
    return Sticking(tree, np.asarray(flow.again.any(axis=1)), orders.T)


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
    often = (
        stuck.orders[:, hands].sum(axis=0) * shoe_of(rules).chance(counts_of(tree.bags))[tree.handful[hands]]
    )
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
