"""How the banker's hand ends, when some cards are gone from the shoe.

Every order of the same cards is equally likely. So the orders that lead to each final hand are counted once,
and only the chance of its cards is worked out again for each set of cards that are gone.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import MOVE, STANDING, banker_graph
from cardsim.games.twenty_one.round.hands import BUST, PONTOON, TRICK
from cardsim.games.twenty_one.rules import PontoonRules
from cardsim.games.twenty_one.solver.pack import EMPTY, NONE, Shoe, counts_of, handfuls
from cardsim.games.twenty_one.views import STICK

# Sets of gone cards. So few stay in the cache, and do not wake BLAS's threads, which spin on a busy machine.
_AT_ONCE = 48


def banker_standings(rules: PontoonRules) -> Ints:
    """The ways in which the banker can end. Bust is first and a pontoon is last."""
    return np.array([BUST, *range(rules.banker_sticks, 22), TRICK, PONTOON])


class _Step(NamedTuple):
    """The handfuls of one size, each as a smaller one and a card."""

    rows: slice
    smaller: Ints
    draw: Ints  # 10 × how many of that card it already holds + its value - 1


class Banker:
    """The banker's hands under some rules."""

    def __init__(self, rules: PontoonRules, shoe: Shoe) -> None:
        self._shoe, self._shows = shoe, rules.banker_shows
        self._handfuls = handfuls(rules)
        orders, standings = self._count_orders(rules)
        ends = [np.flatnonzero(standings == standing) for standing in banker_standings(rules)[1:]]
        self._steps, rows = self._steps_to(np.concatenate(ends))
        self._ends = [(rows[end], orders[end].T.copy()) for end in ends]

    def _count_orders(self, rules: PontoonRules) -> tuple[Floats, Ints]:
        """For each handful, the orders that reach it from each first card, and its standing if he stops."""
        nodes, starts = banker_graph(rules)
        bags, plus, sizes = self._handfuls
        orders, at = np.zeros((len(bags), 10)), np.zeros(len(bags), np.int64)
        at[EMPTY] = starts[0, 0]
        for size in sizes:
            drawing = size.start + np.flatnonzero(nodes[at[size], MOVE] != STICK)
            row, card = np.nonzero(plus[drawing] != NONE)
            before = drawing[row]
            at[plus[before, card]] = nodes[at[before], card + 1]
            np.add.at(orders, plus[before, card], orders[before] if size.start else np.eye(10)[card])
        standings = np.where(nodes[at, MOVE] == STICK, nodes[at, STANDING], BUST)
        return orders if self._shows else orders.sum(axis=1, keepdims=True), standings

    def _steps_to(self, ends: Ints) -> tuple[list[_Step], Ints]:
        """A way to build these handfuls a card at a time, and the row that each handful then has."""
        bags, plus, sizes = self._handfuls
        smaller, card = np.zeros((2, len(bags)), np.int64)
        for value in range(10):
            fits = np.flatnonzero(plus[:, value] != NONE)
            smaller[plus[fits, value]], card[plus[fits, value]] = fits, value
        draw = 10 * counts_of(bags)[smaller, card] + card
        needed = np.isin(np.arange(len(bags)), ends)
        for size in reversed(sizes):
            needed[smaller[size][needed[size]]] = True
        rows = np.cumsum(needed) - 1
        kept = (size.start + np.flatnonzero(needed[size]) for size in sizes[1:])
        return [
            _Step(slice(rows[k[0]], rows[k[-1]] + 1), rows[smaller[k]], draw[k]) for k in kept if len(k)
        ], rows

    def _some_ends(self, gone: Ints) -> Floats:
        shoe, held = self._shoe, np.arange(len(self._steps))
        left = shoe.left(gone, held[:, None, None]).transpose(0, 2, 1).reshape(-1, len(gone))
        share = 1 / shoe.size(gone.sum(axis=1) + held[:, None])
        chances = np.empty((self._steps[-1].rows.stop, len(gone)))
        chances[EMPTY] = 1
        for size, (rows, smaller, draw) in enumerate(self._steps):
            next_card = (left[: 10 * size + 10] * share[size]).take(draw, axis=0)
            np.multiply(chances.take(smaller, axis=0), next_card, out=chances[rows])
        stands = [orders @ chances.take(rows, axis=0) for rows, orders in self._ends]
        first = left[:10] * share[0] if self._shows else 1
        return np.stack([first - sum(stands), *stands]).T

    def ends(self, gone: Ints) -> Floats:
        """[row of `gone`, first card if it shows, standing]: the chance of that first card and that end."""
        if not self._shoe.finite:
            return self._some_ends(gone[:1]).repeat(len(gone), axis=0)
        ends = np.empty((len(gone), 10 if self._shows else 1, len(self._ends) + 1))
        for start in range(0, len(gone), _AT_ONCE):
            ends[start : start + _AT_ONCE] = self._some_ends(gone[start : start + _AT_ONCE])
        return ends
