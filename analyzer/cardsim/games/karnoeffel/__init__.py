"""Karnoeffel, and what its strategies may use."""

from cardsim.games.karnoeffel import advice, words  # noqa: F401 (they attach themselves to the game)
from cardsim.games.karnoeffel.game import GAME, Deal, Turn, beaters, face_up, partner, trumps
from cardsim.games.karnoeffel.worlds import imagine, playout

__all__ = ["GAME", "Deal", "Turn", "beaters", "face_up", "imagine", "partner", "playout", "trumps"]
