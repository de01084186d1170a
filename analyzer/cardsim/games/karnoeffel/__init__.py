"""Karnoeffel, and what its strategies may use."""

from cardsim.games.karnoeffel import parts, play  # noqa: F401 (they attach themselves to the game)
from cardsim.games.karnoeffel.game import GAME
from cardsim.games.karnoeffel.ranking import beaters, trumps
from cardsim.games.karnoeffel.views import Deal, Turn, face_up, partner
from cardsim.games.karnoeffel.worlds import imagine, playout

__all__ = ["GAME", "Deal", "Turn", "beaters", "face_up", "imagine", "partner", "playout", "trumps"]
