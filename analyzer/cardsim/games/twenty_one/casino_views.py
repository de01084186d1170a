"""What a casino's player knows at each decision, in a casino's words.

Suits are never shown, so a card is its value: 1 for an ace, up to 10 for a ten or a court card.
"""

from enum import IntEnum
from typing import NamedTuple

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.twenty_one.views import BUY, SPLIT, STICK, SURRENDER, TWIST


class Action(IntEnum):
    """A move. After a double, to `SURRENDER` is Spanish 21's rescue."""

    STAND = STICK
    HIT = TWIST
    DOUBLE = BUY
    SPLIT = SPLIT
    SURRENDER = SURRENDER


class Hand(NamedTuple):
    """A hand of two or more cards that is still in play. It may always stand."""

    total: int  # with an ace as 11 if that does not pass 21
    soft: bool  # whether an ace is counted as 11
    cards: int  # how many it holds
    pair: int  # the value of its two cards if they may be split now, else 0
    dealer: int  # the dealer's card
    bets: int  # 1 until it doubles, and then 2, 4 or 8
    can_hit: bool
    can_double: bool
    can_split: bool
    can_surrender: bool
    split: int  # the value of the pair that it was split from, else 0
    decks: int  # 0 for an infinite shoe
    held: int  # its cards, for `how_many`
    seen: int  # every other card that the player has seen since the shuffle, for `how_many`
    true_count: int  # by the strategy's own system, of `seen` and `held`; 0 if every round has a shuffle


class Bet(NamedTuple):
    """Before any card of a round is dealt."""

    max_bet: int
    decks: int
    seen: int
    last: float  # what the seat won in its last round of this sitting
    profit: float  # and in all of them
    true_count: int


class Insurance(NamedTuple):
    """The player's first two cards, when the dealer shows an ace."""

    total: int
    decks: int
    held: int
    seen: int
    true_count: int


def is_legal_move(hand: Hand, move: int) -> bool:
    """Whether the hand may make this move."""
    if move == TWIST:
        return hand.can_hit
    if move == BUY:
        return hand.can_double
    return move == STICK or (move == SPLIT and hand.can_split) or (move == SURRENDER and hand.can_surrender)


def _first_allowed(hand: Hand, choices: Floats) -> int:
    for choice in choices:
        if is_legal_move(hand, int(choice)):
            return int(choice)
    return -1


def chart_move(table: Floats, hand: Hand) -> int:
    """The move of a chart.

    Its table is [hard, soft, pair, doubled hard or soft; total; cards; dealer; choice].
    """
    if hand.bets > 1:
        return max(_first_allowed(hand, table[3 + hand.soft, hand.total, 0, hand.dealer]), STICK)
    move = _first_allowed(hand, table[2, hand.pair, 0, hand.dealer]) if hand.pair else -1
    if move < 0:
        cards = min(hand.cards - 2, table.shape[2] - 1)
        move = _first_allowed(hand, table[int(hand.soft), hand.total, cards, hand.dealer])
    return max(move, STICK)
