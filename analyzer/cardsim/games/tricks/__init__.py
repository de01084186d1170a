"""Following suit and taking tricks, for any game and its strategies."""

from cardsim.games.tricks.hands import WORLD
from cardsim.games.tricks.trick import (
    NO_CARD,
    Trick,
    card_at,
    first_trick,
    following,
    gather,
    play_card,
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
    "first_trick",
    "following",
    "gather",
    "play_card",
    "prefer",
    "score_of",
    "seat_after",
    "seat_at",
    "void_suits",
]
