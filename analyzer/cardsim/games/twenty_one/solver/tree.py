"""Every hand that a punter can reach: the game's graph of states, crossed with the exact cards held.

Against a banker who watches, it is crossed with the hand's signal too.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import Ints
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
from cardsim.games.twenty_one.round.signals import BLIND, BOUGHT, ONE_SPLIT, Sight, after_draw
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.pack import EMPTY, NONE, handfuls
from cardsim.games.twenty_one.solver.splits import KINDS, OTHER_RANK, OTHER_VALUE, PAIRING, all_pair
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.views import BUY, BUY_MAX, MOVES, STICK, TWIST

Bools = NDArray[np.bool_]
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
        deals += [(first, first, 0, 1 - pairs)] * (pairs < 1) + [(first, PAIRED, 0, pairs)] * (pairs > 0)
        if pairs:
            origin = KINDS * first
            deals += [(first, second, origin + OTHER_VALUE, 1.0) for second in others]
            deals += [(first, first, origin + OTHER_RANK, 1.0)] * (pairs < 1)
            deals += [(first, second, origin + PAIRING, 1.0) for second in (first, PAIRED)]
    wanted = [deal for deal in deals if split is None or deal[2] // KINDS == split]
    return Deals(*map(np.array, zip(*wanted, strict=True)))


def _distinct(
    shape: tuple[int, int], origin: Ints, handful: Ints, state: Ints, signal: Ints
) -> tuple[Ints, Ints]:
    """[fact, hand] for the distinct hands among these, and the number of each."""
    signals, place = np.unique(signal, return_inverse=True) if signal.any() else (signal[:1], signal)
    split, kind = np.divmod(origin, KINDS)
    whole = 11, *shape, max(len(signals), 1), KINDS
    keys, numbers = np.unique(
        np.ravel_multi_index((split, handful, state, place, kind), whole), return_inverse=True
    )
    split, handful, state, place, kind = np.unravel_index(keys, whole)
    return np.stack([split * KINDS + kind, handful, state, signals[place]]), numbers


def grow(rules: TwentyOneRules, sight: Sight = BLIND, split: int | None = None) -> Tree:
    """The tree of these rules: all of it, or only the hands split from one value, 0 being unsplit ones."""
    graph, among, masks = rules_graph(rules), handfuls(rules), np.array(sight)
    states, legal, deals, plus = graph.nodes, _legal(graph.nodes), _deals(rules, graph, split), among.plus
    onward = states[states[:, CHOSEN + TWIST : CHOSEN + BUY_MAX + 1], 1:PAIRED]
    shape, pair = (len(among.bags), len(states)), deals.origin // KINDS
    second = np.where(deals.second == PAIRED, deals.first, deals.second)
    dealt = plus[plus[EMPTY, deals.first - 1], second - 1]
    layer, roots = _distinct(
        shape, deals.origin, dealt, deals.places(graph, 0), pair * ONE_SPLIT & masks[pair, 0]
    )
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
        layer, numbers = _distinct(
            shape, origin, plus[handful[hand], card], onward[state, draw, card], signal
        )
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
