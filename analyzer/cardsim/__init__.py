"""A strategy analyzer for card games."""

from cardsim.core.errors import CardsimError, ForbiddenError
from cardsim.core.kernel import kernel
from cardsim.core.rng import Rng
from cardsim.core.strategy import Between, strategy
from cardsim.core.version import __version__

__all__ = ["Between", "CardsimError", "ForbiddenError", "Rng", "__version__", "kernel", "strategy"]
