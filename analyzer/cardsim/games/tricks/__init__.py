"""What Black Maria, Knock Out Whist and Karnoeffel share. Their strategies may use the names below."""

from cardsim.games.tricks.hands import WORLD
from cardsim.games.tricks.trick import (
    NO_CARD,
    Trick,
    card_at,
    prefer,
    score_of,
    seat_after,
    seat_at,
    void_suits,
)

__all__ = [
    "NO_CARD",
    "WORLD",
    "Trick",
    "card_at",
    "prefer",
    "score_of",
    "seat_after",
    "seat_at",
    "void_suits",
]
