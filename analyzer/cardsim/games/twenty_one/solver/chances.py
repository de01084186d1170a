"""How likely each hand is, jointly with the banker's first card and with how he ends.

Nothing is conditional. A hand's chance is that of its cards in one order, so the chances of the hands that
follow it add up to its own, and what a banker's check reveals is allowed for by leaving out his pontoons.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import ASK, CHOSEN, MOVE, SOFT, STANDING, TOTAL, banker_graph
from cardsim.games.twenty_one.round.hands import banker_twists
from cardsim.games.twenty_one.round.signals import BLIND, ONE_SPLIT, PAIR_SPLIT, Sight, joined
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.hands import (
    BAGS,
    DEGREES,
    EMPTY,
    KINDS,
    NONE,
    ORIGINS,
    Handfuls,
    NextCards,
    Shoe,
    Tree,
    all_pair,
    bare_rules,
    counts_of,
    grouped,
    hand_weights,
    handfuls,
    shoe_of,
    tree_of,
)
from cardsim.games.twenty_one.standings import BUST, PONTOON, TRICK, VALUES
from cardsim.games.twenty_one.views import STICK, TWIST

# How a banker plays: for each signal, whether he twists on each handful of cards


@dataclass(frozen=True, eq=False)
class Holdings:
    """Every handful that the banker can hold, with its row of his graph."""

    handfuls: Handfuls
    facts: Ints  # [handful, column of the graph]
    columns: int  # his first cards that the punters tell apart: 10 if it shows, or else 1

    @cached_property
    def choices(self) -> Ints:
        """The handfuls on which he may stick or twist."""
        return np.flatnonzero(self.facts[:, MOVE] == ASK)

    @property
    def standings(self) -> Ints:
        """What each handful counts as, if he stops there."""
        return self.facts[:, STANDING]

    def twists(self, chosen: NDArray[Any]) -> Floats:
        """[..., handful], from the chance that he twists on each of `choices`."""
        twists: Floats = np.zeros((*chosen.shape[:-1], len(self.facts))) + (self.facts[:, MOVE] == TWIST)
        twists[..., self.choices] = chosen
        return twists

    def orders(self, twists: Floats) -> Floats:
        """[..., column, handful]: the orders of cards that bring him there, each times its chance."""
        orders, sizes = np.zeros(twists.shape), self.handfuls.sizes
        firsts = self.handfuls.plus[EMPTY]
        for column, card in enumerate(firsts.tolist()):
            if card != NONE:
                orders[..., column % self.columns, card] = 1
        for size, larger, step in zip(sizes[1:], sizes[2:], self.handfuls.steps[1:], strict=False):
            drawing = orders[..., size] * twists[..., size]
            orders[..., larger] = (drawing.reshape(-1, len(step)) @ step).reshape(*drawing.shape[:-1], -1)
        return orders

    def stops(self, twists: Floats) -> Floats:
        """Those of `orders` on which he stops."""
        return self.orders(twists) * (1 - twists)


@lru_cache(maxsize=16)
def _holdings(rules: TwentyOneRules) -> Holdings:
    graph, among = banker_graph(rules, chooses=True), handfuls(rules)
    nodes, at = graph.nodes, np.zeros(len(among.bags), np.int64)
    at[EMPTY] = graph.starts[0, 0]
    for size in among.sizes:
        drawing = size.start + np.flatnonzero(nodes[at[size], MOVE] != STICK)
        row, card = np.nonzero(among.plus[drawing] != NONE)
        node = at[drawing[row]]
        node = np.where(nodes[node, MOVE] == ASK, nodes[node, CHOSEN + TWIST], node)
        at[among.plus[drawing[row], card]] = nodes[node, card + 1]
    return Holdings(among, nodes[at], 10 if rules.banker_shows else 1)


def holdings_of(rules: TwentyOneRules) -> Holdings:
    """The banker's handfuls under these rules."""
    return _holdings(bare_rules(rules))


