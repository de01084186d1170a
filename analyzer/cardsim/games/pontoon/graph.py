"""The graph of hand states, which the two kernels and the solver all walk.

A graph is one array with a row for each node. A node's `MOVE` is `ASK` where the punter has yet to choose,
and `CHOSEN + move` then leads to the node that makes the move. A node that draws leads on by the column of
the card's value, 1 to 10. One that sticks or splits leads to itself, whatever the card.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.core.rng import Ints
from cardsim.games.pontoon.bags import bag_of, how_many
from cardsim.games.pontoon.hands import (
    BUST,
    VALUES,
    State,
    after_card,
    after_pairing,
    banker_twists,
    empty_hand,
    pair_classes,
)
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.pontoon.views import BUY, BUY_MAX, SPLIT, STICK, TWIST

ASK = -1
MOVE = 0
PAIRED = 11  # of a one-card hand: where a second card leads if the two may be split
STANDING, STAKED, TOTAL, SOFT, CARDS, CAN_STICK, MAX_PRICE, PAIR, CHOSEN = range(12, 21)
COLUMNS = CHOSEN + 5
NOWHERE = 0  # the node for what cannot happen


class Graph(NamedTuple):
    """The nodes, and where hands start."""

    nodes: Ints  # [node, column]
    starts: Ints  # [banker's card, or 0 if hidden; 0 for an empty hand, or the value of a split card]


class Place(NamedTuple):
    """A state, with whatever else a strategy tells apart."""

    state: State
    banker: int = 0
    split: int = 0
    held: int = 0


Policy = Callable[[Place], int]
_Key = tuple[State, int, int, int, int | None]  # a place, and its move if that is already chosen


class _Explorer:
    """Numbers the nodes that a policy can reach."""

    def __init__(self, rules: PontoonRules, policy: Policy, by_split: bool, by_cards: bool) -> None:
        self.rules, self.policy, self.by_split, self.by_cards = rules, policy, by_split, by_cards
        self.classes = pair_classes(rules).tolist()
        self.keys: list[_Key] = [(State(ended=BUST), 0, 0, 0, STICK)]
        self.numbers: dict[_Key, int] = {}
        self.starts = np.zeros((11, 11), np.int64)
        self.draws = cache(lambda state, price: [after_card(rules, state, value, price) for value in VALUES])

    def node(self, state: State, banker: int, split: int, held: int, move: int | None = None) -> int:
        key = (state, banker, split, held, move) if state.ended is None else (state, 0, 0, 0, STICK)
        number = self.numbers.setdefault(key, len(self.keys))
        if number == len(self.keys):
            self.keys.append(key)
        return number

    def _drawn(self, place: Place, value: int, state: State) -> int:
        _, banker, split, held = place
        if self.by_cards and state.ended is None:
            held += bag_of(value)
            gone = how_many(held, value) + (banker == value) + (split == value)
            if 0 < self.rules.packs * (16 if value == 10 else 4) < gone:
                return NOWHERE
        return self.node(state, banker, split, held)

    def _draws(self, place: Place, price: int) -> list[int]:
        """Where each value leads, and then where a pair does."""
        state = place.state
        value = state.hard
        pairs = state.cards == 1 and self.classes[value]
        always_pairs = pairs and not state.from_split and (value < 10 or self.classes[10] == self.classes[13])
        paired = self._drawn(place, value, after_pairing(self.rules, state)) if pairs else NOWHERE
        drawn = [
            paired if always_pairs and card == value else self._drawn(place, card, after)
            for card, after in enumerate(self.draws(state, price), 1)
        ]
        return [*drawn, paired]

    def _start_split(self, place: Place) -> None:
        value = place.state.pair
        empty = empty_hand(self.rules, from_split=True)
        start = Place(empty, place.banker, value if self.by_split else 0)
        self.starts[place.banker, value] = self._drawn(start, value, after_card(self.rules, empty, value))

    def _row(self, number: int) -> list[int]:
        state, banker, split, held, move = self.keys[number]
        place = Place(state, banker, split, held)
        if move is None:
            move = TWIST if state.cards < 2 else self.policy(place)
        can_stick = state.total >= self.rules.min_stick
        onward, chosen = [number] * PAIRED, [NOWHERE] * 5
        if move == ASK:
            legal = can_stick, True, state.max_price, state.max_price, state.pair
            chosen = [self.node(*place, each) if allowed else NOWHERE for each, allowed in enumerate(legal)]
        elif move == SPLIT:
            self._start_split(place)
        elif move != STICK:
            onward = self._draws(place, {TWIST: 0, BUY: 1, BUY_MAX: state.max_price}[move])
        facts = state.stake, state.total, state.soft, state.cards, can_stick, state.max_price, state.pair
        return [move, *onward, state.standing, *facts, *chosen]

    def graph(self, bankers: range) -> Graph:
        for banker in bankers:
            self.starts[banker, 0] = self.node(empty_hand(self.rules), banker, 0, 0)
        rows: list[list[int]] = []
        while len(rows) < len(self.keys):
            rows.append(self._row(len(rows)))
        if len(bankers) == 1:
            self.starts[:] = self.starts[0]
        return Graph(np.array(rows, np.int64), self.starts)


def policy_graph(rules: PontoonRules, policy: Policy, by_split: bool, by_cards: bool) -> Graph:
    """The hands that a policy reaches, each with its move. Places carry `split` and `held` only if asked."""
    return _Explorer(rules, policy, by_split, by_cards).graph(VALUES if rules.banker_shows else range(1))


@lru_cache(maxsize=64)
def rules_graph(rules: PontoonRules) -> Graph:
    """Every hand that the rules allow, with every choice left open."""
    return _Explorer(rules, lambda place: ASK, False, False).graph(range(1))


@lru_cache(maxsize=64)
def banker_graph(rules: PontoonRules) -> Graph:
    """The banker's hands, from `starts[0, 0]`."""
    plain = rules.model_copy(update={"split": "none", "buys": 0})
    explorer = _Explorer(plain, lambda at: TWIST if banker_twists(rules, at.state) else STICK, False, False)
    return explorer.graph(range(1))
