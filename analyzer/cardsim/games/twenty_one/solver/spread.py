"""How the results of a split's hands add up, for the chance of winning a round and its standard deviation.

Given the banker's hand, each hand's own chances are exact, and so is the number of hands. They are then added
as if independent, which they are in an infinite shoe and very nearly are in a finite one.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.solver.splits import Ending


class Spread(NamedTuple):
    """Results, and their chances in each of several cases."""

    results: Ints
    chances: Floats  # [result, case]


def gathered(results: Ints, chances: Floats) -> Spread:
    """With equal results as one, and without those that cannot happen."""
    happens = chances.any(axis=1)
    distinct, places = np.unique(results[happens], return_inverse=True)
    totals = np.zeros((len(distinct), chances.shape[1]))
    np.add.at(totals, places, chances[happens])
    return Spread(distinct, totals)


def _either(spreads: list[Spread]) -> Spread:
    return gathered(*map(np.concatenate, zip(*spreads, strict=True)))


def _both(one: Spread, other: Spread) -> Spread:
    chances = one.chances[:, None] * other.chances
    return gathered(np.add.outer(one.results, other.results).ravel(), chances.reshape(-1, chances.shape[2]))


def _given_it_happens(spread: Spread) -> Spread:
    total = spread.chances.sum(axis=0)
    return Spread(spread.results, spread.chances / np.where(total > 0, total, 1))


def of_a_split(unpaired: Spread, paired: Spread, endings: dict[Ending, Floats]) -> Spread:
    """The total of a split, from each kind of hand's results and the chance of each number of hands."""
    unpaired, paired = _given_it_happens(unpaired), _given_it_happens(paired)
    cases = unpaired.chances.shape[1]
    sums = [Spread(np.zeros(1, np.int64), np.ones((1, cases)))]
    for _ in range(max(ending.unpaired for ending in endings)):
        sums.append(_both(sums[-1], unpaired))
    total = Spread(np.zeros(0, np.int64), np.zeros((0, cases)))
    for count in range(max(ending.paired for ending in endings), -1, -1):
        alike = [(sums[end.unpaired], chance) for end, chance in endings.items() if end.paired == count]
        total = _either(
            [_both(total, paired), *(Spread(each.results, each.chances * p) for each, p in alike)]
        )
    return total
