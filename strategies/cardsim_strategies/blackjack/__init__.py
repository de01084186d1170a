"""Strategies for blackjack and Spanish 21."""

from cardsim_strategies.blackjack.betting import *  # noqa: F403
from cardsim_strategies.blackjack.counting import *  # noqa: F403
from cardsim_strategies.blackjack.playing import *  # noqa: F403
from cardsim_strategies.blackjack.progressions import *  # noqa: F403
