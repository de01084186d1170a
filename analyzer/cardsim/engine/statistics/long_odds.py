"""Whether a run is long enough for its rare large payouts.

An interval comes from the swings that were seen, so it is too narrow until each such payout has come up often
enough. That is so once one more of them would move the average by a small part of its standard error.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cardsim.engine.playing.match import Match
from cardsim.engine.watching.watcher import results_in_a_row
from cardsim.model.estimate import Estimate, Row, Z, unseen_bound
from cardsim.model.measure import OUTCOME, RESULT, cells_of
from cardsim.model.scenario import Scenario
from cardsim.model.tally import VALUE_SQUARED, WEIGHT, WEIGHT_SQUARED, Tally

PILOT = 200_000  # deals
_pilots: dict[object, float] = {}
PARTS = 5  # of the standard error; a payout that makes all of the swing must then have come 25 times
TOO_SHORT = (
    "This run is too short for its rare large payouts, so its intervals may be too narrow and miss the"
    " truth. Raise -n, or give --precision, which waits for them."
)
ALL_ALIKE = "Every {unit} had the same result, and a rarer result would not show. Try --exact or a larger -n."


class Payout(NamedTuple):
    """A large one: as it was usually paid or, if it never was, the most that it could be."""

    size: float
    was_seen: bool
    outcome: str = ""


def never_varied(scenario: Scenario, row: Row) -> bool:
    """Whether all the results were alike, though the game may have others. A chance allows for that."""
    return row.trials > 1 and row.sd == 0 and not scenario.game.result(scenario.rules).is_chance


def _largest_in_a_pilot(scenario: Scenario) -> float:
    """For a game that does not list its payouts: the largest on some fixed deals, if it dwarfs the usual."""
    key = scenario.game, scenario.rules, scenario.player
    if key not in _pilots:
        match = Match(replace(scenario.without_search(), seat=0))
        for deals in PILOT // 100, PILOT:
            if scenario.game.cut(scenario.rules):
                results = results_in_a_row(match, 0, 0, deals)
            else:
                results = match.play(0, np.arange(deals)).result_and_length()[0]
            if match.is_slow:  # which may have shown only in play
                break
        largest, usual = np.abs(results).max(), np.median(np.abs(results))
        _pilots[key] = float(largest / scenario.scale) if largest > 4 * usual else 0.0
    return _pilots[key]


def _payouts(scenario: Scenario, tally: Tally, row: Row) -> list[Payout]:
    game, found = scenario.game, []
    for outcome, most in game.bank.long_odds(scenario.rules).items():
        sums = tally.sums[cells_of(game.measures(scenario.rules), OUTCOME)[outcome]]
        seen = sums[WEIGHT] > 0
        size = math.sqrt(sums[VALUE_SQUARED] / sums[WEIGHT_SQUARED]) / scenario.scale if seen else most
        found.append(Payout(size, seen, outcome))
    is_undeclared = game.is_plain and (game.banked or never_varied(scenario, row))
    if is_undeclared and (size := _largest_in_a_pilot(scenario)):
        # Even one of them would have made more swing than this.
        is_missing = (row.sd or 0) * math.sqrt(tally.sums[RESULT, WEIGHT]) < size / 2
        found.append(Payout(size, not is_missing))
    return found


def unseen_reach(scenario: Scenario, tally: Tally, row: Row) -> float:
    """How far a payout that has never come could move the average, at its highest plausible chance."""
    unseen = [each for each in _payouts(scenario, tally, row) if not each.was_seen]
    never = scenario.game.bank.impossible(scenario) if unseen else ()
    sizes = (each.size for each in unseen if (OUTCOME, each.outcome) not in never)
    return max(sizes, default=0.0) * unseen_bound(row.n)


def growth_needed(scenario: Scenario, tally: Tally, row: Row) -> float:
    """How many times as long the run should be: at most 1 if it is long enough."""
    headline = row.figures.get(scenario.game.headline)
    errors = [row.result.se or (headline.se if headline else 0.0)]
    errors += [row.delta.se] if row.delta and row.differing else []
    shift = max((each.size for each in _payouts(scenario, tally, row)), default=0.0) / row.n
    return max(((PARTS * shift / se) ** 2 for se in errors if se > 0), default=0.0)


def _widened(estimate: Estimate, reach: float) -> Estimate:
    return Estimate(estimate.mean, reach / Z, reach) if estimate.margin < reach else estimate


def allowed_for(scenario: Scenario, tally: Tally, row: Row) -> Row:
    """The row, with intervals that hold what was never seen, and a warning if the run was too short."""
    name, reach = scenario.game.headline, unseen_reach(scenario, tally, row)
    is_level = bool(row.sd) and not row.result.se  # what one seat wins the others lose, however large
    lead = row.figures.get(name, row.result) if is_level else row.result
    if lead.margin < reach:
        return replace(
            row,
            result=row.result if is_level else _widened(row.result, reach),
            figures={
                key: _widened(each, reach) if key == name else each for key, each in row.figures.items()
            },
            delta=row.delta and _widened(row.delta, reach),
            warnings=[TOO_SHORT],
        )
    if never_varied(scenario, row):
        return replace(row, warnings=[ALL_ALIKE.format(unit=scenario.unit)])
    return replace(row, warnings=[TOO_SHORT]) if growth_needed(scenario, tally, row) > 1 else row
