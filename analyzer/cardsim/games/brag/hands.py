"""What each of the 22,100 hands is worth."""

from collections import Counter
from enum import IntEnum
from functools import cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.cards import ACE, PACK, RANK_NAMES, highest, holds, lowest, only, rank_of, suit_of

Ints = NDArray[np.int64]

HANDS = 22_100
FIRST_CARD = lowest(PACK)
CARDS = range(FIRST_CARD, highest(PACK) + 1)
CLASS_BITS = 4  # a strength keeps its class in its lowest bits
UNSEEN_STRENGTH = HANDS << CLASS_BITS  # what a blind player's view shows: a high card, half-way up

# By card: how many sets of two, and of three, the cards below it make.
_PAIRS_BELOW = np.array([comb(max(card - FIRST_CARD, 0), 2) for card in range(64)])
_THREES_BELOW = np.array([comb(max(card - FIRST_CARD, 0), 3) for card in range(64)])


class HandClass(IntEnum):
    """The classes of both rankings. Within either ranking, a better class is greater."""

    HIGH_CARD = 0
    WILD_PAIR = 1
    PAIR = 2
    FLUSH = 3
    RUN = 4
    RUNNING_FLUSH = 5
    WILD_THREE = 6
    THREE = 7
    PRIAL = 8


BRAGGER_CLASSES = (
    HandClass.HIGH_CARD,
    HandClass.WILD_PAIR,
    HandClass.PAIR,
    HandClass.WILD_THREE,
    HandClass.THREE,
)
MODERN_CLASSES = (
    HandClass.HIGH_CARD,
    HandClass.PAIR,
    HandClass.FLUSH,
    HandClass.RUN,
    HandClass.RUNNING_FLUSH,
    HandClass.PRIAL,
)

# A class, then the ranks that order it, weightiest first. The greater value is the better hand.
Value = tuple[HandClass, tuple[int, ...]]
ABOVE_ACES = ACE + 1  # stands for the rank of the two hands that modern Brag promotes: 3-3-3 and A-2-3


def _by_matching_ranks(high: int, middle: int, low: int) -> Value:
    if high == low:
        return HandClass.THREE, (high,)
    if middle in (high, low):
        return HandClass.PAIR, (middle, high + low - middle)
    return HandClass.HIGH_CARD, (high, middle, low)


def bragger_value(cards: tuple[int, ...], wild: int) -> Value:
    """The value of three cards, highest first, when those in the set `wild` are Braggers."""
    ranks = [rank_of(card) for card in cards if not holds(wild, card)] or [ACE]
    if len(ranks) == len(cards):
        return _by_matching_ranks(*ranks)
    if ranks[0] == ranks[-1]:
        return HandClass.WILD_THREE, (ranks[0],)
    return HandClass.WILD_PAIR, tuple(ranks)


def modern_value(cards: tuple[int, ...], threes_lead: bool = True) -> Value:
    """The value of three cards, highest first, in today's pub game."""
    high, middle, low = ranks = tuple(map(rank_of, cards))
    suited = suit_of(cards[0]) == suit_of(cards[1]) == suit_of(cards[2])
    if high == low:
        return HandClass.PRIAL, (ABOVE_ACES if high == 3 and threes_lead else high,)
    run = HandClass.RUNNING_FLUSH if suited else HandClass.RUN
    if ranks == (ACE, 3, 2):
        return run, (ABOVE_ACES,)
    if high == middle + 1 == low + 2:
        return run, (high,)
    return (HandClass.FLUSH, ranks) if suited else _by_matching_ranks(high, middle, low)


def class_name(hand_class: int) -> str:
    """Such as 'wild pair'."""
    return HandClass(hand_class).name.lower().replace("_", " ")


def value_name(value: Value) -> str:
    """Such as 'wild pair K-K-4'."""
    hand_class, ranks = value
    top = ranks[0]
    if hand_class in (HandClass.RUN, HandClass.RUNNING_FLUSH):
        ranks = (ACE, 2, 3) if top == ABOVE_ACES else (top, top - 1, top - 2)
    elif len(ranks) < 3:
        ranks = (3, 3, 3) if top == ABOVE_ACES else (top, top, ranks[-1])
    return f"{class_name(hand_class)} {'-'.join(RANK_NAMES[rank] for rank in ranks)}"


def hand_number(cards: int) -> int:
    """The place of a set of three cards among all such sets, in numerical order."""
    without_lowest = cards & (cards - 1)
    high, middle, low = highest(cards), lowest(without_lowest), lowest(cards)
    return int(_THREES_BELOW[high] + _PAIRS_BELOW[middle]) + low - FIRST_CARD


def class_of(strength: int) -> int:
    """The `HandClass` of a hand of this strength."""
    return strength & ((1 << CLASS_BITS) - 1)


def percentile_of(strength: int) -> float:
    """The percentage of all hands that are worse, counting half of those that are equal."""
    return (strength >> CLASS_BITS) * (50 / HANDS)


class Ranking(NamedTuple):
    """Every hand, by `hand_number`. A strength is one integer that orders hands, and tells their class."""

    cards: Ints
    strengths: Ints
    values: dict[int, Value]  # by strength, from worst to best


@cache
def ranking(modern: bool, wild: int, threes_lead: bool = True) -> Ranking:
    """Rank every hand."""
    hands = list(combinations(reversed(CARDS), 3))[::-1]
    values = [modern_value(hand, threes_lead) if modern else bragger_value(hand, wild) for hand in hands]
    strengths, worse = {}, 0
    for value, equal in sorted(Counter(values).items()):
        strengths[value] = (2 * worse + equal) << CLASS_BITS | value[0]
        worse += equal
    return Ranking(
        np.array([only(high) | only(middle) | only(low) for high, middle, low in hands], np.int64),
        np.array([strengths[value] for value in values], np.int64),
        {strength: value for value, strength in strengths.items()},
    )
