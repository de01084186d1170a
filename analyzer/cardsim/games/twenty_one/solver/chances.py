"""How likely each hand is, jointly with the banker's first card and with how he ends.

Nothing is conditional. A hand's chance is that of its cards in one order, so the chances of the hands that
follow it add up to its own, and what a banker's check reveals is allowed for by leaving out his pontoons.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import PAIR, PAIRED
from cardsim.games.twenty_one.round.hands import VALUES
from cardsim.games.twenty_one.rules import PontoonRules
from cardsim.games.twenty_one.solver.banker import Banker
from cardsim.games.twenty_one.solver.pack import BAGS, Shoe, counts_of, shoe_of
from cardsim.games.twenty_one.solver.splits import DEGREES, KINDS, all_pair, hand_weights
from cardsim.games.twenty_one.solver.tree import ORIGINS, Bools, Tree, grow

ONCE, AGAIN = range(2)  # a pair is split once, or whenever the rules allow
_OF_THE_TABLE = "players", "max_stake", "shuffle", "bank_passes", "kitty", "sitting"


class Chances(NamedTuple):
    """A tree with its chances. `banker` is his first card less 1, or 0 if it is hidden."""

    tree: Tree
    row: Ints  # by hand; those that differ only in their stakes share one
    played: Floats  # [ONCE or AGAIN, row, banker, standing], in rounds that are played out
    checked: Floats  # [deal, banker]: with a pontoon that the banker shows at once
    pairs: Floats  # [value, k, banker, standing]: that k given cards are of that value and all pair
    can_resplit: Bools  # [value, 1]


def _joint(rules: PontoonRules, shoe: Shoe, bags: Ints) -> tuple[Floats, Ints]:
    """[row, banker, standing] for the distinct bags that the shoe can hold, and the row of each bag."""
    distinct, rows = np.unique(bags, return_inverse=True)
    counts = counts_of(distinct)
    chance = shoe.chance(counts)
    possible = chance > 0
    joint = Banker(rules, shoe).ends(np.vstack([counts[:1], counts[possible]]))
    joint *= np.r_[0, chance[possible]][:, None, None]
    return joint, np.where(possible, np.cumsum(possible), 0)[rows]


def _weights(rules: PontoonRules, can_resplit: Bools) -> Floats:
    """[ONCE or AGAIN, origin, k]."""
    weights = np.zeros((2, ORIGINS // KINDS, KINDS, DEGREES))
    weights[:, 0, 0, 0] = 1
    for value in VALUES:
        weights[ONCE, value] = hand_weights(rules, value, 2)
        weights[AGAIN, value] = hand_weights(rules, value, rules.most_hands if can_resplit[value] else 2)
    return weights.reshape(2, ORIGINS, DEGREES)


def work_out(rules: PontoonRules, shoe: Shoe) -> Chances:
    """The chances when dealing from this shoe, which may lack some of its cards."""
    tree = grow(rules)
    deals, can_resplit = tree.deals, np.zeros(11, bool)
    with_room = (deals.origin > 0) & (deals.second == PAIRED)
    can_resplit[deals.first[with_room]] = (tree.fact(PAIR)[tree.roots[with_room]] > 0) & (
        rules.most_hands > 2
    )

    keys, row = np.unique(tree.origin * len(tree.bags) + tree.handful, return_inverse=True)
    origin, handful = np.divmod(keys, len(tree.bags))
    weights = _weights(rules, can_resplit)[:, origin]
    card = np.r_[0, BAGS]
    more = np.arange(DEGREES) * weights.any(axis=0)
    bags = np.vstack(
        [card[:, None] * np.arange(DEGREES), tree.bags[handful, None] + more * card[origin // KINDS, None]]
    )
    joint, rows = _joint(rules, shoe, bags.ravel())
    pair_rows, rows = np.split(rows.reshape(bags.shape), [len(card)])

    checked = joint[rows[row[tree.roots], 0], :, -1] * rules.banker_checks
    joint[:, :, -1] *= not rules.banker_checks
    played = np.empty((2, len(keys), *joint.shape[1:]))
    for group in np.split(np.arange(len(keys)), np.flatnonzero(np.diff(origin)) + 1):
        used = np.flatnonzero(weights[:, group[0]].any(axis=0))
        played[:, group] = np.einsum(
            "mk,krbs->mrbs", weights[:, group[0], used], joint[rows[group][:, used].T]
        )
    same = np.array([all_pair(rules, value)[:DEGREES] for value in range(11)])
    return Chances(
        tree, row, played, checked, joint[pair_rows] * same[:, :, None, None], can_resplit[:, None]
    )


@lru_cache(maxsize=3)
def _from_a_shuffle(rules: PontoonRules) -> Chances:
    return work_out(rules, shoe_of(rules))


def chances_of(rules: PontoonRules) -> Chances:
    """The chances after a shuffle. Rules that differ only in money or in company share them."""
    usual = PontoonRules()
    return _from_a_shuffle(
        rules.unpaid().model_copy(update={key: getattr(usual, key) for key in _OF_THE_TABLE})
    )
