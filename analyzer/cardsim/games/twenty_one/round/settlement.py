"""The one settlement table, which both kernels and the solver pay from."""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one.round.hands import BUST, PONTOON, STAKES, STANDINGS, TRICK
from cardsim.games.twenty_one.rules import PontoonRules


def payouts(rules: PontoonRules) -> dict[str, Fraction]:
    """Each way that a hand can end, with what it wins for a unit staked."""
    tricks, even = rules.trick_cards != "none", Fraction(1)
    both = {"banker": -rules.banker_pontoon_takes, "push": Fraction(), "punter": rules.pontoon_pays}
    lines = {
        "Your pontoon": rules.pontoon_pays,
        "Your trick": rules.trick_pays if tricks else None,
        "Your winning 21": rules.twenty_one_pays,
        "Banker bust": even,
        "Higher total": even,
        "Equal totals": {"banker": -even, "push": Fraction(), "punter": even}[rules.ties],
        "Lower total": -even,
        "You bust": -even,
        "Banker's trick": -rules.banker_trick_takes if tricks else None,
        "Banker's pontoon": -rules.banker_pontoon_takes,
        "Both have pontoon": both[rules.pontoon_ties],
    }
    return {name: odds for name, odds in lines.items() if odds is not None}


def _outcome(rules: PontoonRules, punter: int, banker: int) -> str:
    if punter == BUST:
        return "You bust"
    if banker == PONTOON:
        return "Both have pontoon" if punter == PONTOON else "Banker's pontoon"
    if punter == PONTOON:
        return "Your pontoon"
    if TRICK in (punter, banker) and rules.trick_cards != "none":
        return "Banker's trick" if banker == TRICK else "Your trick"
    if punter == 21 and (banker < 21 or rules.ties == "punter"):
        return "Your winning 21"
    if punter == banker:
        return "Equal totals"
    return "Lower total" if punter < banker else "Banker bust" if banker == BUST else "Higher total"


@lru_cache(maxsize=256)
def outcomes(rules: PontoonRules) -> Ints:
    """[punter's standing, banker's standing]: the place in `payouts` of the line that fits."""
    places, standings = {name: place for place, name in enumerate(payouts(rules))}, range(STANDINGS)
    return np.array([[places[_outcome(rules, p, b)] for b in standings] for p in standings], np.int64)


@lru_cache(maxsize=256)
def winnings(rules: PontoonRules) -> Ints:
    """[stake, punter's standing, banker's standing]: what a hand wins for a unit of first stake.

    It is counted in `1 / rules.scale`s.
    """
    odds = np.array([int(odds * rules.scale) for odds in payouts(rules).values()], np.int64).take(
        outcomes(rules)
    )
    won: Ints = np.arange(STAKES)[:, None, None] * odds
    if rules.banker_bust_pays == "first-stake":
        won[1:, BUST + 1 :, BUST] = odds[BUST + 1 :, BUST]
    return won
