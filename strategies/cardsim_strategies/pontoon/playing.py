"""Simple ways to play a hand."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, ForbiddenError, Rng, Says, strategy
from cardsim.games.pontoon import Action, Hand, PontoonRules

Total = Annotated[int, Between(0, 21)]


def _check_thresholds(rules: PontoonRules, stick: int, soft_stick: int | None) -> None:
    for name, total in ("stick", stick), ("soft-stick", soft_stick):
        if total is not None and total < rules.min_stick:
            raise ForbiddenError(
                f"{name} cannot be {total}: these rules allow sticking only on {rules.min_stick} or more."
                f" Use {rules.min_stick} to 21, or add --set min-stick={total}."
            )


@strategy(check=_check_thresholds)
def threshold(
    hand: Hand,
    stick: Annotated[Total, Says("stick on {}")] = 16,
    soft_stick: Annotated[Total, Says("stick on soft {}")] | None = None,
) -> Action:
    """Stick on `stick` or more. Never buy or split.

    A soft total needs `soft-stick`, if that is given.
    """
    if soft_stick is not None and hand.soft:
        stick = soft_stick
    return Action.STICK if hand.total >= stick else Action.TWIST


def bankers_limits(rules: PontoonRules) -> list[int]:
    """The totals from which the fixed banker sticks: hard, then soft."""
    return [rules.banker_sticks, min(rules.banker_sticks + rules.banker_twists_soft, 21)]


@strategy(prepare=bankers_limits)
def mimic(hand: Hand, table: NDArray[np.float64]) -> Action:
    """Play as the banker does, twisting on where a punter may not stick."""
    return Action.STICK if hand.can_stick and hand.total >= table[int(hand.soft)] else Action.TWIST


@strategy
def book(hand: Hand) -> Action:
    """Play the Wizard of Odds' chart for casino Pontoon, falling back to a legal move under other rules."""
    if hand.pair == 1 or hand.pair == 8:
        return Action.SPLIT
    if hand.cards >= 4:
        buys, sticks = hand.soft or hand.total <= 16, not hand.soft and hand.total >= 18
    elif hand.soft:
        buys, sticks = hand.cards == 3 and hand.total >= 19, hand.total >= 19
    else:
        buys, sticks = (10 if hand.cards == 2 else 9) <= hand.total <= 11, hand.total >= 15
    if buys and hand.can_buy:
        return Action.BUY
    return Action.STICK if sticks and hand.can_stick else Action.TWIST


@strategy
def guarded(hand: Hand) -> Action:
    """Rules of thumb against a banker who thinks. Buy high when you cannot bust, and for a fifth card on 16
    or less. Stick on hard 15 with two cards, 16 with three and 18 with four; and on soft 19 with two.
    """
    if hand.soft:
        sticks = (
            hand.total >= 19 if hand.cards == 2 else hand.cards == 3 and hand.total >= 20 and not hand.can_buy
        )
        buys = not sticks
    else:
        sticks = hand.total >= (15 if hand.cards == 2 else 16 if hand.cards == 3 else 18)
        buys = hand.total <= (16 if hand.cards == 4 else 11)
    if buys and hand.can_buy:
        return Action.BUY_MAX
    return Action.STICK if sticks and hand.can_stick else Action.TWIST


@strategy(name="random")
def random_play(hand: Hand, rng: Rng) -> Action:
    """Pick evenly among the legal moves. Each price of a card is a move."""
    pick = rng.integers(1 + hand.max_price + hand.can_stick + hand.can_split)
    if pick == 0:
        return Action.TWIST
    if pick <= hand.max_price:
        return Action.BUY if pick == 1 else Action.BUY_MAX
    return Action.STICK if hand.can_stick and pick == hand.max_price + 1 else Action.SPLIT
