"""The rules of one hand: what it is worth, and what it may do."""

from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one.rules import PontoonRules

BUST, TRICK, PONTOON = 0, 22, 23  # a standing is one of these or a total, and the higher is the better
STANDINGS = 24
STAKES = 8  # a hand ends with fewer first stakes than this
VALUES = range(1, 11)


class State(NamedTuple):
    """All that the rules need to know of a hand."""

    hard: int = 0  # the total with every ace as 1
    soft: bool = False
    cards: int = 0
    stake: int = 1  # in first stakes
    buys: int = 0  # how many more cards it may buy
    max_price: int = 0
    from_split: bool = False  # kept only until the second card
    pair: int = 0  # the value of its two cards if they may be split now
    ended: int | None = None  # its standing, once it can make no move
    is_bankers: bool = False

    @property
    def total(self) -> int:
        """With an ace as 11 if that does not pass 21."""
        return self.hard + 10 * self.soft

    @property
    def standing(self) -> int:
        """What it counts as if it takes no more cards."""
        return self.total if self.ended is None else self.ended


def empty_hand(rules: PontoonRules, from_split: bool = False) -> State:
    """A hand before its first card."""
    buys = rules.buys if rules.buy_after_split or not from_split else 0
    return State(buys=buys, max_price=rules.buy_max if buys else 0, from_split=from_split)


def _is_closed_ace(rules: PontoonRules, state: State) -> bool:
    return state.from_split and state.hard == 1 and not rules.split_aces_play


def after_card(rules: PontoonRules, state: State, value: int, price: int = 0) -> State:
    """The hand with one more card: bought for `price` first stakes, or else dealt or twisted."""
    hard, cards, stake = state.hard + value, state.cards + 1, state.stake + price
    soft = (state.soft or value == 1) and hard <= 11
    total = hard + 10 * soft
    if hard > 21:
        return State(stake=stake, ended=BUST)
    if cards == 2 and total == 21 and (rules.split_pontoon or not state.from_split):
        return State(stake=stake, ended=PONTOON)
    if cards == rules.trick_cards:
        return State(stake=stake, ended=TRICK)
    # A banker may twist on 21, since to bust can cost him less than to stick.
    if (
        (hard == 21 and not state.is_bankers)
        or (price and not rules.twist_after_buy)
        or _is_closed_ace(rules, state)
    ):
        return State(stake=stake, ended=total)
    twisted = cards > 2 and not price
    buys = 0 if twisted and not rules.buy_after_twist else state.buys - bool(price)
    max_price = price if price and rules.buy_shrinks else state.max_price
    from_split = state.from_split and cards == 1
    return State(
        hard, soft, cards, stake, buys, max_price if buys else 0, from_split, is_bankers=state.is_bankers
    )


def after_pairing(rules: PontoonRules, state: State) -> State:
    """A one-card hand after a second card that `is_pair` with it, while the punter has room for a hand."""
    paired = after_card(rules, state, state.hard)
    return paired if paired.ended is not None else paired._replace(pair=state.hard)


def pair_classes(rules: PontoonRules) -> Ints:
    """By rank, from 1 for an ace to 13: two cards may be split if their classes are equal and not 0."""
    ranks = np.arange(14)
    classes = {"none": 0 * ranks, "aces": ranks == 1, "rank": ranks, "value": np.minimum(ranks, 10)}
    return np.array(classes[rules.split if rules.max_hands > 1 else "none"], np.int64)


def banker_twists(rules: PontoonRules, total: Any, soft: Any) -> Any:
    """Whether the fixed banker takes another card. Arrays of hands may be given too."""
    return total < rules.banker_sticks + (rules.banker_twists_soft and rules.banker_sticks < 21) * soft
