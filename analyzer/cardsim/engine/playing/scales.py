"""How finely a game's amounts must be kept, where it has not said.

The usual scale holds most amounts, and leaves room for large ones. A finer one is taken only on evidence:
a line of the pay table, or an amount in the first few deals, that it cannot hold.
"""

import dis
import io
from contextlib import redirect_stdout
from fractions import Fraction
from typing import Any

import numpy as np

from cardsim.compiler.dependencies import codes_in, reached, users_functions
from cardsim.engine.playing.match import Match
from cardsim.errors import CardsimError
from cardsim.model.measure import RESULT, USUAL_SCALE
from cardsim.model.scenario import Scenario
from cardsim.model.table import INEXACT
from cardsim.model.tally import WEIGHT

FINER = (2, 4, 5, 10, 20, 25, 50, 100)  # times the usual scale. 50 holds hundredths of one per cent
DEALS = 64
DECISIONS = 1000  # no further deal is begun after so many


def _has_fractions(scenario: Scenario) -> bool:
    """Whether any amount could be other than whole. Most games need not be tried at all."""
    functions = scenario.game.playing, scenario.game.preparing
    codes = [code for each in users_functions(functions) for code in codes_in(each.__code__)]
    values = reached((*functions, *(code.co_consts for code in codes), *dict(scenario.rules).values()))
    divides = any(step.argrepr in ("/", "/=") for code in codes for step in dis.get_instructions(code))
    return divides or any(isinstance(each, float | Fraction | np.ndarray) for each in values)


def _holds(amount: Any, scale: int) -> bool:
    return bool(abs(amount * scale - round(amount * scale)) <= 1e-6)


def _is_too_coarse(scenario: Scenario) -> bool:
    game, asked, deals = scenario.game, 0, 0
    if game.pays and not all(_holds(each, scenario.scale) for each in game.pays(scenario.rules).values()):
        return True
    if not _has_fractions(scenario):
        return False
    try:
        match = Match(scenario, trusted=False)
        for trial in range(DEALS):
            with redirect_stdout(io.StringIO()):  # it would be about deals that nobody asked for
                tally = match.play(0, np.array([trial]), compiled=False)
            asked, deals = asked + tally.asked, deals + tally.sums[RESULT, WEIGHT] // len(match.heroes)
            if asked > DECISIONS or deals >= DEALS:
                break
    except CardsimError as error:  # any other mistake will be met, and told, in the run itself
        return getattr(error.__cause__, "template", None) == INEXACT
    return False


def fit_scale(scenario: Scenario) -> None:
    """Settle the game's scale under these rules, by playing this scenario. Only the first call counts."""
    game, key = scenario.game, repr(scenario.rules)
    if key in game.scales:
        return
    for times in 1, *FINER:
        game.scales[key] = USUAL_SCALE * times
        if not _is_too_coarse(scenario):
            return
    game.scales[key] = USUAL_SCALE  # none would do, and the run will say why
