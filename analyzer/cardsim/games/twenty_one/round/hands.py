"""The rules of one hand: what it is worth, and what it may do."""

from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one.rules import HandRules, TwentyOneRules
from cardsim.games.twenty_one.standings import (
    BUST,
    FIVE_CARD_21,
    PONTOON,
    SEVEN_CARD_21,
    SEVENS,
    SIX_SEVEN_EIGHT,
    SPLIT_SEVENS,
    TRICK,
)


class State(NamedTuple):
    """All that the rules need to know of a hand."""

    hard: int = 0  # the total with every ace as 1
    soft: bool = False
    cards: int = 0
    stake: int = 1  # in first stakes
    buys: int = 0  # how many more cards it may buy
    max_price: int = 0  # of a card now, or 0 if it cannot buy one
    from_split: bool = False  # kept only until the second card
    pair: int = 0  # the value of its two cards if they may be split now
    ended: int | None = None  # its standing, once it can make no move
    can_twist: bool = True
    can_surrender: bool = False
    bonus: int = 0  # its standing if a third card makes 21, where that earns a bonus

    @property
    def total(self) -> int:
        """With an ace as 11 if that does not pass 21."""
        return self.hard + 10 if self.soft else self.hard

    @property
    def standing(self) -> int:
        """What it counts as if it takes no more cards."""
        return self.total if self.ended is None else self.ended


def empty_hand(rules: HandRules, from_split: bool = False) -> State:
    """A hand before its first card."""
    buys = rules.buys if rules.buy_after_split or not from_split else 0
    return State(buys=buys, max_price=rules.buy_max if buys else 0, from_split=from_split)


def min_price(rules: HandRules, state: State) -> int:
    """The lowest price of a card now, or 0."""
    return state.max_price if rules.buy_doubles else min(state.max_price, 1)


def _bonus_in_sight(state: State, value: int) -> int:
    """For a hand of one card that gets its second."""
    if state.hard == value == 7:
        return SPLIT_SEVENS if state.from_split else SEVENS
    return SIX_SEVEN_EIGHT if state.hard != value and {state.hard, value} <= {6, 7, 8} else 0


def _ending(rules: HandRules, before: State, hand: State) -> int | None:
    """The standing of a hand that its last card has ended."""
    if hand.hard > 21:
        return BUST
    if hand.cards == 2 and hand.total == 21 and (rules.split_pontoon or not before.from_split):
        return PONTOON
    if rules.bonuses and hand.total == 21 and hand.stake == 1 and (before.bonus or hand.cards >= 5):
        return before.bonus or min(FIVE_CARD_21 + hand.cards - 5, SEVEN_CARD_21)
    if hand.cards == rules.trick_cards:
        return TRICK
    is_last = {"hard": hand.hard, "any": hand.total}.get(rules.ends_on) == 21
    return 21 if is_last else None


def _buying(rules: HandRules, before: State, hand: State, price: int) -> tuple[int, int]:
    """How many more cards a hand may buy, and the highest price of the next."""
    is_twisted = hand.cards > 2 and not price
    is_split_ace = before.from_split and before.hard == 1
    if (is_twisted and not rules.buy_after_twist) or (is_split_ace and not rules.split_aces_buy):
        return 0, 0
    buys = before.buys
    if price:
        buys = buys - 1 if rules.buy_again else 0
    if not buys:
        return 0, 0
    if not rules.buy_doubles:
        return buys, price if price and rules.buy_shrinks else before.max_price
    is_allowed = not rules.buy_totals or hand.stake > 1 or (hand.hard in rules.buy_totals and not hand.soft)
    return buys, hand.stake if is_allowed else 0


def after_card(rules: HandRules, state: State, value: int, price: int = 0, pairs: bool = False) -> State:
    """The hand with one more card: bought for `price` first stakes, or else dealt or twisted.

    A second card `pairs` if it may be split from the first, and the punter has room for a hand.
    """
    hard, cards = state.hard + value, state.cards + 1
    has_ace = value == 1 or (state.soft and not (price and rules.buying_hardens))
    hand = State(hard, has_ace and hard <= 11, cards, state.stake + price)
    if (ending := _ending(rules, state, hand)) is not None:
        return State(stake=hand.stake, ended=ending)
    is_split_ace = state.from_split and state.hard == 1
    can_twist = rules.twist_after_buy if hand.stake > 1 else rules.split_aces_twist or not is_split_ace
    can_surrender = (
        rules.rescue if hand.stake > 1 else rules.surrender and cards == 2 and not state.from_split
    )
    pair = value if pairs and (rules.resplit_aces or not is_split_ace) else 0
    buys, max_price = _buying(rules, state, hand, price)
    if not (can_twist or can_surrender or pair or max_price):
        return State(stake=hand.stake, ended=hand.total)
    bonus = _bonus_in_sight(state, value) if rules.bonuses and cards == 2 else 0
    from_split = state.from_split and cards == 1
    return State(
        hard,
        hand.soft,
        cards,
        hand.stake,
        buys,
        max_price,
        from_split,
        pair,
        None,
        can_twist,
        can_surrender,
        bonus,
    )


def pair_classes(rules: HandRules) -> Ints:
    """By rank, from 1 for an ace to 13: two cards may be split if their classes are equal and not 0."""
    ranks = np.arange(14)
    classes = {"none": 0 * ranks, "aces": ranks == 1, "rank": ranks, "value": np.minimum(ranks, 10)}
    return np.array(classes[rules.split if rules.max_hands > 1 else "none"], np.int64)


def banker_twists(rules: TwentyOneRules, total: Any, soft: Any) -> Any:
    """Whether the fixed banker takes another card. Arrays of hands may be given too."""
    if rules.banker_twists_soft and rules.banker_sticks < 21:
        return total < np.where(soft, rules.banker_sticks + 1, rules.banker_sticks)
    return total < rules.banker_sticks
