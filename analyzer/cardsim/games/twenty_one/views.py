"""What a punter or the banker knows at each decision, and which answers are legal.

Suits never matter, so a card is its value: 1 for an ace, up to 10 for a ten or a court card.
"""

from enum import IntEnum
from typing import NamedTuple

from cardsim.compiler.primitives.rng import Ints


class Action(IntEnum):
    """A move. `BUY` pays one first stake for a card, and `BUY_MAX` the highest price now allowed."""

    STICK = 0
    TWIST = 1
    BUY = 2
    BUY_MAX = 3
    SPLIT = 4


STICK, TWIST, BUY, BUY_MAX, SPLIT = map(int, Action)
SURRENDER = 5  # only a casino has it
MOVES = 6


class Hand(NamedTuple):
    """A hand of two or more cards that is still in play."""

    total: int  # with an ace as 11 if that does not pass 21
    soft: bool  # whether an ace is counted as 11
    cards: int  # how many it holds
    pair: int  # the value of its two cards if they may be split now, else 0
    stake: int  # in first stakes, so 1 until it buys
    banker: int  # the banker's first card if it shows, else 0
    can_stick: bool
    can_buy: bool
    can_split: bool
    max_price: int  # what `BUY_MAX` costs in first stakes, or 0 if it cannot buy
    packs: int  # 0 for an infinite shoe
    split: int  # the value of the pair that it was split from, else 0
    held: int  # its cards, for `how_many`
    seen: int  # every other card that the punter has seen since the shuffle, for `how_many`
    shot: int  # the units of shoot bets that ride on it
    first_stake: int = 1  # in units
    draws: int = 0  # what the banker has seen it draw, for `draw_of`
    true_count: int = 0  # of `seen` and `held`, by the strategy's own system; 0 if every round is shuffled


class Stake(NamedTuple):
    """A punter's first card, before the first stake."""

    card: int  # 0 if the stake comes first: by the rules, or for a counter who sits out
    max_stake: int
    packs: int
    seen: int
    last: float = 0.0  # what the seat won in its last round of this sitting
    profit: float = 0.0  # and in all of them
    true_count: int = 0
    min_stake: int = 1  # 0 where he may sit the round out, which is never once he has seen his card


class Kitty(NamedTuple):
    """A new banker, or one whose kitty is empty, before the deal."""

    least: int
    most: int
    punters: int


class FirstShoot(NamedTuple):
    """A punter's first card, after the first stakes."""

    card: int
    room: int  # the most that may be shot: the kitty, less the shoot bets still open
    packs: int
    seen: int


class SplitShoot(NamedTuple):
    """A later hand of a split, before its second card."""

    card: int
    banker: int
    room: int
    packs: int
    seen: int


class FourthShoot(NamedTuple):
    """A hand of three cards that has chosen to take a fourth."""

    hand: Hand
    buying: bool
    room: int


class Shown(NamedTuple):
    """What the banker has seen of a punter's hand that has stuck, or made a trick."""

    cards: int  # how many it holds
    trick: bool
    first_stake: int  # in units
    stake: int  # in first stakes, so 1 unless it bought
    bought: int  # how many cards
    twisted: int  # the total of the cards that it twisted, with an ace as 1
    last_twist: int  # the value of its last card if that was twisted, else 0
    split: int  # the value of the pair that it was split from, else 0
    draws: int  # for `draw_of`


SHOWN_FIELDS = len(Shown._fields)


class Bank(NamedTuple):
    """The banker's turn. From `punter_cards` to `draws` is the `Shown` of the hand with the most at stake."""

    total: int  # his own, with an ace as 11 if that does not pass 21
    soft: bool
    cards: int  # how many he holds
    held: int  # those cards, for `how_many`
    shown: int  # his first card if the punters saw it, else 0
    punter_cards: int
    trick: bool
    first_stake: int
    stake: int
    bought: int
    twisted: int
    last_twist: int
    split: int
    draws: int
    hands: int  # how many he has to beat: neither bust nor a pontoon
    all_hands: Ints  # those hands, for `shown_hand`
    packs: int
    seen: int  # every other card that he has seen since the shuffle, for `how_many`


def shown_hand(all_hands: Ints, index: int) -> Shown:
    """One of the hands in a `Bank`'s `all_hands`, in order of play, from 0."""
    facts = all_hands[SHOWN_FIELDS * index :]
    return Shown(
        facts[0], facts[1] != 0, facts[2], facts[3], facts[4], facts[5], facts[6], facts[7], facts[8]
    )


def draw_of(draws: int, ago: int) -> int:
    """A hand's last draw, or that of `ago` draws before: the value twisted, or minus the price paid.

    It is 0 before the first. Here a hand bought for 2, and then twisted a 7:

    >>> [draw_of(0xC7, ago) for ago in range(3)]
    [7, -2, 0]
    """
    draw = draws >> 4 * min(ago, 15) & 15
    return draw if draw <= 10 else 10 - draw


def value_name(value: int) -> str:
    """Such as 'an ace' or 'a 7'."""
    return {1: "an ace", 8: "an 8", 10: "a ten-card"}.get(value, f"a {value}")


def is_legal_move(hand: Hand, move: int) -> bool:
    """Whether the hand may make this move."""
    if move == STICK:
        return hand.can_stick
    if move == SPLIT:
        return hand.can_split
    return move == TWIST or (hand.can_buy and BUY <= move <= BUY_MAX)
