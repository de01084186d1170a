"""Every hand that a punter can reach: the game's graph of states, crossed with the exact cards held.

Against a banker who watches, it is crossed with the hand's signal too.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.bags import bag_of, how_many
from cardsim.games.twenty_one.round.graph import (
    ASK,
    CHOSEN,
    MAX_PRICE,
    MIN_PRICE,
    MOVE,
    NOWHERE,
    PAIR,
    PAIRED,
    Graph,
    rules_graph,
)
from cardsim.games.twenty_one.round.hands import pair_classes
from cardsim.games.twenty_one.round.signals import BLIND, BOUGHT, ONE_SPLIT, Sight, after_draw
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.views import BUY, BUY_MAX, MOVES, STICK, TWIST

Bools = NDArray[np.bool_]


# The cards in the shoe, and every handful of them that does not pass 21

BAGS = np.array([bag_of(value) for value in VALUES])
EMPTY = 0  # the handful of no cards
NONE = -1  # one that is bust, or that the shoe cannot make


class Shoe(NamedTuple):
    """How many cards there are of each value, ace first."""

    counts: tuple[int, ...]
    finite: bool

    def _missed(self, gone: Ints) -> Ints:
        """An infinite shoe misses nothing that is dealt from it."""
        return gone if self.finite else np.zeros_like(gone)

    def left(self, gone: Ints, more: int | Ints = 0) -> Floats:
        """[..., value]: what remains after the cards that are gone, and `more` of each value."""
        left: Floats = np.array(self.counts, np.float64) - self._missed(gone + more)
        return left.clip(0)

    def size(self, gone: Ints) -> Floats:
        """How many cards remain after this many."""
        return (sum(self.counts) - self._missed(gone)).astype(np.float64).clip(1)

    def chance(self, counts: Ints) -> Floats:
        """The chance that the first cards are those of each row, in one given order."""
        most = int(counts.sum(axis=1).max())
        drawn = np.arange(most)
        ways = np.cumprod(np.vstack([np.ones(10), self.left(drawn[:, None])]), axis=0)
        all_ways = np.cumprod([1, *self.size(drawn)])
        chance: Floats = ways[counts, np.arange(10)].prod(axis=1) / all_ways[counts.sum(axis=1)]
        return chance


def _by_value(by_rank: tuple[int, ...], finite: bool) -> Shoe:
    return Shoe((*by_rank[:9], sum(by_rank[9:])), finite)


def shoe_of(rules: TwentyOneRules) -> Shoe:
    """The shoe after a shuffle."""
    return _by_value(rules.shoe, rules.packs > 0)


def counts_of(bags: Ints) -> Ints:
    """[bag, value - 1]: how many of each value."""
    return np.array([how_many(bags, value) for value in VALUES]).T  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class Handfuls:
    """Sets of card values, in order of size."""

    bags: Ints
    plus: Ints  # [handful, value - 1]: with one more card
    sizes: tuple[slice, ...]

    @cached_property
    def steps(self) -> list[Floats]:
        """By size, but for the last: [handful, handful of the next size] is 1 if a card leads there."""
        steps = []
        for size, larger in pairwise(self.sizes):
            row, card = np.nonzero(self.plus[size] != NONE)
            steps.append(np.zeros((size.stop - size.start, larger.stop - larger.start)))
            steps[-1][row, self.plus[size][row, card] - larger.start] = 1
        return steps


@lru_cache(maxsize=16)
def _handfuls(shoe: Shoe, most_cards: int) -> Handfuls:
    layers, plus, sizes = [np.zeros(1, np.int64)], [], [slice(0, 1)]
    while len(layers[-1]):
        counts = counts_of(layers[-1])
        fits = (counts @ VALUES)[:, None] + np.array(VALUES) <= 21
        fits &= (shoe.left(counts) > 0) & (len(layers) <= most_cards)
        bags, numbers = np.unique((layers[-1][:, None] + BAGS)[fits], return_inverse=True)
        plus.append(np.full(fits.shape, NONE))
        plus[-1][fits] = sizes[-1].stop + numbers
        layers.append(bags)
        sizes.append(slice(sizes[-1].stop, sizes[-1].stop + len(bags)))
    return Handfuls(np.concatenate(layers), np.concatenate(plus), tuple(sizes[:-1]))


def handfuls(rules: TwentyOneRules) -> Handfuls:
    """Every set of cards that the punter or the banker can hold, whatever has been removed."""
    return _handfuls(_by_value(rules.whole_shoe, rules.packs > 0), rules.bankers_hand.trick_cards or 21)


class _Step(NamedTuple):
    """The handfuls of one size, each as a smaller one and a card."""

    rows: slice
    smaller: Ints
    draw: Ints  # 10 × how many of that card it already holds + its value - 1


class NextCards:
    """Gives the chance that the next cards are those of each wanted handful, in one given order."""

    def __init__(self, shoe: Shoe, among: Handfuls, wanted: Ints) -> None:
        bags, plus, sizes = among.bags, among.plus, among.sizes
        smaller, card = np.zeros((2, len(bags)), np.int64)
        for value in range(10):
            fits = np.flatnonzero(plus[:, value] != NONE)
            smaller[plus[fits, value]], card[plus[fits, value]] = fits, value
        draw = 10 * counts_of(bags)[smaller, card] + card
        needed = np.isin(np.arange(len(bags)), wanted)
        for size in reversed(sizes):
            needed[smaller[size][needed[size]]] = True
        self.rows = rows = np.cumsum(needed) - 1  # by handful: its row in what `after` gives
        kept = (size.start + np.flatnonzero(needed[size]) for size in sizes[1:])
        self._shoe = shoe
        self._steps = [
            _Step(slice(rows[k[0]], rows[k[-1]] + 1), rows[smaller[k]], draw[k]) for k in kept if len(k)
        ]

    def after(self, gone: Ints) -> Floats:
        """[row, set of cards that are gone]. Each handful is built from a smaller one, a card at a time."""
        shoe, held = self._shoe, np.arange(len(self._steps))
        left = shoe.left(gone, held[:, None, None]).transpose(0, 2, 1).reshape(-1, len(gone))
        share = 1 / shoe.size(gone.sum(axis=1) + held[:, None])
        chances = np.empty((self._steps[-1].rows.stop, len(gone)))
        chances[EMPTY] = 1
        for size, (rows, smaller, draw) in enumerate(self._steps):
            next_card = (left[: 10 * size + 10] * share[size]).take(draw, axis=0)
            np.multiply(chances.take(smaller, axis=0), next_card, out=chances[rows])
        return chances


# The ways in which a split can go
#
# A hand's own draws tell the other hands nothing on average, so only the second cards matter: each pairs or
# does not. A chance is written as a polynomial whose term of degree k stands for "k given cards all pair".
# A card that pairs is then x, and one that does not is 1 - x.

# A split hand's second card: another value, a ten-card that is not of its rank, or one that pairs.
OTHER_VALUE, OTHER_RANK, PAIRING = range(3)
KINDS = 3
DEGREES = 10  # more than the pairing cards that any split can involve


class SecondCards(NamedTuple):
    """How many of a split's hands ended with a second card that pairs, and how many did not."""

    paired: int
    unpaired: int


