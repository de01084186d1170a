"""Whether a run is long enough for its rare large payouts.

An interval comes from the swings that were seen, so it is too narrow until each such payout has come up often
enough. That is so once one more of them would move the average by a small part of its standard error.
"""

import math
from dataclasses import replace

import numpy as np

from cardsim.engine.playing.match import Match
from cardsim.model.estimate import Row
from cardsim.model.measure import OUTCOME, cells_of
from cardsim.model.scenario import Scenario
from cardsim.model.tally import VALUE_SQUARED, WEIGHT, WEIGHT_SQUARED, Tally

PILOT = 200_000  # deals
_pilots: dict[object, float] = {}
PARTS = 5  # of the standard error; a payout that makes all of the swing must then have come 25 times


def _largest_in_a_pilot(scenario: Scenario) -> float:
    """For a game that does not list its payouts: the largest on some fixed deals, if it dwarfs the usual."""
    key = scenario.game, scenario.rules, scenario.player
    if key not in _pilots:
        match = Match(replace(scenario, seat=0))
        results = match.play(0, np.arange(PILOT // 100 if match.is_slow else PILOT)).result_and_length()[0]
        largest, usual = np.abs(results).max(), np.median(np.abs(results))
        _pilots[key] = float(largest / scenario.scale) if largest > 4 * usual else 0.0
    return _pilots[key]


def _largest_payout(scenario: Scenario, tally: Tally) -> float:
    """As each was usually paid or, if it never was, the most that it could be."""
    is_undeclared = scenario.game.banked and scenario.game.is_plain
    sizes = [_largest_in_a_pilot(scenario) if is_undeclared else 0.0]
    for outcome, most in scenario.game.bank.long_odds(scenario.rules).items():
        sums = tally.sums[cells_of(scenario.game.measures(scenario.rules), OUTCOME)[outcome]]
        seen = sums[WEIGHT] > 0
        sizes.append(math.sqrt(sums[VALUE_SQUARED] / sums[WEIGHT_SQUARED]) / scenario.scale if seen else most)
    return max(sizes)


def growth_needed(scenario: Scenario, tally: Tally, row: Row) -> float:
    """How many times as long the run should be: at most 1 if it is long enough."""
    headline = row.figures.get(scenario.game.headline)
    errors = [row.result.se or (headline.se if headline else 0.0)]
    errors += [row.delta.se] if row.delta and row.differing else []
    shift = _largest_payout(scenario, tally) / row.n
    return max(((PARTS * shift / se) ** 2 for se in errors if se > 0), default=0.0)


def warnings(scenario: Scenario, tally: Tally, row: Row) -> list[str]:
    """A warning, if the run was too short."""
    if growth_needed(scenario, tally, row) <= 1:
        return []
    return [
        "This run is too short for its rare large payouts, so its intervals may be too narrow and miss the"
        " truth. Raise -n, or give --precision, which waits for them."
    ]
