"""Following suit and taking tricks, for any game and its strategies."""

from cardsim.games.tricks.trick import (
    NO_CARD,
    History,
    Trick,
    card_at,
    first_trick,
    following,
    gather,
    lay,
    new_history,
    play_card,
    prefer,
    score_of,
    seat_after,
    seat_at,
    void_suits,
    with_turn,
)
from cardsim.games.tricks.turns import play_decision, show_card, tell_trick
from cardsim.games.tricks.worlds import WORLD

__all__ = [
    "NO_CARD",
    "WORLD",
    "History",
    "Trick",
    "card_at",
    "first_trick",
    "following",
    "gather",
    "lay",
    "new_history",
    "play_card",
    "play_decision",
    "prefer",
    "score_of",
    "seat_after",
    "seat_at",
    "show_card",
    "tell_trick",
    "void_suits",
    "with_turn",
]