@dataclass(frozen=True, eq=False)
class Banking:
    """How he plays against one first stake. A signal that is not listed gets the first way."""

    sight: Sight
    signals: Ints  # in order
    ways: Ints  # by signal
    twists: Floats  # [way, his first card less 1 or 0 if hidden, handful]: the chance that he twists

    def way(self, signals: Ints, split: Ints | int, draws: Ints | int) -> Ints:
        """His way against hands that were split from these values, and that gave these signals."""
        seen = signals & np.array(self.sight)[split, draws]
        place = np.searchsorted(self.signals, seen).clip(max=len(self.signals) - 1)
        return np.where(self.signals[place] == seen, self.ways[place], 0)

    @property
    def watches_splits(self) -> bool:
        """Whether he looks at how split hands were played. Then they cannot be valued one by one exactly."""
        return any(mask & ~PAIR_SPLIT for row in self.sight[1:] for mask in row)


def banking_of(sight: Sight, signals: Sequence[int] | Ints, twists: Floats) -> Banking:
    """From the twists against each signal, after those against any other. Signals share what is alike."""
    numbers: dict[bytes, int] = {}
    ways = np.array([numbers.setdefault(each.tobytes(), len(numbers)) for each in twists])
    order = np.argsort(signals)
    return Banking(
        sight, np.array(signals)[order], ways[1:][order], twists[np.unique(ways, return_index=True)[1]]
    )


def fixed_twists(rules: TwentyOneRules) -> Floats:
    """[column, handful] for the fixed rule."""
    holdings = holdings_of(rules)
    facts = holdings.facts[holdings.choices]
    return holdings.twists(
        np.tile(banker_twists(rules, facts[:, TOTAL], facts[:, SOFT]), (holdings.columns, 1))
    )


def fixed_banking(rules: TwentyOneRules) -> Banking:
    """The fixed rule."""
    return Banking(BLIND, np.zeros(1, np.int64), np.zeros(1, np.int64), fixed_twists(rules)[None])


@dataclass(frozen=True, eq=False)
class Banker:
    """How he plays against every first stake. `None` stands for the fixed rule."""

    bankings: tuple[Banking | None, ...] = (None,)
    levels: Floats | None = None  # [first stake, banking]: the chance of each, if there are several
    is_blind: bool = False  # he takes no notice of the punters, so how many they are makes no difference

    def facing(self, stake: int) -> Iterator[tuple[float, Banking | None]]:
        """Each way in which he may meet a first stake, with its chance."""
        chances = [1.0] if self.levels is None else self.levels[stake].tolist()
        return ((chance, banking) for chance, banking in zip(chances, self.bankings, strict=True) if chance)

    def level(self, stake: int) -> int:
        """The place of his likeliest banking against a first stake."""
        return 0 if self.levels is None else int(self.levels[stake].argmax())


FIXED_BANKER = Banker(is_blind=True)


# How his hand ends, when some cards are gone from the shoe
#
# Every order of the same cards is equally likely. So the orders that lead to each final hand are counted
# once, and only the chance of its cards is worked out again for each set of cards that are gone.

# Sets of gone cards. So few stay in the cache, and do not wake BLAS's threads, which spin on a busy machine.
AT_ONCE = 48


class Endings:
    """A banker's final hands.

    `standings` are the ways in which he can end: bust first, and a pontoon last.
    """

    def __init__(self, holdings: Holdings, banking: Banking, shoe: Shoe) -> None:
        self._shoe, self._columns = shoe, holdings.columns
        stops, standings = holdings.stops(banking.twists), holdings.standings
        stopped = stops.any(axis=(0, 1))
        self.standings = np.array([BUST, *range(min(standings[stopped].min(), 21), 22), TRICK, PONTOON])
        ends = [np.flatnonzero(stopped & (standings == standing)) for standing in self.standings[1:]]
        self._next = NextCards(shoe, holdings.handfuls, np.concatenate(ends))
        self._ends = [(self._next.rows[end], stops[..., end]) for end in ends]

    def _some(self, gone: Ints, ways: Ints) -> Floats:
        chances, shoe = self._next.after(gone), self._shoe
        if (ways == ways[0]).all():
            stands = [stops[ways[0]] @ chances.take(rows, axis=0) for rows, stops in self._ends]
        else:
            stands = [np.einsum("gch,hg->cg", stops[ways], chances[rows]) for rows, stops in self._ends]
        first = shoe.left(gone).T / shoe.size(gone.sum(axis=1)) if self._columns > 1 else 1
        return np.stack([first - sum(stands), *stands]).T

    def _all(self, gone: Ints, ways: Ints) -> Floats:
        ends = np.empty((len(gone), self._columns, len(self.standings)))
        for start in range(0, len(gone), AT_ONCE):
            some = slice(start, start + AT_ONCE)
            ends[some] = self._some(gone[some], ways[some])
        return ends

    def chances(self, gone: Ints, ways: Ints) -> Floats:
        """[row of `gone`, first card if it shows, standing]: the chance of that first card and that end."""
        if self._shoe.finite:
            return self._all(gone, ways)
        distinct, rows = np.unique(ways, return_inverse=True)
        return self._all(gone[: len(distinct)], distinct)[rows]


