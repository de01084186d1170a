"""Strategies for Pontoon."""

from cardsim_strategies.pontoon.banking import *  # noqa: F403
from cardsim_strategies.pontoon.counting import *  # noqa: F403
from cardsim_strategies.pontoon.equilibrium import *  # noqa: F403
from cardsim_strategies.pontoon.optimal import *  # noqa: F403
from cardsim_strategies.pontoon.playing import *  # noqa: F403
from cardsim_strategies.pontoon.shooting import *  # noqa: F403
from cardsim_strategies.pontoon.staking import *  # noqa: F403
