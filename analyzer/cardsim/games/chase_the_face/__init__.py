"""Chase the Face: swap your one card, and do not end up with the lowest."""

from cardsim.games.chase_the_face import parts, play  # noqa: F401 (they attach themselves to the game)
from cardsim.games.chase_the_face.game import GAME
from cardsim.games.chase_the_face.rules import ChaseRules
from cardsim.games.chase_the_face.solver.best import best_play, chance_of_swapping
from cardsim.games.chase_the_face.views import LOW_ACE, NO_CARD, Turn

__all__ = ["GAME", "LOW_ACE", "NO_CARD", "ChaseRules", "Turn", "best_play", "chance_of_swapping"]
