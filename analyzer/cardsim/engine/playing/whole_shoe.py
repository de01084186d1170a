"""A game against the house whose `play` makes bet after bet through a shoe.

What it loses in a deal is then not a share of one stake, so it must not be called a house edge.
"""

import io
from contextlib import redirect_stdout, suppress

from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import replay
from cardsim.errors import CardsimError
from cardsim.model.scenario import Scenario

DEALS = 32  # in which a shoe of bets is all but sure to lose more than one stake
MOST_FOR_ONE_BET = 25  # cards, however small the pack


def _cards_used(scenario: Scenario) -> int:
    match = Match(scenario.without_search())
    size: int = scenario.game.shoe_size(scenario.rules)
    for trial in range(DEALS):
        table = replay(match, 0, trial).table
        if (used := size - table.left()) <= max(size // 2, MOST_FOR_ONE_BET):
            return 0
        if table.scores[table.you] < -1:  # a patience takes the whole pack too, but for one stake
            return used
    return 0


def cards_in_shoe(scenario: Scenario) -> int:
    """About how many cards a deal takes, if it is such a shoe, and otherwise 0."""
    game, rules = scenario.game, scenario.rules
    if not (game.banked and game.is_plain and game.packs(rules)) or game.cut(rules):
        return 0
    if (key := repr(rules)) not in game.whole_shoes:
        game.whole_shoes[key] = 0
        # Nobody asked for these deals, so neither what they print nor their mistakes are told.
        with redirect_stdout(io.StringIO()), suppress(CardsimError):
            game.whole_shoes[key] = _cards_used(scenario)
    return int(game.whole_shoes[key])