def _term(pairing: int, others: int) -> Floats:
    term: Floats = np.eye(DEGREES)[pairing]
    for _ in range(others):
        term = term - np.roll(term, 1)
    return term


def _runs(room: int, waiting: int = 2, unpaired: int = 0) -> Iterator[tuple[int, int]]:
    """Each run of second cards until no more can be split: the hands that did not pair, and those left."""
    if not (room and waiting):
        yield unpaired, waiting
        return
    yield from _runs(room, waiting - 1, unpaired + 1)
    yield from _runs(room - 1, waiting + 1, unpaired)


@cache
def other_cards(most_hands: int) -> tuple[Floats, Floats]:
    """Summed over a split's hands, the chance of all its cards outside the hand.

    The first is for a hand whose second card does not pair, and the second for one whose does.
    """
    unpaired_hands, paired_hands = np.zeros((2, DEGREES))
    for unpaired, waiting in _runs(most_hands - 2):
        partners = unpaired + waiting - 1
        paired_hands += waiting * _term(partners, unpaired)
        unpaired_hands += waiting * _term(partners, unpaired) + unpaired * _term(partners, unpaired - 1)
    return unpaired_hands, paired_hands


@cache
def second_cards(most_hands: int) -> dict[SecondCards, Floats]:
    """The chance of the pair and of each way that its second cards can fall."""
    counted: Counter[SecondCards] = Counter()
    for unpaired, waiting in _runs(most_hands - 2):
        for pairing in map(int.bit_count, range(2**waiting)):
            counted[SecondCards(pairing, unpaired + waiting - pairing)] += 1
    return {end: ways * _term(2 * end.paired + end.unpaired, end.unpaired) for end, ways in counted.items()}


def all_pair(rules: TwentyOneRules, value: int) -> Floats:
    """By how many cards of this value there are: the chance that they all pair with one another."""
    classes = pair_classes(rules.hand)
    if value < 10 or classes[10] == classes[13]:
        return np.ones(DEGREES + 2)
    by_rank = np.array(rules.shoe[9:])
    gone = np.arange(DEGREES + 1)[:, None] if rules.packs else np.zeros((DEGREES + 1, 1), np.int64)
    one_rank = np.cumprod((by_rank - gone).clip(0) / (by_rank.sum() - gone).clip(1), axis=0)
    return np.append(1.0, one_rank.sum(axis=1))


