"""What to bet, and when to insure."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, ForbiddenError, Rng, Says, strategy
from cardsim.games.blackjack import Bet, BlackjackRules, Insurance, best_insurance, how_many


@strategy(name="optimal")
def one_unit(view: Bet) -> int:
    """Bets 1, since every round is alike to a player who does not count."""
    return 1


def _check_units(rules: BlackjackRules, units: int) -> None:
    if units > rules.max_bet:
        raise ForbiddenError(
            f"units cannot be {units}: the largest bet is {rules.max_bet}. Add --set max-bet={units}."
        )


@strategy(check=_check_units)
def flat(view: Bet, units: Annotated[int, Between(1, 1000), Says("bet {}")] = 1) -> int:
    """Bet the same in every round."""
    return units


@strategy(name="random")
def random_bet(view: Bet, rng: Rng) -> int:
    """Pick evenly among the bets from 1 up."""
    return 1 + rng.integers(view.max_bet)


@strategy(name="optimal", prepare=best_insurance)
def insure_if_it_pays(view: Insurance, table: NDArray[np.float64]) -> bool:
    """Insures only where over a third of a fresh shoe is ten-cards, which takes cards to be removed."""
    return bool(table[how_many(view.held, 10)])


@strategy(name="basic")
def never_insure(view: Insurance) -> bool:
    """Never insures."""
    return False


@strategy
def insure(view: Insurance) -> bool:
    """Always insure."""
    return True


@strategy(name="random")
def random_insurance(view: Insurance, rng: Rng) -> bool:
    """Toss a coin."""
    return rng.integers(2) == 1
