"""How the banker's hand ends, when some cards are gone from the shoe.

Every order of the same cards is equally likely. So the orders that lead to each final hand are counted once,
and only the chance of its cards is worked out again for each set of cards that are gone.
"""

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.solver.banking import Banking, Holdings, standings_of
from cardsim.games.twenty_one.solver.pack import NextCards, Shoe
from cardsim.games.twenty_one.standings import BUST, PONTOON, TRICK

# Sets of gone cards. So few stay in the cache, and do not wake BLAS's threads, which spin on a busy machine.
AT_ONCE = 48


class Endings:
    """A banker's final hands.

    `standings` are the ways in which he can end: bust first, and a pontoon last.
    """

    def __init__(self, holdings: Holdings, banking: Banking, shoe: Shoe) -> None:
        self._shoe, self._columns = shoe, holdings.columns
        stops, standings = holdings.stops(banking.twists), standings_of(holdings)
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