def hand_weights(rules: TwentyOneRules, value: int, most_hands: int) -> Floats:
    """[kind of second card, k]: how much a split hand counts with k more cards of the pair's value gone."""
    unpaired, paired = other_cards(most_hands)
    same = all_pair(rules, value)
    with_first, with_both = same[1:-1], same[2:]
    weights: Floats = np.array(
        [unpaired * with_first, unpaired * (with_first - with_both), paired * with_both]
    )
    return weights / (float(same[2]) or 1)


# The tree of hands

DRAWS = (TWIST, BUY, BUY_MAX)
ORIGINS = 11 * KINDS  # KINDS × the value that a hand was split from, or 0, + the kind of its second card


class Deals(NamedTuple):
    """The first two cards of a hand."""

    first: Ints
    second: Ints  # a value, or PAIRED
    origin: Ints
    share: NDArray[np.float64]  # of the deals of these values; ten-cards may pair or not

    def places(self, graph: Graph, banker: int) -> Ints:
        """Where each is in a graph."""
        dealt = graph.nodes[graph.starts[banker, 0], self.first]
        one_card = np.where(self.origin > 0, graph.starts[banker, self.first], dealt)
        places: Ints = graph.nodes[one_card, self.second]
        return places


@dataclass(frozen=True, eq=False)
class Tree:
    """Arrays by hand, in order of the cards held. Hand 0 stands for a bust, and for what cannot happen.

    Hands that differ only in the kind of their second card look alike to a strategy, and lie together.
    """

    deals: Deals
    roots: Ints  # the hand of each deal
    layers: tuple[slice, ...]  # the hands of two cards, of three, and so on
    origin: Ints
    handful: Ints
    state: Ints  # its row of `states`
    signal: Ints  # as much of it as the tree's sight sees
    children: NDArray[np.int32]  # [move - TWIST, value - 1, hand]
    states: Ints
    bags: Ints  # by handful
    most_hands: int

    def fact(self, column: int) -> Ints:
        """A column of the game's graph, for each hand."""
        return self.states[:, column].take(self.state)

    @cached_property
    def split(self) -> Ints:
        """The value that each hand was split from, or 0."""
        return self.origin // KINDS

    @cached_property
    def draws(self) -> Ints:
        """How many cards each hand has drawn."""
        return np.repeat(
            [0, *range(len(self.layers))], [1, *(each.stop - each.start for each in self.layers)]
        )

    @cached_property
    def can_resplit(self) -> Bools:
        """[value, 1]: whether a pair of it may be split again."""
        deals, allowed = self.deals, np.zeros((11, 1), bool)
        with_room = (deals.origin > 0) & (deals.second == PAIRED)
        allowed[deals.first[with_room], 0] = (self.fact(PAIR)[self.roots[with_room]] > 0) & (
            self.most_hands > 2
        )
        return allowed

    @cached_property
    def legal(self) -> Bools:
        """[move, hand]. A hand that has ended sticks, and BUY_MAX counts only where it is not BUY."""
        return _legal(self.states).take(self.state, axis=1)

    @cached_property
    def prices(self) -> Ints:
        """[move, hand]: what a move adds to the stake."""
        prices = np.zeros((MOVES, len(self.state)), np.int64)
        prices[BUY], prices[BUY_MAX] = self.fact(MIN_PRICE), self.fact(MAX_PRICE)
        return prices

    @cached_property
    def likeliest_twin(self) -> Ints:
        """The first of the hands that look like each. Its choice stands for them all."""
        looks = np.stack([self.split, self.handful, self.state, self.signal])
        is_first = np.r_[True, (looks[:, 1:] != looks[:, :-1]).any(axis=0)]
        return np.maximum.accumulate(np.arange(len(is_first)) * is_first, dtype=np.int64)


def _legal(states: Ints) -> Bools:
    legal: Bools = (states[:, CHOSEN:] != NOWHERE).T & (states[:, MOVE] == ASK)
    legal[STICK] |= states[:, MOVE] != ASK
    legal[BUY_MAX] &= states[:, MAX_PRICE] > states[:, MIN_PRICE]
    return legal


