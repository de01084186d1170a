"""`cardsim check`: the checks that any game should pass."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cardsim.algorithms.checking.checks import CHECKS, outcome
from cardsim.commands.running import with_cautions
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import read_scenarios
from cardsim.errors import CardsimError, unknown
from cardsim.model.game import GameLike
from cardsim.model.scenario import Scenario
from cardsim.results.checked import Checked

MOST_DEALS = 10**7


def _deals_in_a_trial(scenario: Scenario) -> int:
    """Roughly, where a pack lasts."""
    return int(max(scenario.game.sittings.length(scenario.rules), scenario.game.cut(scenario.rules) // 10))


@with_cautions
def check(game: GameLike, *, only: Sequence[str] = (), **options: Any) -> Checked:
    """Check that a game is legal, repeatable, the same when compiled, secret, and as symmetric as it says.

    only: the names of the checks to make, if not all.
    options: rules, set, players, strategy, against, n and seed, as for `simulate`.

    >>> check("karnoeffel", only=["legal"], n=100).passed
    True
    """
    played = find_game(game)
    given = Options.read(played, options)
    for name in set(only) - CHECKS.keys():
        raise unknown("check", name, CHECKS)
    if (deals := given.n or played.default_n // 100) > MOST_DEALS:
        raise CardsimError(f"check plays up to {MOST_DEALS:,} {played.unit}s.")
    found = [
        (
            each,
            name,
            outcome(CHECKS[name], each, given.seed, max(deals // _deals_in_a_trial(each), 1)),
        )
        for each in read_scenarios(
            played, replace(given, strategy=given.strategy or (played.default_strategy,))
        )
        for name in only or (each for each in CHECKS if played.symmetric_suits or each != "symmetric")
    ]
    return Checked(found, given.seed)
