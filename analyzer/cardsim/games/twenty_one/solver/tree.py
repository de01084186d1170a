"""Every hand that a punter can reach: the game's graph of states, crossed with the exact cards held."""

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
    MOVE,
    NOWHERE,
    PAIRED,
    Graph,
    rules_graph,
)
from cardsim.games.twenty_one.round.hands import VALUES
from cardsim.games.twenty_one.rules import PontoonRules
from cardsim.games.twenty_one.solver.pack import EMPTY, NONE, handfuls
from cardsim.games.twenty_one.solver.splits import KINDS, OTHER_RANK, OTHER_VALUE, PAIRING, all_pair
from cardsim.games.twenty_one.views import BUY, BUY_MAX, STICK, TWIST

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


@dataclass(frozen=True)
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
    children: NDArray[np.int32]  # [move - TWIST, value - 1, hand]
    states: Ints
    bags: Ints  # by handful

    def fact(self, column: int) -> Ints:
        """A column of the game's graph, for each hand."""
        return self.states[:, column].take(self.state)

    @cached_property
    def split(self) -> Ints:
        """The value that each hand was split from, or 0."""
        return self.origin // KINDS

    @cached_property
    def legal(self) -> Bools:
        """[move, hand]. A hand that has ended sticks, and BUY_MAX counts only where it is not BUY."""
        return _legal(self.states).take(self.state, axis=1)

    @cached_property
    def prices(self) -> Ints:
        """[move, hand]: what a move adds to the stake."""
        most = self.fact(MAX_PRICE)
        return np.stack([0 * most, 0 * most, np.minimum(most, 1), most, 0 * most])

    @cached_property
    def likeliest_twin(self) -> Ints:
        """The first of the hands that look like each. Its choice stands for them all."""
        looks = np.stack([self.split, self.handful, self.state])
        is_first = np.r_[True, (looks[:, 1:] != looks[:, :-1]).any(axis=0)]
        return np.maximum.accumulate(np.arange(len(is_first)) * is_first, dtype=np.int64)


def _legal(states: Ints) -> Bools:
    legal: Bools = (states[:, CHOSEN:] != NOWHERE).T.copy()
    legal[STICK] |= states[:, MOVE] != ASK
    legal[BUY_MAX] &= states[:, MAX_PRICE] > 1
    return legal


def _deals(rules: PontoonRules, graph: Graph) -> Deals:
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
    return Deals(*map(np.array, zip(*deals, strict=True)))


def grow(rules: PontoonRules) -> Tree:
    """The tree of these rules."""
    graph, (bags, plus, _) = rules_graph(rules), handfuls(rules)
    states, legal, deals = graph.nodes, _legal(graph.nodes), _deals(rules, graph)
    onward = states[states[:, CHOSEN + TWIST : CHOSEN + BUY_MAX + 1], 1:PAIRED]
    shape = 11, len(bags), len(states), KINDS

    def distinct(origin: Ints, handful: Ints, state: Ints) -> tuple[Ints, Ints]:
        split, kind = np.divmod(origin, KINDS)
        keys, numbers = np.unique(
            np.ravel_multi_index((split, handful, state, kind), shape), return_inverse=True
        )
        split, handful, state, kind = np.unravel_index(keys, shape)
        return np.stack([split * KINDS + kind, handful, state]), numbers

    second = np.where(deals.second == PAIRED, deals.first, deals.second)
    layer, roots = distinct(
        deals.origin, plus[plus[EMPTY, deals.first - 1], second - 1], deals.places(graph, 0)
    )
    hands, links, layers = [np.zeros((3, 1), np.int64)], [], [slice(0, 1)]
    while layer.size:
        hands.append(layer)
        layers.append(slice(layers[-1].stop, layers[-1].stop + layer.shape[1]))
        origin, handful, state = layer
        draw, hand = np.nonzero(legal[TWIST : BUY_MAX + 1].take(state, axis=1))
        row, card = np.nonzero(plus[handful[hand]] != NONE)
        draw, hand = draw[row], hand[row]
        layer, numbers = distinct(origin[hand], plus[handful[hand], card], onward[state[hand], draw, card])
        links.append(((draw, card, layers[-1].start + hand), layers[-1].stop + numbers))
    children = np.zeros((len(DRAWS), 10, layers[-1].stop), np.int32)
    for places, numbers in links:
        children[places] = numbers
    origin, handful, state = np.concatenate(hands, axis=1)
    return Tree(deals, 1 + roots, tuple(layers[1:]), origin, handful, state, children, states, bags)