def fixed_endings(rules: TwentyOneRules) -> tuple[Ints, Floats]:
    """The fixed banker's standings, and [first card if it shows, standing]: their chances after a shuffle."""
    endings = Endings(holdings_of(rules), fixed_banking(rules), shoe_of(rules))
    (by_card,) = endings.chances(np.zeros((1, 10), np.int64), np.zeros(1, np.int64))
    return endings.standings, by_card


# Both together

ONCE, AGAIN = range(2)  # a pair is split once, or whenever the rules allow
PAIR_BAGS = np.r_[0, BAGS]  # by the value that was split, or 0


class Problem(NamedTuple):
    """A punter's round against one way of banking. `None` is the fixed rule."""

    rules: TwentyOneRules
    banking: Banking | None = None
    sight: Sight = BLIND  # what the punter himself tells apart

    @property
    def whole_sight(self) -> Sight:
        """What either side tells apart."""
        return joined(self.sight, self.banking.sight) if self.banking else self.sight


def at_least_stake(rules: TwentyOneRules, banker: Banker) -> Problem:
    """The round against a banker, as he meets the least first stake."""
    return Problem(rules, banker.bankings[banker.level(rules.min_stake)])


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
    (ways, places), rows = grouped(ways, places)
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
    (origin, handful, way), row = grouped(
        tree.origin, tree.handful, banking.way(tree.signal, tree.split, tree.draws)
    )
    weights, values = split_weights(rules, tree)[:, origin], np.arange(11)
    more = np.arange(DEGREES) * weights.any(axis=0) * PAIR_BAGS[origin // KINDS, None]
    bags = np.vstack([PAIR_BAGS[:, None] * np.arange(DEGREES), tree.bags[handful, None] + more])
    ways = np.r_[banking.way(values * ONE_SPLIT, values, 0), way]
    joint, rows = _joint(endings, shoe, bags.ravel(), ways.repeat(DEGREES))
    pair_rows, rows = np.split(rows.reshape(bags.shape), [len(values)])

    checked = np.zeros((len(tree.roots), joint.shape[1]))
    if rules.banker_checks:  # his pontoon, which is his last standing, ends the round at once
        checked = joint[rows[row[tree.roots], 0], :, -1]
        joint[:, :, -1] = 0
    played = np.empty((2, len(origin), *joint.shape[1:]))
    for group in np.split(np.arange(len(origin)), np.flatnonzero(np.diff(origin)) + 1):
        used = np.flatnonzero(weights[:, group[0]].any(axis=0))
        played[:, group] = np.einsum(
            "mk,krbs->mrbs", weights[:, group[0], used], joint[rows[group][:, used].T]
        )
    same = np.array([all_pair(rules, value)[:DEGREES] for value in range(11)])
    watched = np.unique(origin[way != ways[origin // KINDS]] // KINDS)
    return Chances(
        tree, row, endings.standings, played, checked, joint[pair_rows] * same[:, :, None, None], watched
    )


@lru_cache(maxsize=3)
def _from_a_shuffle(rules: TwentyOneRules, banking: Banking | None, sight: Sight) -> Chances:
    return work_out(rules, shoe_of(rules), banking, sight)


def chances_of(problem: Problem) -> Chances:
    """The chances after a shuffle."""
    return _from_a_shuffle(bare_rules(problem.rules), problem.banking, problem.whole_sight)
