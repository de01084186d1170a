"""How a banker plays, as tables: for each signal, whether he twists on each handful of cards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import ASK, CHOSEN, MOVE, SOFT, STANDING, TOTAL, banker_graph
from cardsim.games.twenty_one.round.hands import banker_twists
from cardsim.games.twenty_one.round.signals import BLIND, PAIR_SPLIT, Sight
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.pack import EMPTY, NONE, Handfuls, handfuls
from cardsim.games.twenty_one.views import STICK, TWIST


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

    def twists(self, chosen: NDArray[Any]) -> Floats:
        """[..., handful], from the chance that he twists on each of `choices`."""
        twists: Floats = np.zeros((*chosen.shape[:-1], len(self.facts))) + (self.facts[:, MOVE] == TWIST)
        twists[..., self.choices] = chosen
        return twists

    def orders(self, twists: Floats) -> Floats:
        """[..., column, handful]: the orders of cards that bring him to each, times the chance
        that they do.
        """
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
    return _holdings(rules.unpaid().for_one_round())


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


def standings_of(holdings: Holdings) -> Ints:
    """What each handful counts as, if he stops there."""
    return holdings.facts[:, STANDING]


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