def _deals(rules: TwentyOneRules, graph: Graph, split: int | None) -> Deals:
    deals = []
    for first in VALUES:
        others = [second for second in VALUES if second != first]
        pairs = float(all_pair(rules, first)[2]) if graph.starts[0, first] else 0.0
        deals += [(first, second, 0, 1.0) for second in others]
        if pairs < 1:
            deals.append((first, first, 0, 1 - pairs))
        if pairs:
            deals.append((first, PAIRED, 0, pairs))
            origin = KINDS * first
            deals += [(first, second, origin + OTHER_VALUE, 1.0) for second in others]
            if pairs < 1:
                deals.append((first, first, origin + OTHER_RANK, 1.0))
            deals += [(first, second, origin + PAIRING, 1.0) for second in (first, PAIRED)]
    wanted = [deal for deal in deals if split is None or deal[2] // KINDS == split]
    return Deals(*map(np.array, zip(*wanted, strict=True)))


def grouped(*facts: Ints | Bools) -> tuple[Ints, Ints]:
    """[fact, group] for each distinct combination of some small facts, in order, and each item's group."""
    shape = [int(fact.max(initial=0)) + 1 for fact in facts]
    keys, groups = np.unique(np.ravel_multi_index(facts, shape), return_inverse=True)
    return np.array(np.unravel_index(keys, shape)), groups


def _distinct(origin: Ints, handful: Ints, state: Ints, signal: Ints) -> tuple[Ints, Ints]:
    """[fact, hand] for the distinct hands among these, and the number of each."""
    signals, place = np.unique(signal, return_inverse=True) if signal.any() else (signal[:1], signal)
    split, kind = np.divmod(origin, KINDS)
    (split, handful, state, place, kind), numbers = grouped(split, handful, state, place, kind)
    return np.stack([split * KINDS + kind, handful, state, signals[place]]), numbers


def grow(rules: TwentyOneRules, sight: Sight = BLIND, split: int | None = None) -> Tree:
    """The tree of these rules: all of it, or only the hands split from one value, 0 being unsplit ones."""
    graph, among = rules_graph(rules), handfuls(rules)
    states, plus, masks = graph.nodes, among.plus, np.array(sight)
    legal, deals = _legal(states), _deals(rules, graph, split)
    onward = states[states[:, CHOSEN + TWIST : CHOSEN + BUY_MAX + 1], 1:PAIRED]
    pair = deals.origin // KINDS
    second = np.where(deals.second == PAIRED, deals.first, deals.second)
    dealt = plus[plus[EMPTY, deals.first - 1], second - 1]
    layer, roots = _distinct(deals.origin, dealt, deals.places(graph, 0), pair * ONE_SPLIT & masks[pair, 0])
    hands, links, layers = [np.zeros((4, 1), np.int64)], [], [slice(0, 1)]
    while layer.size:
        hands.append(layer)
        layers.append(slice(layers[-1].stop, layers[-1].stop + layer.shape[1]))
        origin, handful, state, signal = layer
        draw, hand = np.nonzero(legal[TWIST : BUY_MAX + 1].take(state, axis=1))
        row, card = np.nonzero(plus[handful[hand]] != NONE)
        draw, hand = draw[row], hand[row]
        origin, state, signal = origin[hand], state[hand], signal[hand]
        if sight != BLIND and len(hand):
            seen = np.choose(draw, [card + 1, BOUGHT + 1, BOUGHT + states[state, MAX_PRICE]])
            signal = after_draw(signal, seen) & masks[origin // KINDS, len(layers) - 1]
        layer, numbers = _distinct(origin, plus[handful[hand], card], onward[state, draw, card], signal)
        links.append(((draw, card, layers[-1].start + hand), layers[-1].stop + numbers))
    children = np.zeros((len(DRAWS), 10, layers[-1].stop), np.int32)
    for places, numbers in links:
        children[places] = numbers
    origin, handful, state, signal = np.concatenate(hands, axis=1)
    facts = origin, handful, state, signal
    return Tree(deals, 1 + roots, tuple(layers[1:]), *facts, children, states, among.bags, rules.most_hands)


def counterparts(tree: Tree, other: Tree) -> Ints:
    """For each hand, the same in another tree of these rules that sees no more. 0 where that has none."""
    if tree is other:
        return np.arange(len(tree.state))
    theirs = dict(zip(zip(*other.deals[:3], strict=True), other.roots, strict=True))
    same = np.zeros(len(tree.state), np.int64)
    same[tree.roots] = [theirs.get(deal, 0) for deal in zip(*tree.deals[:3], strict=True)]
    for layer in tree.layers:
        children = tree.children[:, :, layer]
        same[children[children > 0]] = other.children[:, :, same[layer]][children > 0]
    return same


def bare_rules(rules: TwentyOneRules) -> TwentyOneRules:
    """Rules that differ only in money or in company have the same hands and chances."""
    return rules.unpaid().for_one_round()


_grown = lru_cache(maxsize=3)(grow)


def tree_of(rules: TwentyOneRules, sight: Sight) -> Tree:
    """The whole tree, which is kept for a while."""
    return _grown(bare_rules(rules), sight)


def card_chances(rules: TwentyOneRules, tree: Tree) -> Floats:
    """By hand: the chance of its cards in one given order, whatever the banker holds."""
    return shoe_of(rules).chance(counts_of(tree.bags))[tree.handful]
