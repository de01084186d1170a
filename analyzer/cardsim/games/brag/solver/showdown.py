"""How each hand fares against a weighted range of hands, allowing for the cards that it holds itself."""

from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.rng import Floats, Ints

MEETS, LEADS = range(2)
PARTS = 8  # the subsets of three cards


class Field(NamedTuple):
    """Every hand of a game, from worst to best.

    By inclusion and exclusion, the hands that share no card with one are a signed sum, over its subsets, of
    the hands that hold that subset. So a sweep takes a few steps for each hand, and not for each pair.
    """

    cards: Ints
    strengths: Ints
    parts: Ints  # [hand, subset]: a number for each subset of its cards
    signs: Floats  # [subset]
    starts: Ints  # where each run of equal hands starts, and then the end
    part_count: int
    deals: int  # how many ways there are to deal two hands


def field_of(cards: Ints, strengths: Ints) -> Field:
    """The field of all the hands, of up to three cards, that one pack can deal."""
    order = np.argsort(strengths, kind="stable")
    cards, strengths = cards[order], strengths[order]
    size, pack = int(cards[0]).bit_count(), int(np.bitwise_or.reduce(cards)).bit_count()
    singles, left = [], cards
    for _ in range(size):
        singles.append(left & -left)
        left = left & (left - 1)
    subsets, signs = np.zeros((len(cards), PARTS), np.int64), np.zeros(PARTS)
    every = (subset for length in range(size + 1) for subset in combinations(singles, length))
    for index, subset in enumerate(every):
        subsets[:, index], signs[index] = sum(subset), (-1) ** len(subset)
    subsets[:, signs == 0] = -1
    distinct, parts = np.unique(subsets, return_inverse=True)
    starts = np.append(np.unique(strengths, return_index=True)[1], len(cards))
    deals = len(cards) * comb(pack - size, size)
    return Field(cards, strengths, parts.reshape(subsets.shape), signs, starts, len(distinct), deals)


def _apart_from(field: Field, hand: int, sums: Floats) -> float:
    """The weight, of that in `sums`, of the hands that share no card with this one."""
    total = 0.0
    for part in range(PARTS):
        total += field.signs[part] * sums[field.parts[hand, part]]
    return total


@kernel
def _sweep(field: Field, weights: Floats, sums: Floats, against: Floats) -> None:
    for run in range(len(field.starts) - 1):
        start, stop = field.starts[run], field.starts[run + 1]
        for hand in range(start, stop):
            against[LEADS, hand] = _apart_from(field, hand, sums)
        for hand in range(start, stop):
            for part in range(PARTS):
                sums[field.parts[hand, part]] += weights[hand]
        for hand in range(start, stop):
            against[LEADS, hand] += _apart_from(field, hand, sums)
    for hand in range(len(weights)):
        against[MEETS, hand] = _apart_from(field, hand, sums)
        against[LEADS, hand] -= against[MEETS, hand]  # worse + (worse + equal) - all = worse - better


def showdown(field: Field, weights: Floats) -> Floats:
    """For each hand, the weight of the hands that it `MEETS`, and that it `LEADS`: worse less better."""
    against = np.empty((2, len(weights)))
    _sweep(field, np.ascontiguousarray(weights, np.float64), np.zeros(field.part_count), against)
    return against
