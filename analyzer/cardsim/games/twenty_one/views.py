"""What a punter knows at each decision, and which answers are legal.

Suits never matter, so a card is its value: 1 for an ace, up to 10 for a ten or a court card.
"""

from enum import IntEnum
from typing import NamedTuple


class Action(IntEnum):
    """A move. `BUY` pays one first stake for a card, and `BUY_MAX` the highest price now allowed."""

    STICK = 0
    TWIST = 1
    BUY = 2
    BUY_MAX = 3
    SPLIT = 4


STICK, TWIST, BUY, BUY_MAX, SPLIT = map(int, Action)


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


class Stake(NamedTuple):
    """A punter's first card, before the first stake."""

    card: int  # 0 if the rules have the stake come first
    max_stake: int
    packs: int
    seen: int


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
