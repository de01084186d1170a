"""The cards in the shoe, and every handful of them that does not pass 21."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.bags import bag_of, how_many
from cardsim.games.twenty_one.round.hands import VALUES
from cardsim.games.twenty_one.rules import PontoonRules

ONE_PACK = np.array([4] * 9 + [16])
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


def shoe_of(rules: PontoonRules) -> Shoe:
    """The shoe after a shuffle."""
    return Shoe(tuple((ONE_PACK * (rules.packs or 1)).tolist()), rules.packs > 0)


def counts_of(bags: Ints) -> Ints:
    """[bag, value - 1]: how many of each value."""
    return np.array([how_many(bags, value) for value in VALUES]).T  # type: ignore[arg-type]


class Handfuls(NamedTuple):
    """Sets of card values, in order of size."""

    bags: Ints
    plus: Ints  # [handful, value - 1]: with one more card
    sizes: tuple[slice, ...]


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


def handfuls(rules: PontoonRules) -> Handfuls:
    """Every set of cards that the punter or the banker can hold."""
    return _handfuls(shoe_of(rules), 21 if rules.trick_cards == "none" else rules.trick_cards)
