"""What a punter knows at each decision, and which answers are legal.

Suits never matter, so a card is its value: 1 for an ace, up to 10 for a ten or a court card.
"""

from enum import IntEnum
from typing import NamedTuple

from cardsim.model.game import Decision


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


def _spell_move(move: int) -> str:
    return f"Action.{Action(move).name}" if STICK <= move <= SPLIT else str(move)


def _legal_moves(hand: Hand) -> str:
    return ", ".join(_spell_move(move) for move in Action if is_legal_move(hand, move))


def _describe_hand(hand: Hand) -> str:
    words = f"{'soft' if hand.soft else 'hard'} {hand.total} in {hand.cards} cards"
    words += ", a pair" if hand.pair else ""
    words += f", bought up to {hand.stake} first stakes" if hand.stake > 1 else ""
    return words + (f", with the banker showing {value_name(hand.banker)}" if hand.banker else "")


def _is_legal_stake(view: Stake, units: int) -> bool:
    return 1 <= units <= view.max_stake


def _is_legal_shoot(view: FirstShoot | SplitShoot | FourthShoot, units: int) -> bool:
    return 0 <= units <= view.room


def _shoot_choices(view: FirstShoot | SplitShoot | FourthShoot) -> str:
    return f"a whole number from 0 to {view.room}"


def _describe_card(view: Stake | FirstShoot | SplitShoot) -> str:
    return f"the first card is {value_name(view.card)}" if view.card else "no card is dealt yet"


PLAY, STAKE, FIRST_SHOOT, SPLIT_SHOOT, FOURTH_SHOOT = range(5)
DECISIONS = (
    Decision(
        "play", Hand, "Stick, twist, buy or split?", is_legal_move, _legal_moves, _spell_move, _describe_hand
    ),
    Decision(
        "stake",
        Stake,
        "How many units to stake on the first card?",
        _is_legal_stake,
        lambda view: f"a whole number from 1 to {view.max_stake}",
        describe=_describe_card,
    ),
    Decision(
        "first-shoot",
        FirstShoot,
        "How many units to shoot on the first card?",
        _is_legal_shoot,
        _shoot_choices,
        describe=_describe_card,
    ),
    Decision(
        "split-shoot",
        SplitShoot,
        "How many units to shoot on a later hand of a split?",
        _is_legal_shoot,
        _shoot_choices,
        describe=_describe_card,
    ),
    Decision(
        "fourth-shoot",
        FourthShoot,
        "How many units to shoot just before the fourth card?",
        _is_legal_shoot,
        _shoot_choices,
        describe=lambda view: _describe_hand(view.hand),
    ),
)
