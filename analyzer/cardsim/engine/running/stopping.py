"""When `--precision` is met. It is judged only at doubling counts, so every run of a seed stops alike."""

import math
from collections.abc import Sequence
from functools import partial

from cardsim.engine.planning.study import Study
from cardsim.engine.playing.match import Match
from cardsim.engine.statistics import long_odds
from cardsim.engine.statistics.rows import headline, judged, simulated_rows
from cardsim.model.estimate import Row
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally

FIRST_MILESTONE = 125
FEWEST_OBSERVATIONS = 100
FEWEST_TRIALS = 1000
# With nothing at all observed, go on until the unseen could matter by about 1/3000 of the precision.
PATIENCE = 10_000
# A bank's prize may be very rare. Where it has paid none so far, compiled code looks this long for one.
DEALS_FOR_A_PRIZE = 100_000_000


def next_milestone(done: int) -> int:
    """The first doubling count beyond this one."""
    return FIRST_MILESTONE << (done // FIRST_MILESTONE).bit_length()


def _growth(margin: float, observations: int, row: Row, precision: float) -> float:
    if not observations:
        return max(PATIENCE * (row.sd or 1) / precision, 1e6) / row.n
    return max((margin / precision) ** 2, FEWEST_OBSERVATIONS / observations)


def _growth_for_the_unseen(scenario: Scenario, tally: Tally, row: Row, precision: float) -> float:
    """Results that have all been alike have no error, and that is no sign of precision."""
    if not long_odds.never_varied(scenario, row):
        return 0.0
    searches = scenario.game.banked and not Match(scenario).is_slow
    return max(
        _growth(0, 0, row, precision),
        DEALS_FOR_A_PRIZE / row.n if searches else 0,
        long_odds.unseen_reach(scenario, tally, row) / precision,
    )


def growth_needed(study: Study, tallies: Sequence[Tally]) -> float:
    """How many times the trials so far the precision seems to need: at most 1 once it is met."""
    assert study.precision
    played = simulated_rows(study.scenarios, tallies, in_full=False)
    rows = judged(study.scenarios, played)
    needs = [FEWEST_TRIALS / row.trials for row in rows]
    needs += map(long_odds.growth_needed, study.scenarios, tallies, played)
    needs += map(partial(_growth_for_the_unseen, precision=study.precision), study.scenarios, tallies, played)
    on_their_own = len(rows) == 1 or bool(study.pools)
    for index, (scenario, row, tally) in enumerate(zip(study.scenarios, rows, tallies, strict=False)):
        nonzero = tally.nonzero or (
            row.trials if row.result.se else 0
        )  # the second, if the headline is judged
        if on_their_own or (index and not row.delta):
            level = scenario.is_alike and row.result.se == 0  # every seat plays alike
            needs.append(
                0 if level else _growth(headline(scenario, row)[1].margin, nonzero, row, study.precision)
            )
        elif row.delta:
            observations = nonzero if row.differing is None else row.differing
            needs.append(_growth(row.delta.margin, observations, row, study.precision))
    return max(need for need in needs if not math.isnan(need))
