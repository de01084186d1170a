"""The one settlement table, which the round, the fast paths and the solver all pay from."""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.standings import (
    BANKERS_STANDINGS,
    BUST,
    MIXED_SUITS,
    ONE_SUIT,
    PONTOON,
    SEVENS,
    SIX_SEVEN_EIGHT,
    SPADES,
    SPLIT_SEVENS,
    STAKES,
    STANDINGS,
    SUPER,
    SURRENDERED,
)

_ANY_TOTAL = 17  # that loses to a pontoon
SUPER_AGAINST = 7  # the banker's card against which suited sevens win the super bonus


@lru_cache(maxsize=256)
def outcomes(rules: TwentyOneRules) -> Ints:
    """[punter's standing, banker's standing]: the place in `rules.payouts()` of the line that fits."""
    places = {name: place for place, name in enumerate(rules.payouts())}
    standings = range(STANDINGS if rules.IS_CASINO else BANKERS_STANDINGS)
    lines = [[places.get(rules.outcome(p, b), 0) for b in range(BANKERS_STANDINGS)] for p in standings]
    return np.pad(np.array(lines, np.int64), ((0, STANDINGS - len(lines)), (0, 0)))


@lru_cache(maxsize=256)
def winnings(rules: TwentyOneRules) -> Ints:
    """[stake, punter's standing, banker's standing]: what a hand wins for a unit of first stake.

    It is counted in `1 / rules.scale`s.
    """
    scale = rules.scale
    odds = np.array([int(odds * scale) for odds in rules.payouts().values()], np.int64).take(outcomes(rules))
    won: Ints = np.arange(STAKES)[:, None, None] * odds
    if rules.banker_bust_pays == "first-stake":
        won[1:, BUST + 1 :, BUST] = odds[BUST + 1 :, BUST]
    won[1:, owes_first_stake(rules), PONTOON] = -scale
    return won


def owes_first_stake(rules: TwentyOneRules) -> NDArray[np.bool_]:
    """By standing: whether the banker's pontoon takes no more than a first stake from it."""
    lines = outcomes(rules)[:, PONTOON]
    return np.asarray((lines == lines[_ANY_TOTAL]) & (rules.stakes_taken != "all"))


def line_paid_once(rules: TwentyOneRules) -> int:
    """The line of the settlement that a split's hands pay only once between them, or -1."""
    return int(outcomes(rules)[_ANY_TOTAL, PONTOON]) if rules.stakes_taken == "one first stake" else -1


def awaits_banker(rules: TwentyOneRules) -> Ints:
    """By standing: 1 if the banker must play his hand out against it."""
    if rules.IS_CASINO:
        return np.array(np.ptp(winnings(rules)[1, :, :22], axis=1) > 0, np.int64)
    return np.isin(np.arange(STANDINGS), (BUST, PONTOON), invert=True).astype(np.int64)


def surrenders_early(rules: TwentyOneRules) -> bool:
    """Whether a hand may be given up before the banker checks."""
    return rules.hand.surrender and bool(winnings(rules)[1, SURRENDERED, PONTOON] > -rules.scale)


def one_given_suit(rules: TwentyOneRules, standing: int) -> Fraction:
    """The chance that the three cards of a 6-7-8 or a 7-7-7 are all spades. No strategy sees suits."""
    packs = rules.packs
    if standing == SIX_SEVEN_EIGHT or not packs:
        return Fraction(1, 64)
    return Fraction((packs - 1) * (packs - 2), 4 * (4 * packs - 1) * (4 * packs - 2))


def suits(rules: TwentyOneRules) -> Floats:
    """[standing, banker's card less 1, standing]: the chance of what a hand comes to, once its suits
    are known.
    """
    becomes = np.eye(STANDINGS)[:, None].repeat(10, axis=1)
    for standing in SIX_SEVEN_EIGHT, SEVENS, SPLIT_SEVENS:
        each = float(one_given_suit(rules, standing))
        becomes[standing] = 0
        becomes[standing, :, [MIXED_SUITS, ONE_SUIT, SPADES]] = [[1 - 4 * each], [3 * each], [each]]
    if rules.outcome(SUPER, BUST) in rules.payouts():
        becomes[SEVENS, SUPER_AGAINST - 1, [ONE_SUIT, SPADES]] = 0
        becomes[SEVENS, SUPER_AGAINST - 1, SUPER] = 4 * float(one_given_suit(rules, SEVENS))
    return becomes
