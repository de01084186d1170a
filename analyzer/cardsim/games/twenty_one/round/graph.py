"""The graph of hand states, which the two kernels and the solver all walk.

A graph is one array with a row for each node. A node's `MOVE` is `ASK` where the punter has yet to choose,
and `CHOSEN + move` then leads to the node that makes the move. A node that draws leads on by the column of
the card's value, 1 to 10. One that sticks or splits leads to itself, whatever the card, and to surrender is
to stick with a standing of its own. Where `MOVE` is `SUITS`, chance picks among the `CHOSEN`: mixed, one
suit, spades or the super bonus.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one.round.bags import bag_of, how_many
from cardsim.games.twenty_one.round.hands import (
    State,
    after_card,
    banker_twists,
    empty_hand,
    min_price,
    pair_classes,
)
from cardsim.games.twenty_one.round.signals import BOUGHT, with_draw
from cardsim.games.twenty_one.rules import HandRules, TwentyOneRules
from cardsim.games.twenty_one.standings import (
    BUST,
    MIXED_SUITS,
    RESCUED,
    SIX_SEVEN_EIGHT,
    SUPER,
    SURRENDERED,
    VALUES,
)
from cardsim.games.twenty_one.views import BUY, BUY_MAX, MOVES, SPLIT, STICK, SURRENDER, TWIST

ASK = -1
SUITS = -2
BY_COUNT = -10  # from here down, a `MOVE` is like `ASK`, and numbers the row of a table of moves by the count
MOVE = 0
PAIRED = 11  # of a one-card hand: where a second card leads if the two may be split
(
    STANDING,
    STAKED,
    TOTAL,
    SOFT,
    CARDS,
    CAN_STICK,
    CAN_TWIST,
    CAN_SURRENDER,
    MIN_PRICE,
    MAX_PRICE,
    PAIR,
    CHOSEN,
) = range(12, 24)
COLUMNS = CHOSEN + MOVES
NOWHERE = 0  # the node for what cannot happen


class Graph(NamedTuple):
    """The nodes, and where hands start."""

    nodes: Ints  # [node, column]
    starts: Ints  # [banker's card, or 0 if hidden; 0 for an empty hand, or the value of a split card]
    by_draws: bool = False  # its moves depend on the order in which the cards came


class Place(NamedTuple):
    """A state, with whatever else a strategy tells apart."""

    state: State
    banker: int = 0
    split: int = 0
    held: int = 0
    draws: int = 0


class TooManyHandsError(Exception):
    """A policy tells more hands apart than are worth listing."""


Policy = Callable[[Place], int]
Row = tuple[int, ...]
_MOST_PLACES = 200_000
_ITSELF = (-1,) * PAIRED  # every card leads back to the node, whose number is not yet known
_UNASKED = (NOWHERE,) * MOVES


@lru_cache(maxsize=16)
def _dealer(rules: HandRules) -> Callable[[State, int], list[State]]:
    """What gives the state after each value, at a price, and remembers it."""
    return cache(lambda state, price: [after_card(rules, state, value, price) for value in VALUES])


class _Explorer:
    """Numbers the nodes that a policy can reach. Places with the same facts and future share a node."""

    def __init__(
        self, rules: HandRules, policy: Policy, details: Collection[str] = (), shoe: Sequence[int] = ()
    ) -> None:
        self.rules, self.policy = rules, policy
        self.by_split, by_cards, self.by_draws = (each in details for each in ("split", "held", "draws"))
        self.classes = pair_classes(rules).tolist()
        self.bags = [0, *(bag_of(value) if by_cards else 0 for value in VALUES)]
        self.copies = [0, *shoe[:9], sum(shoe[9:])] if shoe else [99] * 11
        self.rows: dict[Row, int] = {}
        self.visited: dict[tuple[State, int, int, int, int], int] = {}
        self.splits: list[tuple[int, int]] = []  # the banker's card and the value, of each split that is made
        self.deal, self.draws = _dealer(rules), cache(self._draws)
        self.ended = cache(self._ended)
        self.ended(State(ended=BUST))

    def _numbered(self, state: State, move: int, onward: Row = _ITSELF, chosen: Row = _UNASKED) -> int:
        total, prices = state.total, (min_price(self.rules, state), state.max_price)
        allowed = total >= self.rules.min_stick, state.can_twist, state.can_surrender
        facts = state.standing, state.stake, total, state.soft, state.cards, *allowed, *prices, state.pair
        return self.rows.setdefault((move, *onward, *facts, *chosen), len(self.rows))

    def _ended(self, state: State) -> int:
        if state.standing < SIX_SEVEN_EIGHT:
            return self._numbered(state, STICK)
        suited = [self.ended(State(ended=standing)) for standing in range(MIXED_SUITS, SUPER + 1)]
        return self._numbered(state, SUITS, chosen=(*suited, *_UNASKED[len(suited) :]))

    def _draws(self, state: State, price: int) -> list[State | int]:
        """The state after each value, or its node if the hand ends there."""
        return [after if after.ended is None else self.ended(after) for after in self.deal(state, price)]

    def _drawn(self, place: Place, value: int, state: State, price: int = 0) -> int:
        """The node of a place after a card, which has brought it to this state."""
        if state.ended is not None:
            return self.ended(state)
        _, banker, split, held, draws = place
        if self.by_draws and state.cards > 2:
            draws = with_draw(draws, BOUGHT + price if price else value)
            if len(self.visited) > _MOST_PLACES:
                raise TooManyHandsError
        key = state, banker, split, held + self.bags[value], draws
        if (node := self.visited.get(key)) is None:
            after = Place._make(key)
            copies = self.copies[value] - 1 if banker == value else self.copies[value]
            if how_many(after.held, value) > copies:
                return NOWHERE
            node = self.visited[key] = self._moving(after, TWIST if state.cards < 2 else self.policy(after))
        return node

    def _onward(self, place: Place, price: int) -> Row:
        """Where each value leads, and then where a pair does."""
        state = place.state
        afters, paired = self.draws(state, price), NOWHERE
        if state.cards == 1 and self.classes[state.hard]:
            paired = self._drawn(place, state.hard, after_card(self.rules, state, state.hard, pairs=True))
            if not state.from_split and (state.hard < 10 or self.classes[10] == self.classes[13]):
                afters = [paired if value == state.hard else after for value, after in enumerate(afters, 1)]
        drawn = [
            to if isinstance(to, int) else self._drawn(place, card, to, price)
            for card, to in enumerate(afters, 1)
        ]
        return *drawn, paired

    def _moving(self, place: Place, move: int) -> int:
        """The node that makes this move."""
        state = place.state
        if move <= BY_COUNT or move == ASK:
            can_stick, price = state.total >= self.rules.min_stick, state.max_price
            legal = can_stick, state.can_twist, price, price, state.pair, state.can_surrender
            chosen = (self._moving(place, each) if allowed else NOWHERE for each, allowed in enumerate(legal))
            return self._numbered(state, move, chosen=tuple(chosen))
        if move == SPLIT and (place.banker, state.pair) not in self.splits:
            self.splits.append((place.banker, state.pair))
        if move in (STICK, SPLIT):
            return self._numbered(state, move)
        if move == SURRENDER:
            return self.ended(State(stake=state.stake, ended=RESCUED if state.stake > 1 else SURRENDERED))
        price = {TWIST: 0, BUY: min_price(self.rules, state), BUY_MAX: state.max_price}[move]
        return self._numbered(state, move, self._onward(place, price))

    def graph(self, bankers: range) -> Graph:
        starts, empty = np.zeros((11, 11), np.int64), empty_hand(self.rules, from_split=True)
        for banker in bankers:
            starts[banker, 0] = self._moving(Place(empty_hand(self.rules), banker), TWIST)
        for banker, value in self.splits:
            place = Place(empty, banker, value if self.by_split else 0)
            starts[banker, value] = self._drawn(place, value, after_card(self.rules, empty, value))
        if len(bankers) == 1:
            starts[:] = starts[0]
        nodes = np.array(list(self.rows), np.int64)
        onward = nodes[:, 1 : PAIRED + 1]
        np.copyto(onward, np.arange(len(nodes))[:, None], where=onward < 0)
        return Graph(nodes, starts)


def policy_graph(rules: TwentyOneRules, policy: Policy, details: Collection[str]) -> Graph:
    """The hands that a policy reaches, each with its move. Places carry only the `details` that are named."""
    explorer = _Explorer(rules.hand, policy, details, rules.whole_shoe if rules.packs else ())
    return explorer.graph(VALUES if rules.banker_shows else range(1))


@lru_cache(maxsize=64)
def _open_graph(rules: HandRules) -> Graph:
    return _Explorer(rules, lambda place: ASK).graph(range(1))


def rules_graph(rules: TwentyOneRules) -> Graph:
    """Every hand that the rules allow, with every choice left open."""
    return _open_graph(rules.hand)


@lru_cache(maxsize=64)
def _dealers_way(rules: HandRules) -> Graph:
    enough = max(17, rules.min_stick)
    return _Explorer(rules, lambda place: TWIST if place.state.total < enough else STICK).graph(range(1))


def dealers_way(rules: TwentyOneRules) -> Graph:
    """A punter's hands when he twists below 17, or until he may stick, and makes no other move."""
    return _dealers_way(rules.hand)


@lru_cache(maxsize=64)
def _fixed_graph(rules: HandRules, twisted: frozenset[tuple[int, bool]]) -> Graph:
    def policy(place: Place) -> int:
        return TWIST if (place.state.total, place.state.soft) in twisted else STICK

    return _Explorer(rules, policy).graph(range(1))


def banker_graph(rules: TwentyOneRules, chooses: bool = False) -> Graph:
    """The banker's hands, from `starts[0, 0]`: under his fixed rule, or with every choice left open."""
    if chooses:
        return _open_graph(rules.bankers_hand)
    hands = ((total, soft) for total in range(22) for soft in (False, True))
    return _fixed_graph(rules.bankers_hand, frozenset(each for each in hands if banker_twists(rules, *each)))
