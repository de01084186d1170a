"""The cards in the shoe, and every handful of them that does not pass 21."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.bags import bag_of, how_many
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.standings import VALUES

BAGS = np.array([bag_of(value) for value in VALUES])
EMPTY, NONE = 0, -1  # the handful of no cards, and one that is bust or that the shoe cannot make


class Shoe(NamedTuple):
    """How many cards there are of each value, ace first."""

    counts: tuple[int, ...]
    finite: bool

    def left(self, gone: Ints, more: int | Ints = 0) -> Floats:
        """[..., value]: what remains after the cards that are gone, and `more` of each value."""
        left: Floats = np.array(self.counts, np.float64) - self.finite * (gone + more)
        return left.clip(0)

    def size(self, gone: Ints) -> Floats:
        """How many cards remain after this many."""
        return (sum(self.counts) - self.finite * gone).astype(np.float64).clip(1)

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
        """For each size but the last, [handful of that size, handful of the next]: 1 if a card
        leads there.
        """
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
