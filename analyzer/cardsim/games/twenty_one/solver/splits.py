"""The ways in which a split can go, and what they say about the cards that are gone.

A hand's own draws tell the other hands nothing on average, so only the second cards matter: each pairs or
does not. A chance is written as a polynomial whose term of degree k stands for "k given cards all pair".
A card that pairs is then x, and one that does not is 1 - x.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.twenty_one.round.hands import pair_classes
from cardsim.games.twenty_one.rules import TwentyOneRules

# A split hand's second card: another value, a ten-card that is not of its rank, or one that pairs.
OTHER_VALUE, OTHER_RANK, PAIRING = range(3)
KINDS = 3
DEGREES = 10  # more than the pairing cards that any split can involve


class Ending(NamedTuple):
    """How many of a split's hands ended with a second card that pairs, and how many did not."""

    paired: int
    unpaired: int


def _term(pairing: int, others: int) -> Floats:
    term: Floats = np.eye(DEGREES)[pairing]
    for _ in range(others):
        term = term - np.roll(term, 1)
    return term


def _deals(room: int, waiting: int = 2, unpaired: int = 0) -> Iterator[tuple[int, int]]:
    """Each run of second cards until no more can be split: the hands that did not pair, and those left."""
    if not (room and waiting):
        yield unpaired, waiting
        return
    yield from _deals(room, waiting - 1, unpaired + 1)
    yield from _deals(room - 1, waiting + 1, unpaired)


@cache
def other_cards(most_hands: int) -> tuple[Floats, Floats]:
    """Summed over a split's hands, the chance of all its cards outside the hand.

    The first is for a hand whose second card does not pair, and the second for one whose does.
    """
    unpaired_hands, paired_hands = np.zeros((2, DEGREES))
    for unpaired, waiting in _deals(most_hands - 2):
        partners = unpaired + waiting - 1
        paired_hands += waiting * _term(partners, unpaired)
        unpaired_hands += waiting * _term(partners, unpaired) + unpaired * _term(partners, unpaired - 1)
    return unpaired_hands, paired_hands


@cache
def endings(most_hands: int) -> dict[Ending, Floats]:
    """The chance of the pair and of each way that its second cards can fall."""
    counted: Counter[Ending] = Counter()
    for unpaired, waiting in _deals(most_hands - 2):
        for pairing in map(int.bit_count, range(2**waiting)):
            counted[Ending(pairing, unpaired + waiting - pairing)] += 1
    return {end: ways * _term(2 * end.paired + end.unpaired, end.unpaired) for end, ways in counted.items()}


def all_pair(rules: TwentyOneRules, value: int) -> Floats:
    """By how many cards of this value there are: the chance that they all pair with one another."""
    classes = pair_classes(rules.hand)
    if value < 10 or classes[10] == classes[13]:
        return np.ones(DEGREES + 2)
    gone, by_rank = np.arange(DEGREES + 1)[:, None] * (rules.packs > 0), np.array(rules.shoe[9:])
    one_rank = np.cumprod((by_rank - gone).clip(0) / (by_rank.sum() - gone).clip(1), axis=0)
    return np.append(1.0, one_rank.sum(axis=1))


def hand_weights(rules: TwentyOneRules, value: int, most_hands: int) -> Floats:
    """[kind of second card, k]: how much a split hand counts with k more cards of the pair's value gone."""
    unpaired, paired = other_cards(most_hands)
    same = all_pair(rules, value)
    with_first, with_both = same[1:-1], same[2:]
    weights: Floats = np.array(
        [unpaired * with_first, unpaired * (with_first - with_both), paired * with_both]
    )
    return weights / (float(same[2]) or 1)
