"""Black Maria, and what its strategies may use."""

from cardsim.games.black_maria import advice, words  # noqa: F401 (they attach themselves to the game)
from cardsim.games.black_maria.game import (
    ACE_OF_SPADES,
    GAME,
    JACK_OF_DIAMONDS,
    KING_OF_SPADES,
    QUEEN_OF_SPADES,
    Deal,
    Passing,
    Turn,
    penalty,
    receiver,
)
from cardsim.games.black_maria.worlds import imagine, passing_imaginer, passing_playout, playout

__all__ = [
    "ACE_OF_SPADES",
    "GAME",
    "JACK_OF_DIAMONDS",
    "KING_OF_SPADES",
    "QUEEN_OF_SPADES",
    "Deal",
    "Passing",
    "Turn",
    "imagine",
    "passing_imaginer",
    "passing_playout",
    "penalty",
    "playout",
    "receiver",
]
