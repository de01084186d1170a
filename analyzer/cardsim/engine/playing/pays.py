"""Hold a game to its pay table, which reports print beside what was really paid."""

import math
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from cardsim.errors import CardsimError
from cardsim.model.measure import OUTCOME, RESULT, Measure, first_cells
from cardsim.model.scenario import Scenario
from cardsim.model.tally import VALUE, WEIGHT


def _differ(one: float, other: float) -> bool:
    return not math.isclose(one, other, rel_tol=1e-7, abs_tol=1e-7)  # `--exact` adds up floats


def check_pays(scenario: Scenario, measures: Sequence[Measure], sums: NDArray[Any]) -> None:
    """Refuse a line whose record is not what it pays, and records that do not add up to the scores."""
    game, scale = scenario.game, scenario.scale
    first = next(
        cell for each, cell in zip(measures, first_cells(measures), strict=False) if each.name == OUTCOME
    )
    lines = game.pays(scenario.rules)
    rows = sums[first : first + len(lines)]
    for (name, pays), row in zip(lines.items(), rows, strict=True):
        if row[WEIGHT] and _differ(paid := row[VALUE] / row[WEIGHT] / scale, pays):
            raise CardsimError(
                f"The pay table of {game.title} says that '{name}' pays {float(pays):g}, but play records"
                f" {paid:g} for it. Make them agree, with a line for each amount that can be paid."
            )
    deals, recorded = sums[RESULT, WEIGHT], rows[:, WEIGHT].sum()
    is_complete = deals and (recorded > deals or not _differ(recorded / deals, 1))
    if is_complete and _differ(rows[:, VALUE].sum() / deals / scale, sums[RESULT, VALUE] / deals / scale):
        raise CardsimError(
            f"The pay table of {game.title} is not what is paid: play scores one amount with table.score, and"
            " records another in the table."
        )
