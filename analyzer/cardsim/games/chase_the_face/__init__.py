"""Chase the Face: swap your one card, and do not end up with the lowest."""

from cardsim.cards import LOW_ACE
from cardsim.games.chase_the_face import parts  # noqa: F401 (it attaches itself to the game)
from cardsim.games.chase_the_face.game import GAME, NO_CARD, ChaseRules, Turn
from cardsim.games.chase_the_face.solver.best import best_play, chance_of_swapping

__all__ = ["GAME", "LOW_ACE", "NO_CARD", "ChaseRules", "Turn", "best_play", "chance_of_swapping"]
