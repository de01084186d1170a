"""Who may sit a round out, and who plays his cards when he does.

He is not asked about a hand that he has no stake in. A stand-in plays it, so that the cards still go.
"""

from functools import lru_cache

from cardsim.errors import CardsimError
from cardsim.games.twenty_one.decisions import INSURE, playing, staking
from cardsim.games.twenty_one.round.graph import dealers_way
from cardsim.games.twenty_one.round.setup import StandIn
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.tabulate import (
    NEVER_INSURES,
    blind_stakes,
    insurance_by_count,
    play_by_count,
    stakes_by_count,
)
from cardsim.model.player import Answer, Player


def _may_stake_nothing(stake: Answer, rules: TwentyOneRules) -> bool:
    if not rules.allows_sitting_out:
        return False
    if not rules.stake_first:
        return blind_stakes(stake, rules) is not None
    try:
        stakes = stakes_by_count(stake, rules)
    except CardsimError:  # perhaps at a count that never comes; if it does, play will say so
        return True
    return stakes is None or not stakes.all()


@lru_cache(maxsize=16)
def _stand_in(play: Answer, stake: Answer, insure: Answer | None, rules: TwentyOneRules) -> StandIn:
    plain = StandIn(dealers_way(rules), [], NEVER_INSURES, plays_alike=False, may_sit_out=False)
    if not _may_stake_nothing(stake, rules):
        return plain
    plain = plain._replace(may_sit_out=True)
    try:
        chart = play_by_count(play, rules)
        insures = insurance_by_count(insure, rules) if insure else NEVER_INSURES
    except CardsimError:
        return plain
    if chart is None:
        return plain
    if insures is None:
        return StandIn(*chart, NEVER_INSURES, plays_alike=False, may_sit_out=True)
    return StandIn(*chart, insures, plays_alike=True, may_sit_out=True)


def stand_in_for(player: Player, rules: TwentyOneRules) -> StandIn:
    """One who keeps to the player's own chart and indices, if his play is a table. If not, to a dealer's."""
    insure = player.answers[INSURE] if rules.insurance else None
    return _stand_in(playing(player), staking(player), insure, rules)
