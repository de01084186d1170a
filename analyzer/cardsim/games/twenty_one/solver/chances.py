"""How likely each hand is, jointly with the banker's first card and with how he ends.

Nothing is conditional. A hand's chance is that of its cards in one order, so the chances of the hands that
follow it add up to its own, and what a banker's check reveals is allowed for by leaving out his pontoons.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.signals import BLIND, ONE_SPLIT, Sight, joined
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.banker import Endings
from cardsim.games.twenty_one.solver.banking import Banking, fixed_banking, holdings_of
from cardsim.games.twenty_one.solver.pack import BAGS, Shoe, counts_of, shoe_of
from cardsim.games.twenty_one.solver.splits import DEGREES, KINDS, all_pair, hand_weights
from cardsim.games.twenty_one.solver.tree import ORIGINS, Tree, grow
from cardsim.games.twenty_one.standings import VALUES

ONCE, AGAIN = range(2)  # a pair is split once, or whenever the rules allow
PAIR_BAGS = np.r_[0, BAGS]  # by the value that was split, or 0


class Problem(NamedTuple):
    """A punter's round against one way of banking. `None` is the fixed rule."""

    rules: TwentyOneRules
    banking: Banking | None = None
    sight: Sight = BLIND  # what the punter himself tells apart


class Chances(NamedTuple):
    """A tree with its chances. `banker` is his first card less 1, or 0 if it is hidden."""

    tree: Tree
    row: Ints  # by hand; those that the banker meets alike, and that hold the same cards, share one
    standings: Ints  # the banker's
    played: Floats  # [ONCE or AGAIN, row, banker, standing], in rounds that are played out
    checked: Floats  # [deal, banker]: with a pontoon that the banker shows at once
    pairs: Floats  # [value, k, banker, standing]: that k given cards are of that value and all pair
    watched: Ints  # the values split, or 0 for none, after which the banker's way depends on the draws


def _joint(endings: Endings, shoe: Shoe, bags: Ints, ways: Ints) -> tuple[Floats, Ints]:
    """[row, banker, standing] for each distinct way and bag that the shoe can hold, and the row of each."""
    bags, places = np.unique(bags, return_inverse=True)
    keys, rows = np.unique(ways * len(bags) + places, return_inverse=True)
    ways, places = np.divmod(keys, len(bags))
    counts = counts_of(bags)
    counts, chance = counts[places], shoe.chance(counts)[places]
    possible = chance > 0
    joint = endings.chances(np.vstack([counts[:1], counts[possible]]), np.r_[0, ways[possible]])
    joint *= np.r_[0, chance[possible]][:, None, None]
    return joint, np.where(possible, np.cumsum(possible), 0)[rows]


def split_weights(rules: TwentyOneRules, tree: Tree) -> Floats:
    """[ONCE or AGAIN, origin, k]: how much a hand counts with k more cards of its pair's value gone."""
    weights = np.zeros((2, ORIGINS // KINDS, KINDS, DEGREES))
    weights[:, 0, 0, 0] = 1
    for value in VALUES:
        weights[ONCE, value] = hand_weights(rules, value, 2)
        weights[AGAIN, value] = hand_weights(rules, value, rules.most_hands if tree.can_resplit[value] else 2)
    return weights.reshape(2, ORIGINS, DEGREES)


def work_out(
    rules: TwentyOneRules, shoe: Shoe, banking: Banking | None = None, sight: Sight = BLIND
) -> Chances:
    """The chances when dealing from this shoe, which may lack some of its cards."""
    banking = banking or fixed_banking(rules)
    tree, endings = tree_of(rules, joined(sight, banking.sight)), Endings(holdings_of(rules), banking, shoe)
    shape = ORIGINS, len(tree.bags), len(banking.twists)
    facts = tree.origin, tree.handful, banking.way(tree.signal, tree.split, tree.draws)
    keys, row = np.unique(np.ravel_multi_index(facts, shape), return_inverse=True)
    origin, handful, way = np.unravel_index(keys, shape)
    weights, values = split_weights(rules, tree)[:, origin], np.arange(11)
    more = np.arange(DEGREES) * weights.any(axis=0) * PAIR_BAGS[origin // KINDS, None]
    bags = np.vstack([PAIR_BAGS[:, None] * np.arange(DEGREES), tree.bags[handful, None] + more])
    ways = np.r_[banking.way(values * ONE_SPLIT, values, 0), way]
    joint, rows = _joint(endings, shoe, bags.ravel(), ways.repeat(DEGREES))
    pair_rows, rows = np.split(rows.reshape(bags.shape), [len(values)])

    checked = joint[rows[row[tree.roots], 0], :, -1] * rules.banker_checks
    joint[:, :, -1] *= not rules.banker_checks
    played = np.empty((2, len(keys), *joint.shape[1:]))
    for group in np.split(np.arange(len(keys)), np.flatnonzero(np.diff(origin)) + 1):
        used = np.flatnonzero(weights[:, group[0]].any(axis=0))
        played[:, group] = np.einsum(
            "mk,krbs->mrbs", weights[:, group[0], used], joint[rows[group][:, used].T]
        )
    same = np.array([all_pair(rules, value)[:DEGREES] for value in range(11)])
    watched = np.unique(origin[way != ways[origin // KINDS]] // KINDS)
    return Chances(
        tree, row, endings.standings, played, checked, joint[pair_rows] * same[:, :, None, None], watched
    )


def _shared(rules: TwentyOneRules) -> TwentyOneRules:
    """Rules that differ only in money or in company have the same hands and chances."""
    return rules.unpaid().for_one_round()


_grown = lru_cache(maxsize=3)(grow)


def tree_of(rules: TwentyOneRules, sight: Sight) -> Tree:
    """The whole tree, which is kept for a while."""
    return _grown(_shared(rules), sight)


@lru_cache(maxsize=3)
def _from_a_shuffle(rules: TwentyOneRules, banking: Banking | None, sight: Sight) -> Chances:
    return work_out(rules, shoe_of(rules), banking, sight)


def chances_of(problem: Problem) -> Chances:
    """The chances after a shuffle."""
    rules, banking, sight = problem
    return _from_a_shuffle(_shared(rules), banking, joined(sight, banking.sight) if banking else sight)
